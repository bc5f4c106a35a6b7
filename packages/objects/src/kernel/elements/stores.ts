/** The backing stores of elements, and moving between the fast kinds. */

import { NO_SITE, setShape, store, storeItem, tryAllocate } from "@flatplane/heap/kernel";
import {
  type f64,
  type i32,
  lessUnsigned,
  load32,
  loadF64,
  store32,
  storeF64,
  toF64,
} from "@flatplane/kernel-compiler/machine";
import {
  Alias,
  DOUBLE_HOLE_HIGH,
  DoubleArray,
  Environment,
  FixedArray,
  HeapNumber,
  HOLE,
  JSArray,
  JSObject,
  MISS,
  Protectors,
  ShapeFlag,
  Shapes,
  State,
  Type,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  hasShape,
  hasType,
  holds,
  initializeItem,
  isSentinel,
  isSmi,
  lengthOf,
  load,
  loadItem,
  shapeOf,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import { entryCount } from "../dictionary.ts";
import { isSmiNumber, numberValue, toF64Value } from "../numbers/boxing.ts";
import { hasShapeFlag } from "../shapes/access.ts";
import { allocateFilled, allocateSized, copyWords, fillWords } from "../storage.ts";

export const MAX_FAST_CAPACITY = 1 << 27;

/** SmiElements, FixedArray or DoubleArray. @inline */
export function isFastElements(elements: Value): boolean {
  return shapeOf(elements) <= Shapes.DoubleArray;
}

/** The fast kind that holds what a store does, if it is no dictionary. @inline */
export function kindOfElements(elements: Value): Value {
  return isFastElements(elements) ? shapeOf(elements) : Shapes.FixedArray;
}

/** Whether it is an array with fast elements, and so is extensible, with a writable length that is a small integer. @inline */
export function isFastArray(value: Value): boolean {
  return hasType(value, Type.JSArray) && isFastElements(load(value, JSObject.elements));
}

/** Whether its objects may be exotic, or inherit from one that is or that has indices. @inline */
export function mayHideElements(shape: Value): boolean {
  return hasShapeFlag(shape, ShapeFlag.HiddenElements) || !holds(Protectors.noPrototypeElements);
}

/** Whether an index that the object's backing store lacks is nowhere else either. @inline */
export function holesAreAbsent(object: Value): boolean {
  return !mayHideElements(shapeOf(object));
}

/** @inline */
export function isDoubleHole(elements: Value, index: i32): boolean {
  return load32(elements + (index << 3), DoubleArray.TAIL + 4) === DOUBLE_HOLE_HIGH;
}

/** @inline */
export function loadDoubleElement(elements: Value, index: i32): f64 {
  return loadF64(elements + (index << 3), DoubleArray.TAIL);
}

/** @inline */
export function storeDoubleElement(elements: Value, index: i32, value: f64): void {
  storeF64(elements + (index << 3), DoubleArray.TAIL, Number.isNaN(value) ? Number.NaN : value);
}

/** Of any store but a dictionary, within its capacity. @inline */
export function isHoleAt(elements: Value, index: i32): boolean {
  return shapeOf(elements) === Shapes.DoubleArray ? isDoubleHole(elements, index) : loadItem(elements, index) === HOLE;
}

/** Of any store but a dictionary. */
export function fillHoles(elements: Value, start: i32, end: i32): void {
  charge((end - start) >> 2);
  if (shapeOf(elements) !== Shapes.DoubleArray) fillWords(elements + FixedArray.TAIL + (start << 2), end - start, HOLE);
  else fillWords(elements + DoubleArray.TAIL + (start << 3), (end - start) << 1, DOUBLE_HOLE_HIGH);
}

/** @inline */
export function resolveAlias(item: Value): Value {
  if (!hasShape(item, Shapes.Alias)) return item;
  return loadItem(load(item, Alias.environment), load32(item, Alias.slot), Environment.TAIL);
}

/** Of any store but a dictionary, within its capacity. */
export function loadElement(elements: Value, index: i32): Value {
  if (shapeOf(elements) !== Shapes.DoubleArray) return resolveAlias(loadItem(elements, index));
  return isDoubleHole(elements, index) ? HOLE : toF64Value(loadDoubleElement(elements, index));
}

/** The hole for a hole or past the capacity, and MISS for a store that is neither fast nor frozen. @inline */
export function loadFastElement(elements: Value, index: i32): Value {
  const shape = shapeOf(elements);
  if (shape > Shapes.FrozenElements) return MISS;
  if (!lessUnsigned(index, lengthOf(elements))) return HOLE;
  return shape === Shapes.DoubleArray ? loadElement(elements, index) : loadItem(elements, index);
}

/** The narrowest fast kind that holds what `shape` does, and the value. @inline */
export function elementsShapeFor(shape: Value, value: Value): Value {
  if (isSmi(value) || shape === Shapes.FixedArray || value === HOLE) return shape;
  return shapeOf(value) === Shapes.HeapNumber ? Shapes.DoubleArray : Shapes.FixedArray;
}

/** The store's kind must hold the value, which is not the hole. @inline */
export function writeElement(elements: Value, index: i32, value: Value): void {
  if (shapeOf(elements) === Shapes.DoubleArray) storeDoubleElement(elements, index, numberValue(value));
  else storeItem(elements, index, value);
}

/** @inline */
export function elementsBytes(shape: Value, capacity: i32): i32 {
  return FixedArray.SIZE + (capacity << (shape === Shapes.DoubleArray ? 3 : 2));
}

/** A young store whose items the caller writes; or RETRY. @inline */
export function allocateRawElements(shape: Value, capacity: i32, site: i32 = NO_SITE): Value {
  const elements = allocateSized(shape, elementsBytes(shape, capacity), site);
  if (!isSentinel(elements)) store32(elements, FixedArray.length, capacity);
  return elements;
}

/** A young store of holes, or RETRY. The capacity is at most MAX_FAST_CAPACITY. */
export function allocateElements(shape: Value, capacity: i32): Value {
  const elements = allocateRawElements(shape, capacity);
  if (!isSentinel(elements)) fillHoles(elements, 0, capacity);
  return elements;
}

/** How much of a store that is no dictionary may be in use. @inline */
export function usedLength(object: Value): i32 {
  const capacity = lengthOf(load(object, JSObject.elements));
  if (typeOf(object) !== Type.JSArray || !isSmi(load(object, JSArray.length))) return capacity;
  return Math.min(capacity, smiValue(load(object, JSArray.length)));
}

/** False only if it surely has none. */
export function hasElements(object: Value): boolean {
  const elements = load(object, JSObject.elements);
  return shapeOf(elements) === Shapes.IndexDictionary ? entryCount(elements) !== 0 : usedLength(object) !== 0;
}

export function countElements(object: Value): i32 {
  const elements = load(object, JSObject.elements);
  if (shapeOf(elements) === Shapes.IndexDictionary) return entryCount(elements);
  const length = usedLength(object);
  let count = 0;
  for (let index = 0; index < length; index++) if (!isHoleAt(elements, index)) count++;
  charge(length >> 1);
  return count;
}

/** Keeps fast paths from giving elements to an object that has none. */
export function closeElements(object: Value): void {
  store(object, JSObject.elements, allocateFilled(Shapes.FrozenElements, 0, HOLE));
}

/** As `toF64Value`, for one of a guest's many numbers: RETRY asks for room for all `count`. */
export function tryBoxAmong(value: f64, count: i32): Value {
  if (isSmiNumber(value)) return toF64Value(value);
  const box = tryAllocate(Shapes.HeapNumber, HeapNumber.SIZE);
  if (isSentinel(box)) store32(State.retryBytes, 0, count * HeapNumber.SIZE);
  else storeF64(box, HeapNumber.value, value);
  return box;
}

/** Fills the start of a young store of holes from one of another kind. Gives it, or RETRY. */
function convertItems(to: Value, from: Value, count: i32): Value {
  charge(count);
  for (let index = 0; index < count; index++) {
    if (isHoleAt(from, index)) continue;
    if (shapeOf(to) === Shapes.DoubleArray) storeDoubleElement(to, index, toF64(smiValue(loadItem(from, index))));
    else {
      const value = tryBoxAmong(loadDoubleElement(from, index), count);
      if (isSentinel(value)) return value;
      initializeItem(to, index, value);
    }
  }
  return to;
}

/** Moves fast elements to a new store, at least as wide and large enough. Gives it, or RETRY. */
export function replaceElements(object: Value, shape: Value, capacity: i32): Value {
  const old = load(object, JSObject.elements);
  const used = usedLength(object);
  let elements = allocateRawElements(shape, capacity);
  if (isSentinel(elements)) return elements;
  const isDouble = shape === Shapes.DoubleArray;
  if (isDouble === (shapeOf(old) === Shapes.DoubleArray)) {
    copyWords(elements + FixedArray.TAIL, old + FixedArray.TAIL, isDouble ? used << 1 : used);
    fillHoles(elements, used, capacity);
  } else {
    fillHoles(elements, 0, capacity);
    elements = convertItems(elements, old, used);
    if (isSentinel(elements)) return elements;
  }
  store(object, JSObject.elements, elements);
  return elements;
}

/** Makes fast elements hold what stores of this shape do. Gives the store, or RETRY. */
export function widenElements(object: Value, shape: Value): Value {
  const elements = load(object, JSObject.elements);
  const old = shapeOf(elements);
  if (old === shape || old === Shapes.FixedArray || shape === Shapes.SmiElements) return elements;
  // An empty store may be shared.
  if (old === Shapes.DoubleArray || shape === Shapes.DoubleArray || lengthOf(elements) === 0) {
    return replaceElements(object, shape, lengthOf(elements));
  }
  setShape(elements, shape);
  return elements;
}

/** Room to grow into, for a store that needs this much. @inline */
export function grownCapacity(needed: i32): i32 {
  return Math.min(MAX_FAST_CAPACITY, needed + (needed >> 1) + 4);
}

/** Gives fast elements at least this capacity, which is at most MAX_FAST_CAPACITY. Gives the store, or RETRY. @inline */
export function reserveElements(object: Value, capacity: i32): Value {
  const elements = load(object, JSObject.elements);
  return capacity <= lengthOf(elements)
    ? elements
    : replaceElements(object, shapeOf(elements), grownCapacity(capacity));
}

/** Stores into fast elements, widening and growing them as needed, but leaves `length`. Gives the value, or RETRY. */
export function storeFastElement(object: Value, index: i32, value: Value): Value {
  let elements = load(object, JSObject.elements);
  const shape = elementsShapeFor(shapeOf(elements), value);
  if (index >= lengthOf(elements)) elements = replaceElements(object, shape, grownCapacity(index + 1));
  else if (shape !== shapeOf(elements)) elements = widenElements(object, shape);
  if (isSentinel(elements)) return elements;
  writeElement(elements, index, value);
  return value;
}
