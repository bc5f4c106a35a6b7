/** Spread, rest elements and long literals, where the iterable is read as its elements. */

import { isPlainList, listLength } from "@flatplane/interpreter/kernel";
import {
  FALSE,
  HOLE,
  Library,
  MISS,
  Protectors,
  Shapes,
  Symbols,
  TRUE,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  holds,
  initializeItem,
  isSentinel,
  isSmi,
  lengthOf,
  libraryValue,
  loadItem,
  smiValue,
} from "@flatplane/layout/kernel";
import { getProperty, isFastArray, isFastIterableArray } from "@flatplane/objects/kernel";
import { isPackedUpTo, replaceRange, sliceElements } from "./copies.ts";
import { arrayLength, elementsOf, hasHoles, prepareElements } from "./elements.ts";

/** Whether it is an array of any kind, or an `arguments` object, that nobody could tell iterating from indexing. */
export function iteratesByIndex(value: Value): boolean {
  if (isFastIterableArray(value)) return true;
  if (!isPlainList(value) || !holds(Protectors.arrayIterator)) return false;
  return getProperty(value, Symbols.iterator, value) === libraryValue(Library.ArrayPrototypeValues);
}

/** `[...list, ...iterable]` in place, for what iterates as its elements. TRUE, FALSE or RETRY. */
export function appendIterableArray(list: Value, iterable: Value): Value {
  if (!isFastArray(list) || !iteratesByIndex(iterable)) return FALSE;
  const start = arrayLength(list);
  const count = listLength(iterable);
  if (isPackedUpTo(iterable, count)) return replaceRange(list, start, 0, iterable);
  if (count > lengthOf(elementsOf(iterable))) return FALSE;
  const widened = prepareElements(list, 0, Shapes.FixedArray);
  const done = isSentinel(widened) ? widened : replaceRange(list, start, 0, iterable);
  if (done !== TRUE) return done;
  const elements = elementsOf(list);
  for (let index = start; index < start + count; index++)
    if (loadItem(elements, index) === HOLE) initializeItem(elements, index, UNDEFINED);
  return TRUE;
}

/** Of the library's own `AppendChunk`. Holes stay holes. */
export function appendChunkEntry(_receiver: Value, array: Value, chunk: Value): Value {
  if (!isFastArray(array) || !isFastArray(chunk)) return MISS;
  return replaceRange(array, arrayLength(array), 0, chunk) === TRUE ? array : MISS;
}

/** Of the library's own `AppendSpread`. */
export function appendSpreadEntry(_receiver: Value, array: Value, iterable: Value): Value {
  return appendIterableArray(array, iterable) === TRUE ? array : MISS;
}

/** Of the library's own `CollectRemaining`. */
export function collectRemainingEntry(_receiver: Value, index: Value, array: Value, isDone: Value): Value {
  if (!isSmi(index) || isDone === TRUE || !isFastArray(array) || hasHoles(elementsOf(array), arrayLength(array)))
    return MISS;
  return sliceElements(array, smiValue(index), arrayLength(array));
}
