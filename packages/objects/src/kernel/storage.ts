/** Arrays of Values. */

import { allocateAt, MAX_BOUNDED_BYTES, NO_SITE, tryAllocate } from "@flatplane/heap/kernel";
import { copy16, copyBytes, fill16, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { FixedArray, HOLE, type Value } from "@flatplane/layout";
import { charge, isSentinel } from "@flatplane/layout/kernel";

/** What a field of a shape, a cell or a site holds when it has nothing to hold. */
export const NONE = 0 as Value;

/** Whether an item of a WeakArray that started as NONE holds an object. @inline */
export function isLive(item: Value): boolean {
  return item !== NONE && item !== HOLE;
}

/** Bytes to ask for in place of a count that would overflow. */
export const MORE_THAN_ANY_HEAP = 0x7ff00000;

/** RETRY is possible only above MAX_BOUNDED_BYTES. @inline */
export function allocateSized(shape: Value, bytes: i32, site: i32 = NO_SITE): Value {
  return bytes <= MAX_BOUNDED_BYTES ? allocateAt(site, shape, bytes) : tryAllocate(shape, bytes);
}

/** Has no barrier. @inline */
export function fillWords(start: i32, count: i32, word: i32): void {
  const end = start + (count << 2);
  let at = start;
  for (; at + 16 <= end; at += 16) fill16(at, word);
  for (; at < end; at += 4) store32(at, 0, word);
}

/** Has no barrier. The ranges must not overlap. */
export function copyWords(to: i32, from: i32, count: i32): void {
  const bytes = count << 2;
  if (bytes > 128) {
    charge(count >> 2);
    copyBytes(to, from, bytes);
    return;
  }
  let at = 0;
  for (; at + 16 <= bytes; at += 16) copy16(to + at, from + at);
  for (; at < bytes; at += 4) store32(to + at, 0, load32(from + at));
}

/** A young array with the layout of a FixedArray. RETRY is possible only for thousands of items. */
export function allocateFilled(shape: Value, length: i32, item: Value): Value {
  const array = allocateSized(shape, FixedArray.SIZE + (length << 2));
  if (isSentinel(array)) return array;
  store32(array, FixedArray.length, length);
  fillWords(array + FixedArray.TAIL, length, item);
  charge(length >> 2);
  return array;
}
