/** Sorts by code units, with a merge sort that seldom needs to look at the texts. */

import { storeItem } from "@flatplane/heap/kernel";
import { copy16, type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  EXCEPTION,
  FALSE,
  MAX_STRING_LENGTH,
  MISS,
  Shapes,
  TRUE,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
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
/** Texts such as "a", "aa" and "aaa" would need a pass for every few units. The last pass compares whole texts. */
const MAX_PASSES = 6;
const FEW_ITEMS = 8;

/** A word of code units from `start`, which orders as they do. */
function keyOfText(text: FlatString, start: i32, width: i32): i32 {
  let key = 0;
  for (let index = start; index < start + (4 >> width); index++) {
    key = (key << (8 << width)) | (index < lengthOf(text) ? codeUnitAt(text, index) : 0);
  }
  return key;
}

/** @inline */
function precedes(left: i32, right: i32, readsTexts: boolean): boolean {
  const key = load32(left, Item.firstKey) !== load32(right, Item.firstKey) ? Item.firstKey : Item.secondKey;
  if (load32(left + key) !== load32(right + key)) return lessUnsigned(load32(left + key), load32(right + key));
  return readsTexts && compareStrings(loadAt(left, Item.text), loadAt(right, Item.text)) < 0;
}

/** False when the guest was terminated. */
function mergeItems(destination: i32, start: i32, middle: i32, end: i32, readsTexts: boolean): boolean {
  let left = start;
  let right = middle;
  let to = destination;
  for (; left < middle && right < end; to += Item.SIZE) {
    if (precedes(right, left, readsTexts)) {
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

/** TRUE, FALSE if the texts are all the same, or EXCEPTION. */
function setKeys(items: i32, end: i32): Value {
  let width = 0;
  let longest = 0;
  let shared = MAX_STRING_LENGTH;
  for (let item = items; item < end; item += Item.SIZE) {
    const text = loadAt(item, Item.text);
    width |= widthOf(text);
    longest = Math.max(longest, lengthOf(text));
    if (shared !== 0) shared = sharedPrefixLength(loadAt(items, Item.text), text, Math.min(shared, lengthOf(text)));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  if (shared >= longest) return FALSE;
  for (let item = items; item < end; item += Item.SIZE) {
    store32(item, Item.firstKey, keyOfText(loadAt(item, Item.text), shared, width));
    store32(item, Item.secondKey, keyOfText(loadAt(item, Item.text), shared + (4 >> width), width));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  return TRUE;
}

/** False when the guest was terminated. */
function mergeSort(items: i32, spare: i32, bytes: i32, readsTexts: boolean): boolean {
  let from = items;
  for (let run: i32 = Item.SIZE; run < bytes; run <<= 1) {
    const to = from === items ? spare : items;
    for (let start = 0; start < bytes; start += run << 1) {
      const middle = Math.min(start + run, bytes);
      if (!mergeItems(to + start, from + start, from + middle, from + Math.min(middle + run, bytes), readsTexts))
        return false;
    }
    from = to;
  }
  if (from !== items) copyShort(items, from, bytes);
  return true;
}

/** Sorts by keys, and then each run of equal keys by new ones. False when the guest was terminated. */
function sortItems(items: i32, spare: i32, bytes: i32, passesLeft: i32): boolean {
  const end = items + bytes;
  const differ = setKeys(items, end);
  if (differ !== TRUE) return differ === FALSE;
  const isLastPass = passesLeft === 1 || bytes <= FEW_ITEMS * Item.SIZE;
  if (!mergeSort(items, spare, bytes, isLastPass)) return false;
  for (let start = items; start < end && !isLastPass; ) {
    let next = start + Item.SIZE;
    while (next < end && !precedes(start, next, false)) next += Item.SIZE;
    if (next - start > Item.SIZE && !sortItems(start, spare, next - start, passesLeft - 1)) return false;
    start = next;
  }
  return true;
}

/** Stable. `texts`, which may be the same list, has a string for each of the tagged `values`. Undefined, RETRY or EXCEPTION. */
export function sortByTexts(values: Value, texts: Value): Value {
  const count = arrayLength(values);
  const buffer = tryAllocateBytes(count > MAX_COUNT ? MORE_THAN_ANY_HEAP : 2 * count * Item.SIZE);
  if (isSentinel(buffer)) return buffer;
  const items = buffer + ByteArray.TAIL;
  const bytes = count * Item.SIZE;
  for (let index = 0; index < count; index++) {
    const text = flatten(loadItem(elementsOf(texts), index));
    if (isSentinel(text)) return text;
    store32(items + index * Item.SIZE, Item.text, text);
    store32(items + index * Item.SIZE, Item.value, loadItem(elementsOf(values), index));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  if (!sortItems(items, items + bytes, bytes, MAX_PASSES)) return EXCEPTION;
  for (let index = 0; index < count; index++)
    storeItem(elementsOf(values), index, loadAt(items + index * Item.SIZE, Item.value));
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
