/** Making arrays, and changing their length. */

import { allocateAt, NO_SITE, shrinkObject, store } from "@flatplane/heap/kernel";
import { type f64, type i32, lessUnsigned, store32, wrapToI32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  EMPTY_ARRAY,
  EMPTY_ELEMENTS,
  ENTRY_WORDS,
  FixedArray,
  HOLE,
  JSArray,
  JSObject,
  Protectors,
  Realm,
  Shapes,
  TRUE,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  charge,
  currentRealm,
  hasShape,
  holds,
  initialize,
  isSentinel,
  lengthOf,
  load,
  loadAt,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  compacted,
  endOfEntries,
  entryAttributes,
  entryCount,
  entryKey,
  findIndex,
  firstEntry,
  removeEntry,
} from "../dictionary.ts";
import { indexOfKey } from "../keys.ts";
import { numberValue, toU32Value } from "../numbers/boxing.ts";
import { copyWords } from "../storage.ts";
import { addElement, makeIndexDictionary } from "./changes.ts";
import {
  allocateElements,
  allocateRawElements,
  elementsBytes,
  elementsShapeFor,
  fillHoles,
  isFastElements,
  replaceElements,
  reserveElements,
  storeDoubleElement,
  writeElement,
} from "./stores.ts";

/** A longer array of holes starts as a dictionary. */
const MAX_PREALLOCATED = 1 << 25;
/** A store is not worth shrinking by less. */
const MIN_RELEASED = 32;

/** The store becomes the array's own. Past `length` it must hold holes. @inline */
export function createArrayWith(elements: Value, length: i32, site: i32 = NO_SITE): Value {
  const array = allocateAt(site, load(currentRealm(), Realm.arrayShape), JSArray.SIZE);
  initialize(array, JSArray.properties, EMPTY_ARRAY);
  initialize(array, JSArray.elements, elements);
  initialize(array, JSArray.length, smi(length));
  return array;
}

/** An empty array. May be RETRY. */
export function createArray(capacity: i32 = 0): Value {
  if (capacity === 0) return createArrayWith(EMPTY_ELEMENTS, 0);
  const elements = allocateElements(Shapes.SmiElements, Math.min(capacity, MAX_PREALLOCATED));
  return isSentinel(elements) ? elements : createArrayWith(elements, 0);
}

/** An array of holes. The length must be valid. May be RETRY. */
export function createArrayOfLength(length: f64): Value {
  const array = createArrayWith(EMPTY_ELEMENTS, 0);
  const result = setLength(array, length);
  return isSentinel(result) ? result : array;
}

/** The narrowest fast kind that holds what `shape` does, and the Values at an address. @inline */
export function elementsShapeOfValues(shape: Value, values: i32, count: i32): Value {
  let widest = shape;
  for (let index = 0; index < count && widest !== Shapes.FixedArray; index++) {
    widest = elementsShapeFor(widest, loadAt(values + (index << 2)));
  }
  return widest;
}

/** An array of the Values at an address, in a store whose shape holds them. May be RETRY. */
export function createArrayOfKind(shape: Value, values: i32, count: i32, site: i32 = NO_SITE): Value {
  if (count === 0) return createArrayWith(EMPTY_ELEMENTS, 0, site);
  const elements = allocateRawElements(shape, count, site);
  if (isSentinel(elements)) return elements;
  if (shape === Shapes.DoubleArray) {
    charge(count);
    for (let index = 0; index < count; index++) {
      const value = loadAt(values + (index << 2));
      if (value === HOLE) fillHoles(elements, index, index + 1);
      else storeDoubleElement(elements, index, numberValue(value));
    }
  } else copyWords(elements + FixedArray.TAIL, values, count);
  return createArrayWith(elements, count, site);
}

/** An array of the Values at an address. May be RETRY. */
export function createArrayFrom(values: i32, count: i32): Value {
  return createArrayOfKind(elementsShapeOfValues(Shapes.SmiElements, values, count), values, count);
}

