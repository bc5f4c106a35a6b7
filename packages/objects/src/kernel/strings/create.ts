import { allocate, tryAllocate } from "@flatplane/heap/kernel";
import { type i32, load32, store16, store32 } from "@flatplane/kernel-compiler/machine";
import {
  AnyString,
  EMPTY_STRING,
  Latin1String,
  Library,
  MAX_STRING_LENGTH,
  RopeString,
  SliceString,
  Type,
  type Value,
} from "@flatplane/layout";
import { callLibrary, fixedShape, initialize, isSentinel, lengthOf, load } from "@flatplane/layout/kernel";
import { charactersOf, codeUnitAt, type FlatString, isSequential, latin1CharacterString, widthOf } from "./access.ts";
import { copyCharacters } from "./characters.ts";
import { skipForwards } from "./flatten.ts";

/** Anything shorter is copied, and so is never a rope or a slice. */
export const MIN_SHARED_LENGTH = 20;

/** @inline */
export function sequentialBytes(length: i32, width: i32): i32 {
  return (Latin1String.SIZE + (length << width) + 3) & ~3;
}

/** @inline */
export function initializeString(string: Value, length: i32): Value {
  store32(string, AnyString.length, length);
  store32(string, AnyString.hash, 0);
  return string;
}

/** For a length with a small, fixed bound. The caller writes the characters. @inline */
export function allocateShortString(length: i32, width: i32): Value {
  return initializeString(allocate(fixedShape(Type.Latin1String + width), sequentialBytes(length, width)), length);
}

/** The caller writes the characters. Gives RETRY, or a CALL_OUT that throws when it would be too long. */
export function tryAllocateString(length: i32, width: i32): Value {
  if (length > MAX_STRING_LENGTH || length < 0) return callLibrary(Library.ThrowInvalidStringLength);
  const string = tryAllocate(fixedShape(Type.Latin1String + width), sequentialBytes(length, width));
  return isSentinel(string) ? string : initializeString(string, length);
}

/** @inline */
export function characterString(unit: i32): Value {
  return unit <= 0xff ? latin1CharacterString(unit) : wideCharacterString(unit);
}

function wideCharacterString(unit: i32): Value {
  const string = allocateShortString(1, 1);
  store16(string, Latin1String.TAIL, unit);
  return string;
}

/** A copy of the characters at an address. May be a sentinel. */
export function stringFromCharacters(characters: i32, width: i32, length: i32): Value {
  if (length === 0) return EMPTY_STRING;
  const string = tryAllocateString(length, width);
  if (!isSentinel(string)) copyCharacters(string + Latin1String.TAIL, width, characters, width, length);
  return string;
}

/** The range must be in bounds. Takes constant time. */
export function substring(string: FlatString, start: i32, end: i32): Value {
  const length = end - start;
  if (length <= 0) return EMPTY_STRING;
  if (length === 1) return characterString(codeUnitAt(string, start));
  if (length === lengthOf(string)) return string;
  const width = widthOf(string);
  if (length < MIN_SHARED_LENGTH) {
    const copy = allocateShortString(length, width);
    copyCharacters(copy + Latin1String.TAIL, width, charactersOf(string) + (start << width), width, length);
    return copy;
  }
  const slice = initializeString(allocate(fixedShape(Type.SliceLatin1 + width), SliceString.SIZE), length);
  const whole = isSequential(string);
  store32(slice, SliceString.start, whole ? start : start + load32(string, SliceString.start));
  initialize(slice, SliceString.parent, whole ? string : load(string, SliceString.parent));
  return slice;
}

/** Takes constant time. Gives a CALL_OUT that throws when the result would be too long. */
export function concatenate(first: Value, second: Value): Value {
  const firstLength = lengthOf(first);
  const secondLength = lengthOf(second);
  if (firstLength === 0) return second;
  if (secondLength === 0) return first;
  const length = firstLength + secondLength;
  if (length > MAX_STRING_LENGTH) return callLibrary(Library.ThrowInvalidStringLength);
  const left = skipForwards(first);
  const right = skipForwards(second);
  const width = widthOf(left) | widthOf(right);
  if (length < MIN_SHARED_LENGTH) {
    const copy = allocateShortString(length, width);
    const characters = copy + Latin1String.TAIL;
    copyCharacters(characters, width, charactersOf(left), widthOf(left), firstLength);
    copyCharacters(characters + (firstLength << width), width, charactersOf(right), widthOf(right), secondLength);
    return copy;
  }
  const rope = initializeString(allocate(fixedShape(Type.RopeLatin1 + width), RopeString.SIZE), length);
  initialize(rope, RopeString.left, left);
  initialize(rope, RopeString.right, right);
  return rope;
}
