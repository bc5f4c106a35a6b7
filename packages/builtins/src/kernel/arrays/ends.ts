/** Adds and removes the elements of fast arrays, in place. */

import { store, trimStart } from "@flatplane/heap/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import { JSArray, MISS, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { isSentinel, isSmi, smi, smiValue } from "@flatplane/layout/kernel";
import { elementsShapeFor, isFastArray, writeElement } from "@flatplane/objects/kernel";
import {
  arrayLength,
  clearElement,
  copyElements,
  elementOrUndefined,
  elementsOf,
  isPlainArray,
  prepareElements,
  setArrayLength,
} from "./elements.ts";

/** Moving this many elements is cheaper than giving up room that a push would soon want. */
const MAX_MOVED_BY_SHIFT = 24;

/** Stores at an index up to the length of a fast array. Its elements, RETRY or MISS. @inline */
function putElement(array: Value, index: i32, value: Value): Value {
  const elements = prepareElements(array, index + 1, elementsShapeFor(Shapes.SmiElements, value));
  if (isSentinel(elements)) return elements;
  writeElement(elements, index, value);
  if (index >= arrayLength(array)) setArrayLength(array, index + 1);
  return elements;
}

export function appendEntry(_receiver: Value, list: Value, value: Value): Value {
  return isFastArray(list) && !isSentinel(putElement(list, arrayLength(list), value)) ? UNDEFINED : MISS;
}

export function defineElementEntry(_receiver: Value, array: Value, index: Value, value: Value): Value {
  if (!isFastArray(array) || !isSmi(index) || smiValue(index) > arrayLength(array)) return MISS;
  return isSentinel(putElement(array, smiValue(index), value)) ? MISS : UNDEFINED;
}

/** The kind of elements that holds the first `count` of three values. @inline */
function shapeForValues(first: Value, second: Value, third: Value, count: i32): Value {
  let shape: Value = Shapes.SmiElements;
  if (count > 0) shape = elementsShapeFor(shape, first);
  if (count > 1) shape = elementsShapeFor(shape, second);
  return count > 2 ? elementsShapeFor(shape, third) : shape;
}

function insertValues(array: Value, index: i32, first: Value, second: Value, third: Value, count: i32): Value {
  const length = arrayLength(array);
  const elements = prepareElements(array, length + count, shapeForValues(first, second, third, count));
  if (isSentinel(elements)) return MISS;
  copyElements(elements, index + count, elements, index, length - index);
  if (count > 0) writeElement(elements, index, first);
  if (count > 1) writeElement(elements, index + 1, second);
  if (count > 2) writeElement(elements, index + 2, third);
  setArrayLength(array, length + count);
  return smi(length + count);
}

export function arrayPushEntry(array: Value, first: Value, second: Value, third: Value, count: i32): Value {
  if (!isPlainArray(array)) return MISS;
  const length = arrayLength(array);
  if (count !== 1) return insertValues(array, length, first, second, third, count);
  return isSentinel(putElement(array, length, first)) ? MISS : smi(length + 1);
}

export function arrayUnshiftEntry(array: Value, first: Value, second: Value, third: Value, count: i32): Value {
  return isPlainArray(array) ? insertValues(array, 0, first, second, third, count) : MISS;
}

/** Of a fast array that is not empty. @inline */
export function popElement(array: Value): Value {
  const last = arrayLength(array) - 1;
  const value = elementOrUndefined(elementsOf(array), last);
  clearElement(elementsOf(array), last);
  setArrayLength(array, last);
  return value;
}

/** Of a fast array that is not empty. */
export function shiftElement(array: Value): Value {
  const value = elementOrUndefined(elementsOf(array), 0);
  resizeRange(array, 0, 1, 0);
  return value;
}

export function arrayPopEntry(array: Value): Value {
  if (!isPlainArray(array)) return MISS;
  return arrayLength(array) === 0 ? UNDEFINED : popElement(array);
}

export function arrayShiftEntry(array: Value): Value {
  if (!isPlainArray(array)) return MISS;
  return arrayLength(array) === 0 ? UNDEFINED : shiftElement(array);
}

/** Makes the `removed` elements at `start` into `added` stale ones, for the caller to overwrite. There must be room. */
export function resizeRange(array: Value, start: i32, removed: i32, added: i32): void {
  if (removed === added) return;
  const elements = elementsOf(array);
  const length = arrayLength(array);
  const following = length - start - removed;
  const newLength = length - removed + added;
  setArrayLength(array, newLength);
  if (start === 0 && removed > added && following > MAX_MOVED_BY_SHIFT) {
    const trimmed = trimStart(elements, removed - added);
    if (trimmed !== MISS) {
      store(array, JSArray.elements, trimmed);
      return;
    }
  }
  copyElements(elements, start + added, elements, start + removed, following);
  for (let index = newLength; index < length; index++) clearElement(elements, index);
}
