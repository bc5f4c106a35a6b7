/** Repeating and splitting. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, JSArray, Latin1String, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf, load, smi, smiValue } from "@flatplane/layout/kernel";
import {
  append,
  charactersOf,
  copyShort,
  type FlatString,
  substring,
  tryAllocateString,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { STRIDE } from "./polling.ts";
import { findString } from "./search.ts";
import { TERMINATED } from "./two-way.ts";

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

/** Whether all its code units are below a limit. A long text is looked at only if that is quick; otherwise false. */
export function isAllBelow(string: FlatString, limit: i32): boolean {
  const text = charactersOf(string);
  const width = widthOf(string);
  if (width === 0 && limit > 0xff) return true;
  if (lengthOf(string) > STRIDE) return false;
  charge(lengthOf(string) >> 3);
  for (let index = 0; index < lengthOf(string); index++) if (unitAt(text, width, index) >= limit) return false;
  return true;
}
