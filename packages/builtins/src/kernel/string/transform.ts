/** Trimming, repeating, splitting, and the case mapping of Latin-1 text. */

import { type i32, lessUnsigned, store8 } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, JSArray, Latin1String, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf, load, smi, smiValue } from "@flatplane/layout/kernel";
import {
  append,
  charactersOf,
  codeUnitAt,
  copyShort,
  type FlatString,
  latin1CharacterString,
  substring,
  tryAllocateString,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { isWhiteSpace } from "../white-space.ts";
import { isTerminatedAt, STRIDE } from "./polling.ts";
import { findString } from "./search.ts";
import { TERMINATED } from "./two-way.ts";

/** https://tc39.es/ecma262/#sec-trimstring */
export function trimString(string: FlatString, atStart: boolean, atEnd: boolean): Value {
  const text = charactersOf(string);
  const width = widthOf(string);
  let start = 0;
  let end = lengthOf(string);
  for (; atStart && start < end && isWhiteSpace(unitAt(text, width, start)); start++)
    if (isTerminatedAt(start)) return EXCEPTION;
  for (; atEnd && end > start && isWhiteSpace(unitAt(text, width, end - 1)); end--)
    if (isTerminatedAt(end)) return EXCEPTION;
  charge((lengthOf(string) - end + start) >> 3);
  return substring(string, start, end);
}

/** `filler`, which is not empty, over and over up to `length` characters. */
export function cycleString(filler: FlatString, length: i32): Value {
  if (length <= lengthOf(filler)) return substring(filler, 0, length);
  const width = widthOf(filler);
  const result = tryAllocateString(length, width);
  if (isSentinel(result)) return result;
  const text = result + Latin1String.TAIL;
  const bytes = length << width;
  let filled = lengthOf(filler) << width;
  copyShort(text, charactersOf(filler), filled);
  for (; filled < bytes; filled <<= 1) copyShort(text + filled, text, Math.min(filled, bytes - filled));
  charge(bytes >> 4);
  return result;
}

const PIECES_PER_CALL = 512;

/** Appends some more pieces of `string` to `list`, up to `limit` in all. Gives where the next piece starts, or -1. */
export function splitSome(list: Value, string: FlatString, separator: FlatString, from: i32, limit: i32): Value {
  const length = lengthOf(string);
  const gap = lengthOf(separator);
  let start = from;
  for (let count = 0; count < PIECES_PER_CALL; count++) {
    if (smiValue(load(list, JSArray.length)) >= limit || (gap === 0 && start === length)) return smi(-1);
    const found = gap === 0 ? start + 1 : findString(string, separator, start);
    if (found === TERMINATED) return EXCEPTION;
    const appended = append(list, substring(string, start, found < 0 ? length : found));
    if (isSentinel(appended)) return count === 0 ? appended : smi(start);
    charge(2);
    if (found < 0) return smi(-1);
    start = found + gap;
  }
  return smi(start);
}

/** Whether it is a Latin-1 letter of the case whose ASCII letters begin at `first`, with a twin 32 away. @inline */
function isLatinLetter(unit: i32, first: i32): boolean {
  return lessUnsigned(unit - first, 26) || (lessUnsigned(unit - first - 0x7f, 31) && unit !== first + 0x96);
}

/** The string in the other case, or undefined when that takes Unicode's tables. */
export function changeLatinCase(string: FlatString, upper: boolean): Value {
  const text = charactersOf(string);
  const width = widthOf(string);
  const length = lengthOf(string);
  const first = upper ? 0x61 : 0x41;
  charge(length >> 3);
  let changes = false;
  for (let index = 0; index < length; index++) {
    if (isTerminatedAt(index)) return EXCEPTION;
    const unit = unitAt(text, width, index);
    if (unit >= 0xb5 && (unit > 0xff || (upper && (unit === 0xb5 || unit === 0xdf || unit === 0xff)))) return UNDEFINED;
    if (isLatinLetter(unit, first)) changes = true;
  }
  if (!changes) return string;
  if (length === 1) return latin1CharacterString(unitAt(text, width, 0) ^ 0x20);
  const result = tryAllocateString(length, 0);
  if (isSentinel(result)) return result;
  for (let index = 0; index < length; index++) {
    if (isTerminatedAt(index)) return EXCEPTION;
    const unit = unitAt(text, width, index);
    store8(result + index, Latin1String.TAIL, isLatinLetter(unit, first) ? unit ^ 0x20 : unit);
  }
  return result;
}

/** Looks only at short text. Anything longer counts as not ASCII. */
export function isShortAscii(string: FlatString): boolean {
  if (lengthOf(string) > STRIDE) return false;
  charge(lengthOf(string) >> 3);
  for (let index = 0; index < lengthOf(string); index++) if (codeUnitAt(string, index) > 0x7f) return false;
  return true;
}
