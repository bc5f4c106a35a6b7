/** Overwrites and permutes the elements of fast arrays. */

import { storeItem } from "@flatplane/heap/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import { MISS, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isPointer, isSentinel, loadItem, shapeOf } from "@flatplane/layout/kernel";
import { elementsShapeFor, isFastArray, writeElement } from "@flatplane/objects/kernel";
import { repeatItem, reverseItems } from "../bulk.ts";
import {
  arrayLength,
  copyElements,
  elementsOf,
  isPlainArray,
  itemAddress,
  itemShift,
  prepareElements,
  recordRange,
  relativePosition,
} from "./elements.ts";

export function arrayFillEntry(array: Value, value: Value, from: Value, to: Value): Value {
  if (!isPlainArray(array)) return MISS;
  const length = arrayLength(array);
  const start = relativePosition(from, length, 0);
  const end = relativePosition(to, length, length);
  if (start < 0 || end < 0) return MISS;
  if (end <= start) return array;
  const elements = prepareElements(array, length, elementsShapeFor(Shapes.SmiElements, value));
  if (isSentinel(elements)) return elements;
  writeElement(elements, start, value);
  repeatItem(itemAddress(elements, start), itemShift(elements), end - start);
  if (isPointer(value)) recordRange(elements, start, end);
  return array;
}

/** Of a fast array. */
export function reverseElements(array: Value, start: i32, end: i32): void {
  const elements = elementsOf(array);
  reverseItems(itemAddress(elements, start), itemShift(elements), end - start);
  recordRange(elements, start, end);
}

export function arrayReverseEntry(array: Value): Value {
  if (!isPlainArray(array)) return MISS;
  reverseElements(array, 0, arrayLength(array));
  return array;
}

/** Between fast arrays whose elements are of one kind, and in bounds. */
export function copyRange(to: Value, toIndex: i32, from: Value, fromIndex: i32, count: i32): void {
  copyElements(elementsOf(to), toIndex, elementsOf(from), fromIndex, count);
}

/** Moves an element of a list of tagged values down to `to`, and those that it passes up by one. */
export function sinkElement(list: Value, from: i32, to: i32): void {
  const elements = elementsOf(list);
  const value = loadItem(elements, from);
  copyElements(elements, to + 1, elements, to, from - to);
  storeItem(elements, to, value);
}

/** Boxes the numbers of a list once, so that reading them does not. Undefined or RETRY. */
export function makeTagged(list: Value): Value {
  const elements = prepareElements(list, 0, Shapes.FixedArray);
  return isSentinel(elements) ? elements : UNDEFINED;
}

/** Stores the start of a tagged list over an array, as far as that needs no wider elements. Gives how far that was. */
export function overwriteElements(array: Value, list: Value): i32 {
  const count = arrayLength(list);
  if (!isPlainArray(array) || !isFastArray(list) || arrayLength(array) < count) return 0;
  if (shapeOf(elementsOf(list)) !== Shapes.FixedArray) return 0;
  const elements = elementsOf(array);
  charge(count >> 1);
  for (let index = 0; index < count; index++) {
    const value = loadItem(elementsOf(list), index);
    if (elementsShapeFor(shapeOf(elements), value) !== shapeOf(elements)) return index;
    writeElement(elements, index, value);
  }
  return count;
}
