/**
 * Sorts by code units. An *item* is a text and a value. A *pair* is a key, made of the first units in which texts may
 * differ, and an item's address. Both are two words, and garbage by the next safepoint, so they need no tracing.
 */

import { storeItem } from "@flatplane/heap/kernel";
import { copy8, type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { ByteArray, EXCEPTION, MAX_STRING_LENGTH, MISS, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import {
  charge,
  chargeAndPoll,
  isSentinel,
  isString,
  lengthOf,
  loadAt,
  loadItem,
  shapeOf,
} from "@flatplane/layout/kernel";
import {
  codeUnitAt,
  compareStrings,
  copyShort,
  type FlatString,
  flatten,
  isFastArray,
  MORE_THAN_ANY_HEAP,
  sharedPrefixLength,
  widthOf,
} from "@flatplane/objects/kernel";
import { tryAllocateBytes } from "../bulk.ts";
import { arrayLength, elementsOf, MAX_BULK_LENGTH } from "./elements.ts";

/** Orders texts that share `skipped` units as they are ordered themselves, unless it is the same for both. @inline */
function keyOfText(text: FlatString, skipped: i32, width: i32): i32 {
  let key = 0;
  for (let index = skipped; index < skipped + (4 >> width); index++) {
    key = (key << (8 << width)) | (index < lengthOf(text) ? codeUnitAt(text, index) : 0);
  }
  return key;
}

/** @inline */
function precedes(left: i32, right: i32): boolean {
  if (load32(left) !== load32(right)) return lessUnsigned(load32(left), load32(right));
  return compareStrings(loadAt(load32(left, 4)), loadAt(load32(right, 4))) < 0;
}

/** False when the guest was terminated. */
function mergePairs(destination: i32, start: i32, middle: i32, end: i32): boolean {
  let left = start;
  let right = middle;
  let to = destination;
  for (; left < middle && right < end; to += 8) {
    const takesRight = precedes(right, left) ? 8 : 0;
    copy8(to, takesRight !== 0 ? right : left);
    right += takesRight;
    left += 8 - takesRight;
    if (chargeAndPoll(1)) return false;
  }
  copyShort(to, left < middle ? left : right, middle - left + end - right);
  return true;
}

/** Gives the address of the sorted pairs, which is one of these two; or 0 when the guest was terminated. */
function sortPairs(pairs: i32, spare: i32, bytes: i32): i32 {
  let from = pairs;
  for (let run = 8; run < bytes; run <<= 1) {
    const to = from === pairs ? spare : pairs;
    for (let start = 0; start < bytes; start += run << 1) {
      const middle = Math.min(start + run, bytes);
      if (!mergePairs(to + start, from + start, from + middle, from + Math.min(middle + run, bytes))) return 0;
    }
    from = to;
  }
  return from;
}

/** Stable. `texts`, which may be the same list, has a string for each of the tagged `values`. Undefined, RETRY or EXCEPTION. */
export function sortByTexts(values: Value, texts: Value): Value {
  const count = arrayLength(values);
  const bytes = count << 3;
  const buffer = tryAllocateBytes(count > MAX_BULK_LENGTH ? MORE_THAN_ANY_HEAP : 3 * bytes);
  if (isSentinel(buffer)) return buffer;
  const items = buffer + ByteArray.TAIL;
  const pairs = items + bytes;
  let width = 0;
  let shared = MAX_STRING_LENGTH;
  for (let index = 0; index < count; index++) {
    const text = flatten(loadItem(elementsOf(texts), index));
    if (isSentinel(text)) return text;
    store32(items + (index << 3), 0, text);
    store32(items + (index << 3), 4, loadItem(elementsOf(values), index));
    width |= widthOf(text);
    shared = sharedPrefixLength(loadAt(items), text, Math.min(shared, lengthOf(text)));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  for (let at = 0; at < bytes; at += 8) {
    store32(pairs + at, 0, keyOfText(loadAt(items + at), shared, width));
    store32(pairs + at, 4, items + at);
  }
  const sorted = sortPairs(pairs, pairs + bytes, bytes);
  if (sorted === 0) return EXCEPTION;
  for (let index = 0; index < count; index++)
    storeItem(elementsOf(values), index, loadAt(load32(sorted + (index << 3), 4), 4));
  return UNDEFINED;
}

export function holdsOnlyStrings(list: Value): boolean {
  if (shapeOf(elementsOf(list)) !== Shapes.FixedArray) return false;
  charge(arrayLength(list) >> 2);
  for (let index = 0; index < arrayLength(list); index++)
    if (!isString(loadItem(elementsOf(list), index))) return false;
  return true;
}

/** `sort` with no comparator, of nothing but strings. */
export function arraySortEntry(array: Value, compare: Value): Value {
  if (compare !== UNDEFINED || !isFastArray(array) || !holdsOnlyStrings(array)) return MISS;
  const outcome = sortByTexts(array, array);
  return isSentinel(outcome) ? outcome : array;
}
