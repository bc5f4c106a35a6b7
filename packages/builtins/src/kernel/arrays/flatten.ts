/** What `flat` and `flatMap` do with packed arrays. */

import { type f64, type i32, saturateToI32 } from "@flatplane/kernel-compiler/machine";
import { FALSE, HOLE, JSArray, MISS, Shapes, TRUE, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, hasType, isSentinel, load, loadItem, shapeOf, smiValue } from "@flatplane/layout/kernel";
import { elementsShapeFor, isFastArray, writeElement } from "@flatplane/objects/kernel";
import { replaceRange } from "./copies.ts";
import {
  arrayLength,
  copyElements,
  elementsOf,
  hasHoles,
  MAX_BOXED,
  prepareElements,
  setArrayLength,
  widerShape,
} from "./elements.ts";

/** The most arrays and elements that one call visits, and how deep it goes. */
const MAX_VISITS = MAX_BOXED;
const MAX_DEPTH = 16;
const TOO_MANY = MAX_VISITS + 1;

/** @inline */
function isOpened(value: Value, depth: i32): boolean {
  return depth > 0 && hasType(value, Type.JSArray);
}

/** How many arrays and elements there are to visit; TOO_MANY or more if that is more than `allowed`, or not plain. */
function countVisits(result: Value, array: Value, depth: i32, allowed: i32, nesting: i32): i32 {
  // A species constructor can give an array that is also among the sources.
  if (!isFastArray(array) || array === result || arrayLength(array) >= allowed || nesting === MAX_DEPTH)
    return TOO_MANY;
  const elements = elementsOf(array);
  const length = arrayLength(array);
  charge(1 + (length >> 2));
  if (shapeOf(elements) !== Shapes.FixedArray) return hasHoles(elements, length) ? TOO_MANY : 1 + length;
  let count = 1 + length;
  for (let index = 0; index < length && count <= allowed; index++) {
    const item = loadItem(elements, index);
    if (item === HOLE || (depth > 0 && hasType(item, Type.JSProxy))) return TOO_MANY;
    if (isOpened(item, depth)) count += countVisits(result, item, depth - 1, allowed - count, nesting + 1);
  }
  return count <= allowed ? count : TOO_MANY;
}

/** The narrowest kind of elements, no narrower than `shape`, that holds the leaves. */
function shapeOfLeaves(shape: Value, array: Value, depth: i32): Value {
  const elements = elementsOf(array);
  if (depth === 0 || shapeOf(elements) !== Shapes.FixedArray) return widerShape(shape, shapeOf(elements));
  let widest = shape;
  for (let index = 0; index < arrayLength(array) && widest !== Shapes.FixedArray; index++) {
    const item = loadItem(elements, index);
    widest = isOpened(item, depth) ? shapeOfLeaves(widest, item, depth - 1) : elementsShapeFor(widest, item);
  }
  return widest;
}

/** Gives the index after the last leaf. */
function copyLeaves(to: Value, start: i32, array: Value, depth: i32): i32 {
  const elements = elementsOf(array);
  if (depth === 0 || shapeOf(elements) !== Shapes.FixedArray) {
    copyElements(to, start, elements, 0, arrayLength(array));
    return start + arrayLength(array);
  }
  let end = start;
  for (let index = 0; index < arrayLength(array); index++) {
    const item = loadItem(elements, index);
    if (isOpened(item, depth)) end = copyLeaves(to, end, item, depth - 1);
    else writeElement(to, end++, item);
  }
  return end;
}

/** FlattenIntoArray, for an array that ends at `start`. Gives its new length, undefined if it did nothing, or RETRY. */
export function appendLeaves(result: Value, start: Value, array: Value, levels: f64): Value {
  if (!isFastArray(result) || load(result, JSArray.length) !== start) return UNDEFINED;
  const depth = saturateToI32(levels);
  if (depth === 0 && array !== result && isFastArray(array) && arrayLength(array) >= MAX_VISITS) {
    const done = hasHoles(elementsOf(array), arrayLength(array))
      ? FALSE
      : replaceRange(result, smiValue(start), 0, array);
    return done === TRUE ? load(result, JSArray.length) : done === FALSE ? UNDEFINED : done;
  }
  const count = countVisits(result, array, depth, MAX_VISITS, 0);
  if (count >= TOO_MANY) return UNDEFINED;
  const shape = shapeOfLeaves(shapeOf(elementsOf(result)), array, depth);
  const elements = prepareElements(result, smiValue(start) + count - 1, shape);
  if (isSentinel(elements)) return elements === MISS ? UNDEFINED : elements;
  setArrayLength(result, copyLeaves(elements, smiValue(start), array, depth));
  return load(result, JSArray.length);
}
