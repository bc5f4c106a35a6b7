/** Frameless entries of String's methods, for primitive strings and small-integer positions. */

import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import { EMPTY_STRING, FALSE, MAX_STRING_LENGTH, MISS, NAN, RETRY, UNDEFINED, type Value } from "@flatplane/layout";
import { booleanValue, isNumber, isSentinel, isSmi, isString, lengthOf, smi, smiValue } from "@flatplane/layout/kernel";
import {
  characterAt,
  characterString,
  codeUnitAt,
  codeUnitOfAnyString,
  concatenate,
  type FlatString,
  flatten,
  isFlat,
  isLongRope,
  numberToString,
  partOfString,
  stringsEqual,
} from "@flatplane/objects/kernel";
import { isLeadSurrogate } from "@flatplane/regexp/kernel";
import { changeSimpleCase } from "./case.ts";
import { stringCodePointAt } from "./code-points.ts";
import { hasStringAt, stringIndexOf, stringLastIndexOf } from "./search.ts";
import { trimString } from "./trim.ts";

/** The flat string, or MISS if it is no string, or RETRY. @inline */
export function flatOrMiss(value: Value): FlatString {
  return isString(value) ? flatten(value) : MISS;
}

/** @inline */
function isPosition(value: Value): boolean {
  return isSmi(value) || value === UNDEFINED;
}

/** @inline */
function positionOr(value: Value, fallback: i32): i32 {
  return isSmi(value) ? smiValue(value) : fallback;
}

/** @inline */
function clamp(index: i32, length: i32): i32 {
  return index < 0 ? 0 : Math.min(index, length);
}

