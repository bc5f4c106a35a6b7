/** Sorts a range of distinct index keys in a new FixedArray, in place, by splitting it on one bit after another. */

import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import type { Value } from "@flatplane/layout";
import { charge, initializeItem, loadItem } from "@flatplane/layout/kernel";
import { indexOfKey } from "../keys.ts";

const MAX_INSERTION_SORTED = 8;

/** @inline */
function indexAt(keys: Value, position: i32): i32 {
  return indexOfKey(loadItem(keys, position));
}

function insertionSort(keys: Value, start: i32, end: i32): void {
  for (let next = start + 1; next < end; next++) {
    const key = loadItem(keys, next);
    let at = next;
    for (; at > start && lessUnsigned(indexOfKey(key), indexAt(keys, at - 1)); at--)
      initializeItem(keys, at, loadItem(keys, at - 1));
    initializeItem(keys, at, key);
  }
}

/** The keys agree in all bits above this one, which bounds the recursion. */
function sortByBit(keys: Value, start: i32, end: i32, bit: i32): void {
  if (end - start <= MAX_INSERTION_SORTED) {
    insertionSort(keys, start, end);
    return;
  }
  let middle = start;
  // It always swaps, since a branch here could not be predicted.
  for (let at = start; at < end; at++) {
    const key = loadItem(keys, at);
    initializeItem(keys, at, loadItem(keys, middle));
    initializeItem(keys, middle, key);
    middle += (~indexOfKey(key) >> bit) & 1;
  }
  sortByBit(keys, start, middle, bit - 1);
  sortByBit(keys, middle, end, bit - 1);
}

export function sortIndices(keys: Value, start: i32, end: i32): void {
  let differing = 0;
  let isSorted = true;
  for (let at = start + 1; at < end; at++) {
    differing |= indexAt(keys, at - 1) ^ indexAt(keys, at);
    isSorted = isSorted && lessUnsigned(indexAt(keys, at - 1), indexAt(keys, at));
  }
  if (isSorted) return;
  charge((end - start) << 2);
  sortByBit(keys, start, end, 31 - Math.clz32(differing));
}