/** Whether nobody could tell iterating it from reading it by index, with holes as undefined. @inline */
export function isFastIterableArray(value: Value): boolean {
  return (
    hasShape(value, load(currentRealm(), Realm.arrayShape)) &&
    isFastElements(load(value, JSObject.elements)) &&
    holds(Protectors.arrayIterator) &&
    holds(Protectors.noPrototypeElements)
  );
}

/** Adds an element at the end, whatever the prototypes say. Gives the value, or RETRY. */
export function append(array: Value, value: Value): Value {
  const elements = load(array, JSObject.elements);
  const length = load(array, JSArray.length);
  const shape = shapeOf(elements);
  if (isFastElements(elements) && smiValue(length) < lengthOf(elements) && elementsShapeFor(shape, value) === shape) {
    writeElement(elements, smiValue(length), value);
    initialize(array, JSArray.length, smi(smiValue(length) + 1));
    return value;
  }
  return addElement(array, length, value, Attribute.Default);
}

function truncateFast(array: Value, length: i32): void {
  const elements = load(array, JSObject.elements);
  const capacity = lengthOf(elements);
  const end = smiValue(load(array, JSArray.length));
  if (length > (capacity - MIN_RELEASED) >> 2) fillHoles(elements, length, end);
  else if (length === 0) initialize(array, JSObject.elements, EMPTY_ELEMENTS);
  else {
    const kept = 2 * length;
    fillHoles(elements, length, Math.min(end, kept));
    shrinkObject(elements, elementsBytes(shapeOf(elements), capacity), elementsBytes(shapeOf(elements), kept));
    store32(elements, FixedArray.length, kept);
  }
}

/** @inline */
function isDeletable(dictionary: Value, entry: i32): boolean {
  return (entryAttributes(dictionary, entry) & Attribute.Configurable) !== 0;
}

/** Lengths are unsigned. Gives the one reached, which an element that cannot be deleted holds up. */
function truncateDictionary(dictionary: Value, oldLength: i32, length: i32): i32 {
  if (lessUnsigned((oldLength - length) | 0, entryCount(dictionary))) {
    charge((oldLength - length) | 0);
    for (let end = oldLength; end !== length; end = (end - 1) | 0) {
      const entry = findIndex(dictionary, (end - 1) | 0);
      if (entry === 0) continue;
      if (!isDeletable(dictionary, entry)) return end;
      removeEntry(dictionary, entry);
    }
    return length;
  }
  let reached = length;
  const end = endOfEntries(dictionary);
  charge(end);
  for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
    const key = entryKey(dictionary, entry);
    if (key === HOLE || isDeletable(dictionary, entry) || lessUnsigned(indexOfKey(key), reached)) continue;
    reached = (indexOfKey(key) + 1) | 0;
  }
  for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
    const key = entryKey(dictionary, entry);
    if (key !== HOLE && !lessUnsigned(indexOfKey(key), reached)) removeEntry(dictionary, entry);
  }
  return reached;
}

/** The length must be valid. Gives false if an element could not be deleted, or else true or RETRY. */
export function setLength(array: Value, newLength: f64): Value {
  const length = wrapToI32(newLength);
  const oldLength = indexOfKey(load(array, JSArray.length));
  if (length === oldLength) return TRUE;
  const elements = load(array, JSObject.elements);
  if (isFastElements(elements) && newLength <= Math.max(MAX_PREALLOCATED, lengthOf(elements))) {
    let result = elements;
    if (length < oldLength) truncateFast(array, length);
    else if (lengthOf(elements) === 0) result = replaceElements(array, shapeOf(elements), length);
    else result = reserveElements(array, length);
    if (isSentinel(result)) return result;
    initialize(array, JSArray.length, smi(length));
    return TRUE;
  }
  const dictionary = makeIndexDictionary(array);
  if (isSentinel(dictionary)) return dictionary;
  const reached = lessUnsigned(length, oldLength) ? truncateDictionary(dictionary, oldLength, length) : length;
  store(array, JSObject.elements, compacted(dictionary));
  store(array, JSArray.length, toU32Value(reached));
  return booleanValue(reached === length);
}
