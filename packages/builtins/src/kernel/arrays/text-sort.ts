/** Sorts by code units, with a merge sort that seldom needs to look at the texts. */

import { storeItem } from "@flatplane/heap/kernel";
import { copy16, type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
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
import { arrayLength, elementsOf } from "./elements.ts";

/** The two keys are the first units in which texts may differ. Items are garbage by the next safepoint, so need no tracing. */
const Item = { firstKey: 0, secondKey: 4, text: 8, value: 12, SIZE: 16 } as const;

/** The most whose bytes can be counted. */
const MAX_COUNT = 2 ** 25;

/** A word of code units from `start`, which orders as they do. */
function keyOfText(text: FlatString, start: i32, width: i32): i32 {
  let key = 0;
  for (let index = start; index < start + (4 >> width); index++) {
    key = (key << (8 << width)) | (index < lengthOf(text) ? codeUnitAt(text, index) : 0);
  }
  return key;
}

/** @inline */
function precedes(left: i32, right: i32): boolean {
  const key = load32(left, Item.firstKey) !== load32(right, Item.firstKey) ? Item.firstKey : Item.secondKey;
  if (load32(left + key) !== load32(right + key)) return lessUnsigned(load32(left + key), load32(right + key));
  return compareStrings(loadAt(left, Item.text), loadAt(right, Item.text)) < 0;
}

/** False when the guest was terminated. */
function mergeItems(destination: i32, start: i32, middle: i32, end: i32): boolean {
  let left = start;
  let right = middle;
  let to = destination;
  for (; left < middle && right < end; to += Item.SIZE) {
    if (precedes(right, left)) {
      copy16(to, right);
      right += Item.SIZE;
    } else {
      copy16(to, left);
      left += Item.SIZE;
    }
    if (chargeAndPoll(1)) return false;
  }
  copyShort(to, left < middle ? left : right, middle - left + end - right);
  return true;
}

/** Gives the address of the sorted items, which is one of these two; or 0 when the guest was terminated. */
function sortItems(items: i32, spare: i32, bytes: i32): i32 {
  let from = items;
  for (let run: i32 = Item.SIZE; run < bytes; run <<= 1) {
    const to = from === items ? spare : items;
    for (let start = 0; start < bytes; start += run << 1) {
      const middle = Math.min(start + run, bytes);
      if (!mergeItems(to + start, from + start, from + middle, from + Math.min(middle + run, bytes))) return 0;
    }
    from = to;
  }
  return from;
}

/** Stable. `texts`, which may be the same list, has a string for each of the tagged `values`. Undefined, RETRY or EXCEPTION. */
export function sortByTexts(values: Value, texts: Value): Value {
  const count = arrayLength(values);
  const buffer = tryAllocateBytes(count > MAX_COUNT ? MORE_THAN_ANY_HEAP : 2 * count * Item.SIZE);
  if (isSentinel(buffer)) return buffer;
  const items = buffer + ByteArray.TAIL;
  const end = items + count * Item.SIZE;
  let width = 0;
  let shared = MAX_STRING_LENGTH;
  for (let index = 0; index < count; index++) {
    const text = flatten(loadItem(elementsOf(texts), index));
    if (isSentinel(text)) return text;
    store32(items + index * Item.SIZE, Item.text, text);
    store32(items + index * Item.SIZE, Item.value, loadItem(elementsOf(values), index));
    width |= widthOf(text);
    if (shared !== 0) shared = sharedPrefixLength(loadAt(items, Item.text), text, Math.min(shared, lengthOf(text)));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  for (let item = items; item < end; item += Item.SIZE) {
    store32(item, Item.firstKey, keyOfText(loadAt(item, Item.text), shared, width));
    store32(item, Item.secondKey, keyOfText(loadAt(item, Item.text), shared + (4 >> width), width));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  const sorted = sortItems(items, end, end - items);
  if (sorted === 0) return EXCEPTION;
  for (let index = 0; index < count; index++)
    storeItem(elementsOf(values), index, loadAt(sorted + index * Item.SIZE, Item.value));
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