/** @inline */
function fromEitherEnd(index: i32, length: i32): i32 {
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

/** Gives `read` at an index, or `absent` out of bounds. @inline */
function readAt(receiver: Value, index: Value, read: (string: Value, index: i32) => Value, absent: Value): Value {
  if (!isPosition(index) || !isString(receiver)) return MISS;
  const at = positionOr(index, 0);
  return lessUnsigned(at, lengthOf(receiver)) ? read(receiver, at) : absent;
}

/** @inline */
function readUnit(string: Value, index: i32): Value {
  if (isFlat(string)) return smi(codeUnitAt(string, index));
  const unit = codeUnitOfAnyString(string, index);
  return unit < 0 ? RETRY : smi(unit);
}

/** @inline */
function readCodePoint(string: Value, index: i32): Value {
  const unit = readUnit(string, index);
  if (isSentinel(unit) || !isLeadSurrogate(smiValue(unit))) return unit;
  const flat = flatten(string);
  return isSentinel(flat) ? flat : smi(stringCodePointAt(flat, index));
}

export function stringCharAtEntry(receiver: Value, index: Value): Value {
  return readAt(receiver, index, characterAt, EMPTY_STRING);
}

export function stringCharCodeAtEntry(receiver: Value, index: Value): Value {
  return readAt(receiver, index, readUnit, NAN);
}

export function stringCodePointAtEntry(receiver: Value, index: Value): Value {
  return readAt(receiver, index, readCodePoint, UNDEFINED);
}

export function stringAtEntry(receiver: Value, index: Value): Value {
  if (!isSmi(index) || !isString(receiver)) return MISS;
  return readAt(receiver, index < 0 ? smi(smiValue(index) + lengthOf(receiver)) : index, characterAt, UNDEFINED);
}

/** Gives the part that `cut` takes, by two positions that are small integers or undefined. @inline */
function cutWith(
  receiver: Value,
  first: Value,
  second: Value,
  cut: (string: Value, length: i32, first: i32, second: i32) => Value,
): Value {
  if (!isPosition(first) || !isPosition(second)) return MISS;
  if (!isString(receiver)) return MISS;
  const length = lengthOf(receiver);
  return cut(receiver, length, positionOr(first, 0), positionOr(second, length));
}

/** @inline */
function cutFromEitherEnd(string: Value, length: i32, start: i32, end: i32): Value {
  return partOfString(string, fromEitherEnd(start, length), fromEitherEnd(end, length));
}

/** @inline */
function cutBetween(string: Value, length: i32, start: i32, end: i32): Value {
  const from = clamp(start, length);
  const to = clamp(end, length);
  return partOfString(string, Math.min(from, to), Math.max(from, to));
}

/** @inline */
function cutByCount(string: Value, length: i32, start: i32, count: i32): Value {
  const from = fromEitherEnd(start, length);
  return partOfString(string, from, from + clamp(count, length - from));
}

export function stringSliceEntry(receiver: Value, start: Value, end: Value): Value {
  return cutWith(receiver, start, end, cutFromEitherEnd);
}

export function stringSubstringEntry(receiver: Value, start: Value, end: Value): Value {
  return cutWith(receiver, start, end, cutBetween);
}

export function stringSubstrEntry(receiver: Value, start: Value, count: Value): Value {
  return cutWith(receiver, start, count, cutByCount);
}

/** Gives what `search` finds from a position, which is the end by default if `fromEnd`. @inline */
function searchWith(
  receiver: Value,
  sought: Value,
  position: Value,
  fromEnd: boolean,
  search: (string: FlatString, needle: FlatString, index: i32) => Value,
): Value {
  if (!isPosition(position)) return MISS;
  const string = flatOrMiss(receiver);
  if (isSentinel(string)) return string;
  const needle = flatOrMiss(sought);
  if (isSentinel(needle)) return needle;
  return search(string, needle, clamp(positionOr(position, fromEnd ? lengthOf(string) : 0), lengthOf(string)));
}

/** @inline */
function startsAt(string: FlatString, needle: FlatString, index: i32): Value {
  return booleanValue(hasStringAt(string, needle, index));
}

/** @inline */
function endsAt(string: FlatString, needle: FlatString, index: i32): Value {
  return booleanValue(hasStringAt(string, needle, index - lengthOf(needle)));
}

export function stringIndexOfEntry(receiver: Value, sought: Value, position: Value): Value {
  return searchWith(receiver, sought, position, false, stringIndexOf);
}

export function stringLastIndexOfEntry(receiver: Value, sought: Value, position: Value): Value {
  return searchWith(receiver, sought, position, true, stringLastIndexOf);
}

export function stringIncludesEntry(receiver: Value, sought: Value, position: Value): Value {
  const index = stringIndexOfEntry(receiver, sought, position);
  return isSentinel(index) ? index : booleanValue(index >= 0);
}

/** `startsWith` or `endsWith` with no position, for a long rope. */
function hasAffix(string: Value, affix: Value, atEnd: boolean): Value {
  if (lengthOf(affix) > lengthOf(string)) return FALSE;
  const start = atEnd ? lengthOf(string) - lengthOf(affix) : 0;
  const part = partOfString(string, start, start + lengthOf(affix));
  return isSentinel(part) ? part : stringsEqual(part, affix);
}

/** @inline */
function isAffixOfRope(receiver: Value, sought: Value, position: Value): boolean {
  return isString(receiver) && isLongRope(receiver) && isString(sought) && position === UNDEFINED;
}

export function stringStartsWithEntry(receiver: Value, sought: Value, position: Value): Value {
  if (isAffixOfRope(receiver, sought, position)) return hasAffix(receiver, sought, false);
  return searchWith(receiver, sought, position, false, startsAt);
}

export function stringEndsWithEntry(receiver: Value, sought: Value, position: Value): Value {
  if (isAffixOfRope(receiver, sought, position)) return hasAffix(receiver, sought, true);
  return searchWith(receiver, sought, position, true, endsAt);
}

export function stringTrimEntry(receiver: Value): Value {
  return isString(receiver) ? trimString(receiver, true, true) : MISS;
}

/** @inline */
function changeCase(receiver: Value, upper: boolean): Value {
  const string = flatOrMiss(receiver);
  if (isSentinel(string)) return string;
  const result = changeSimpleCase(string, upper);
  return result === UNDEFINED ? MISS : result;
}

export function stringToLowerCaseEntry(receiver: Value): Value {
  return changeCase(receiver, false);
}

export function stringToUpperCaseEntry(receiver: Value): Value {
  return changeCase(receiver, true);
}

export function stringValueOfEntry(receiver: Value): Value {
  return isString(receiver) ? receiver : MISS;
}

export function stringConcatEntry(receiver: Value, first: Value, second: Value, _third: Value, count: i32): Value {
  if (count > 2 || !isString(receiver) || !isString(first) || (count === 2 && !isString(second))) return MISS;
  if (lengthOf(receiver) + lengthOf(first) + (count === 2 ? lengthOf(second) : 0) > MAX_STRING_LENGTH) return MISS;
  const joined = concatenate(receiver, first);
  return count === 2 ? concatenate(joined, second) : joined;
}

export function stringCallEntry(_receiver: Value, value: Value): Value {
  if (isNumber(value)) return numberToString(value);
  return isString(value) ? value : MISS;
}

export function stringFromCharCodeEntry(
  _receiver: Value,
  unit: Value,
  _second: Value,
  _third: Value,
  count: i32,
): Value {
  return count === 1 && isSmi(unit) ? characterString(smiValue(unit) & 0xffff) : MISS;
}

export function stringFromCodePointEntry(
  _receiver: Value,
  point: Value,
  _second: Value,
  _third: Value,
  count: i32,
): Value {
  return count === 1 && isSmi(point) && lessUnsigned(smiValue(point), 0x10000)
    ? characterString(smiValue(point))
    : MISS;
}

/** Of the library's own `thisText`. */
export function thisTextEntry(_receiver: Value, value: Value): Value {
  return stringValueOfEntry(value);
}
