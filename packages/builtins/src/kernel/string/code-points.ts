import { type i32, lessUnsigned, store8, store16 } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, JSArray, Latin1String, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, isSmi, lengthOf, load, smi, smiValue } from "@flatplane/layout/kernel";
import {
  charactersOf,
  codeUnitAt,
  type FlatString,
  loadFastElement,
  tryAllocateString,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { combineSurrogates, isLeadSurrogate, isTrailSurrogate } from "@flatplane/regexp/kernel";
import { isTerminatedAt } from "./polling.ts";

/** https://tc39.es/ecma262/#sec-codepointat The index must be in bounds. */
export function stringCodePointAt(string: FlatString, index: i32): i32 {
  const lead = codeUnitAt(string, index);
  if (!isLeadSurrogate(lead) || index + 1 >= lengthOf(string)) return lead;
  const trail = codeUnitAt(string, index + 1);
  return isTrailSurrogate(trail) ? combineSurrogates(lead, trail) : lead;
}

/** @inline */
export function isSurrogate(point: i32): boolean {
  return point >> 11 === 0xd800 >> 11;
}

/** @inline */
function writeUnit(characters: i32, width: i32, index: i32, unit: i32): void {
  if (width === 0) store8(characters + index, 0, unit);
  else store16(characters + (index << 1), 0, unit);
}

/** Gives the index after it. @inline */
export function writeCodePoint(characters: i32, width: i32, index: i32, point: i32): i32 {
  if (point <= 0xffff) {
    writeUnit(characters, width, index, point);
    return index + 1;
  }
  writeUnit(characters, 1, index, 0xd7c0 + (point >> 10));
  writeUnit(characters, 1, index + 1, 0xdc00 | (point & 0x3ff));
  return index + 2;
}

/** Undefined unless the array holds only small integers up to `most`. It is no longer than a call's arguments can be. */
export function stringFromCodePoints(list: Value, most: i32): Value {
  const count = smiValue(load(list, JSArray.length));
  const elements = load(list, JSArray.elements);
  let length = count;
  let bits = 0;
  for (let index = 0; index < count; index++) {
    const item = loadFastElement(elements, index);
    const point = smiValue(item);
    if (!isSmi(item) || lessUnsigned(most, point)) return UNDEFINED;
    bits |= point;
    if (point > 0xffff) length++;
  }
  const width = bits > 0xff ? 1 : 0;
  const string = tryAllocateString(length, width);
  if (isSentinel(string)) return string;
  let at = 0;
  for (let index = 0; index < count; index++) {
    at = writeCodePoint(string + Latin1String.TAIL, width, at, smiValue(loadFastElement(elements, index)));
  }
  charge(count >> 1);
  return string;
}

/** The index of the first lone surrogate from `from` on, or -1; or EXCEPTION. */
export function findLoneSurrogate(string: FlatString, from: i32): Value {
  if (widthOf(string) === 0) return smi(-1);
  const text = charactersOf(string);
  const length = lengthOf(string);
  for (let index = from, steps = 0; index < length; index++, steps++) {
    if (isTerminatedAt(steps)) return EXCEPTION;
    if (!isSurrogate(unitAt(text, 1, index))) continue;
    if (stringCodePointAt(string, index) <= 0xffff) return smi(index);
    index++;
  }
  charge((length - from) >> 3);
  return smi(-1);
}
