/** Makes arrays from parts of fast arrays. What the library calls gives undefined or FALSE where it does not apply. */

import { isPlainList, listLength } from "@flatplane/interpreter/kernel";
import { type f64, type i32, saturateToI32 } from "@flatplane/kernel-compiler/machine";
import { EMPTY_ELEMENTS, FALSE, JSArray, MISS, Shapes, TRUE, Type, UNDEFINED, type Value } from "@flatplane/layout";
import {
  booleanValue,
  hasType,
  isSentinel,
  isSmi,
  lengthOf,
  load,
  shapeOf,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  allocateRawElements,
  createArrayOfLength,
  createArrayWith,
  elementsShapeFor,
  kindOfElements,
  numberValue,
  writeElement,
} from "@flatplane/objects/kernel";
import { isTypedArray, listOfTyped } from "../buffers/typed-arrays.ts";
import {
  arrayLength,
  canCopy,
  copyElements,
  elementsOf,
  hasDefaultSpecies,
  hasHoles,
  isPlainArray,
  prepareElements,
  relativePosition,
  widerShape,
} from "./elements.ts";
import { resizeRange } from "./ends.ts";

/** A new array of a range of any object's elements, which are no dictionary. May be RETRY. */
export function sliceElements(object: Value, start: i32, end: i32): Value {
  if (end <= start) return createArrayWith(EMPTY_ELEMENTS, 0);
  const elements = allocateRawElements(kindOfElements(elementsOf(object)), end - start);
  if (isSentinel(elements)) return elements;
  copyElements(elements, 0, elementsOf(object), start, end - start);
  return createArrayWith(elements, end - start);
}

export function arraySliceEntry(object: Value, from: Value, to: Value): Value {
  if (!isPlainList(object) || (typeOf(object) === Type.JSArray && !hasDefaultSpecies(object))) return MISS;
  const length: i32 = listLength(object);
  if (length > lengthOf(elementsOf(object))) return MISS;
  const start = relativePosition(from, length, 0);
  const end = relativePosition(to, length, length);
  return start < 0 || end < 0 ? MISS : sliceElements(object, start, end);
}

/** Whether it has its first `count` elements, all as data in a store that is no dictionary. @inline */
export function isPackedUpTo(object: Value, count: f64): boolean {
  const elements = elementsOf(object);
  return (
    shapeOf(elements) !== Shapes.IndexDictionary &&
    count <= lengthOf(elements) &&
    !hasHoles(elements, saturateToI32(count))
  );
}

/** A new array of any object's first `count` elements, if they are all its own data; or undefined. May be RETRY. */
export function listOfElements(object: Value, count: f64): Value {
  if (isTypedArray(object)) return listOfTyped(object, saturateToI32(count));
  return isPackedUpTo(object, count) ? sliceElements(object, 0, saturateToI32(count)) : UNDEFINED;
}

/** A copy of an array that has no hole and no accessor, or undefined. May be RETRY. */
export function copyPackedArray(array: Value): Value {
  return hasType(array, Type.JSArray) ? listOfElements(array, numberValue(load(array, JSArray.length))) : UNDEFINED;
}

/** Puts the elements of a plain list in place of a range of a plain array. TRUE, FALSE or RETRY. */
export function replaceRange(array: Value, start: i32, removed: i32, items: Value): Value {
  const added = listLength(items);
  const shape = kindOfElements(elementsOf(items));
  if (!canCopy(widerShape(shapeOf(elementsOf(array)), shape), elementsOf(items), added)) return FALSE;
  const elements = prepareElements(array, arrayLength(array) - removed + added, shape);
  if (isSentinel(elements)) return elements === MISS ? FALSE : elements;
  resizeRange(array, start, removed, added);
  copyElements(elementsOf(array), start, elementsOf(items), 0, added);
  return TRUE;
}

/** `push` with a list of arguments. The new length, undefined or RETRY. */
export function pushList(array: Value, items: Value): Value {
  const done = isPlainArray(array) ? replaceRange(array, arrayLength(array), 0, items) : FALSE;
  return done === TRUE ? load(array, JSArray.length) : done === FALSE ? UNDEFINED : done;
}

export function arraySpliceEntry(array: Value, from: Value, howMany: Value, item: Value, count: i32): Value {
  if (count === 0 || !isPlainArray(array) || !hasDefaultSpecies(array)) return MISS;
  const length = arrayLength(array);
  const start = relativePosition(from, length, 0);
  if (start < 0 || (count > 1 && !isSmi(howMany))) return MISS;
  const removed = count === 1 ? length - start : Math.min(Math.max(smiValue(howMany), 0), length - start);
  const result = sliceElements(array, start, start + removed);
  if (isSentinel(result)) return MISS;
  if (count < 3) {
    resizeRange(array, start, removed, 0);
    return result;
  }
  if (isSentinel(prepareElements(array, length - removed + 1, elementsShapeFor(Shapes.SmiElements, item)))) return MISS;
  resizeRange(array, start, removed, 1);
  writeElement(elementsOf(array), start, item);
  return result;
}

export function arraySpeciesCreateEntry(_receiver: Value, original: Value, length: Value): Value {
  if (!hasType(original, Type.JSArray) || !hasDefaultSpecies(original) || !isSmi(length)) return MISS;
  return createArrayOfLength(smiValue(length));
}

export function isArrayEntry(_receiver: Value, value: Value): Value {
  return hasType(value, Type.JSProxy) ? MISS : booleanValue(hasType(value, Type.JSArray));
}
