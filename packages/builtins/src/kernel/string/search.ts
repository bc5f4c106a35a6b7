/**
 * String search. Vector compares find the places where the needle's first and last characters both lie. When too many
 * of those prove false, the two-way algorithm takes over, so the worst case is linear.
 */

import { countTrailingZeros, type i32, matchBytes, matchUnits } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, type Value } from "@flatplane/layout";
import { charge, chargeAndPoll, lengthOf, smi } from "@flatplane/layout/kernel";
import { charactersOf, commonPrefixLength, type FlatString, unitAt, widthOf } from "@flatplane/objects/kernel";
import { isTerminatedAt, STRIDE } from "./polling.ts";
import { NOT_FOUND, searchTwoWay, TERMINATED } from "./two-way.ts";

/** Characters that false candidates may cost, for each one passed and in all, before the search changes method. */
const WASTE_SHIFT = 3;
const FREE_WASTE = 1024;

/** @inline */
function matchBlock(text: i32, width: i32, index: i32, unit: i32): i32 {
  return width === 0 ? matchBytes(text + index, unit) : matchUnits(text + (index << 1), unit);
}

/** @inline */
function scanForward(text: i32, width: i32, from: i32, last: i32, needle: FlatString): i32 {
  const length = lengthOf(needle);
  const characters = charactersOf(needle);
  const needleWidth = widthOf(needle);
  const head = unitAt(characters, needleWidth, 0);
  const tail = unitAt(characters, needleWidth, length - 1);
  if (width === 0 && (head | tail) > 0xff) return NOT_FOUND;
  let wasted = 0;
  for (let block = from; block <= last; ) {
    const strideStart = block;
    // Reading past the end is safe, since no object reaches the end of the memory.
    for (const stop = Math.min(last, block + STRIDE); block <= stop; block += 16 >> width) {
      let mask = matchBlock(text, width, block, head) & matchBlock(text, width, block + length - 1, tail);
      for (; mask !== 0; mask &= mask - 1) {
        const index = block + countTrailingZeros(mask);
        if (index > last) break;
        const at = text + (index << width);
        const shared = length <= 2 ? length : commonPrefixLength(at, width, characters, needleWidth, length);
        if (shared === length) {
          charge((index - strideStart + length) >> 4);
          return index;
        }
        wasted += shared;
        if ((wasted - FREE_WASTE) >> WASTE_SHIFT > index - from) {
          const distance = searchTwoWay(at, width, last - index, characters, needleWidth, length, 1);
          return distance < 0 ? distance : index + distance;
        }
      }
    }
    if (chargeAndPoll((block - strideStart) >> 4)) return TERMINATED;
  }
  return NOT_FOUND;
}

/** The first index from `from` on, or NOT_FOUND, or TERMINATED. */
export function findString(string: FlatString, needle: FlatString, from: i32): i32 {
  const last = lengthOf(string) - lengthOf(needle);
  if (from > last) return NOT_FOUND;
  if (lengthOf(needle) === 0) return from;
  const text = charactersOf(string);
  return widthOf(string) === 0 ? scanForward(text, 0, from, last, needle) : scanForward(text, 1, from, last, needle);
}

/** https://tc39.es/ecma262/#sec-stringindexof A small integer, or EXCEPTION. @inline */
export function stringIndexOf(string: FlatString, needle: FlatString, from: i32): Value {
  const index = findString(string, needle, from);
  return index === TERMINATED ? EXCEPTION : smi(index);
}

/** https://tc39.es/ecma262/#sec-stringlastindexof A small integer, or EXCEPTION. */
export function stringLastIndexOf(string: FlatString, needle: FlatString, from: i32): Value {
  const length = lengthOf(needle);
  const start = Math.min(from, lengthOf(string) - length);
  if (length === 0 || start < 0) return smi(Math.max(start, NOT_FOUND));
  const text = charactersOf(string);
  const width = widthOf(string);
  const characters = charactersOf(needle);
  const needleWidth = widthOf(needle);
  const head = unitAt(characters, needleWidth, 0);
  let wasted = 0;
  let index = start;
  for (; index >= 0; index--) {
    if (isTerminatedAt(index)) return EXCEPTION;
    if (unitAt(text, width, index) !== head) continue;
    const shared = commonPrefixLength(text + (index << width), width, characters, needleWidth, length);
    if (shared === length) break;
    wasted += shared;
    if ((wasted - FREE_WASTE) >> WASTE_SHIFT > start - index) {
      const needleEnd = characters + ((length - 1) << needleWidth);
      const distance = searchTwoWay(
        text + ((index + length - 1) << width),
        width,
        index,
        needleEnd,
        needleWidth,
        length,
        -1,
      );
      if (distance === TERMINATED) return EXCEPTION;
      return smi(distance < 0 ? distance : index - distance);
    }
  }
  charge((((start - index) & (STRIDE - 1)) + length) >> 3);
  return smi(index);
}

/** Whether the needle lies at `index`, which may be out of bounds. */
export function hasStringAt(string: FlatString, needle: FlatString, index: i32): boolean {
  const length = lengthOf(needle);
  if (index < 0 || index + length > lengthOf(string)) return false;
  const width = widthOf(string);
  const shared = commonPrefixLength(
    charactersOf(string) + (index << width),
    width,
    charactersOf(needle),
    widthOf(needle),
    length,
  );
  charge(shared >> 4);
  return shared === length;
}
