import { allocate } from "@flatplane/heap/kernel";
import { type i32, loadU8, store8, store32 } from "@flatplane/kernel-compiler/machine";
import {
  EMPTY_STRING,
  FixedArray,
  HOLE,
  Latin1String,
  Library,
  MAX_STRING_LENGTH,
  MISS,
  Roots,
  SCRATCH,
  Shapes,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  callLibrary,
  charge,
  initializeItem,
  isNullish,
  isSentinel,
  isSmi,
  isString,
  lengthOf,
  loadAt,
  loadItem,
  shapeOf,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  charactersOf,
  copyCharacters,
  flatten,
  isFlat,
  latin1CharacterString,
  tryAllocateString,
  widthOf,
  writeNumber,
  writeString,
} from "@flatplane/objects/kernel";
import { arrayLength, elementsOf, isReadableArray } from "./elements.ts";

const COMMA = 0x2c;

/** @inline */
function lengthOfInteger(integer: i32): i32 {
  let length = integer < 0 ? 2 : 1;
  for (let rest = Math.abs(integer); rest >= 10; rest = (rest / 10) | 0) length++;
  return length;
}

export function arrayJoinEntry(array: Value, glue: Value): Value {
  return isReadableArray(array) && (glue === UNDEFINED || isString(glue)) ? joinTexts(array, glue) : MISS;
}

/** Measures, and then writes. MISS for anything but strings, small integers and blanks. */
export function joinTexts(array: Value, glue: Value): Value {
  const count = arrayLength(array);
  const elements = elementsOf(array);
  if (count === 0) return EMPTY_STRING;
  if (shapeOf(elements) === Shapes.DoubleArray) return MISS;
  if (count === 1 && isString(loadItem(elements, 0))) return loadItem(elements, 0);
  const separator = glue === UNDEFINED ? latin1CharacterString(COMMA) : flatten(glue);
  if (isSentinel(separator)) return separator;
  const gap = lengthOf(separator);
  let width = widthOf(separator);
  let length = -gap;
  charge(count);
  for (let index = 0; index < count; index++) {
    const item = loadItem(elements, index);
    if (isSmi(item)) {
      length += lengthOfInteger(smiValue(item));
    } else if (isString(item)) {
      length += lengthOf(item);
      width |= widthOf(item);
    } else if (item !== HOLE && !isNullish(item)) {
      return MISS;
    }
    length += gap;
    if (length > MAX_STRING_LENGTH) return callLibrary(Library.ThrowInvalidStringLength);
  }
  if (length === 0) return EMPTY_STRING;
  const result = tryAllocateString(length, width);
  if (isSentinel(result)) return result;
  charge(length >> 4);
  let to = result + Latin1String.TAIL;
  for (let index = 0; index < count; index++) {
    if (index > 0 && gap > 0) {
      if (gap === 1 && width === 0) store8(to, 0, loadU8(charactersOf(separator)));
      else copyCharacters(to, width, charactersOf(separator), widthOf(separator), gap);
      to += gap << width;
    }
    const item = loadItem(elements, index);
    if (isSmi(item)) {
      const digits = writeNumber(item, width === 0 ? to : SCRATCH);
      if (width !== 0) copyCharacters(to, width, SCRATCH, 0, digits);
      to += digits << width;
    } else if (isString(item)) {
      if (isFlat(item)) copyCharacters(to, width, charactersOf(item), widthOf(item), lengthOf(item));
      else writeString(to, width, item);
      to += lengthOf(item) << width;
    }
  }
  return result;
}

/** Notes that an object is being joined. False when it already is, and so holds itself. */
export function enterJoin(object: Value): boolean {
  for (let link = loadAt(Roots.joining); link !== UNDEFINED; link = loadItem(link, 1)) {
    if (loadItem(link, 0) === object) return false;
    charge(1);
  }
  const link = allocate(Shapes.FixedArray, FixedArray.SIZE + 8);
  store32(link, FixedArray.length, 2);
  initializeItem(link, 0, object);
  initializeItem(link, 1, loadAt(Roots.joining));
  store32(Roots.joining, 0, link);
  return true;
}

export function leaveJoin(): void {
  const link = loadAt(Roots.joining);
  if (link !== UNDEFINED) store32(Roots.joining, 0, loadItem(link, 1));
}
