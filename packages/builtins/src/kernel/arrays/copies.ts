/** Makes arrays from parts of fast arrays. What the library calls gives undefined or FALSE where it does not apply. */

import { isPlainList, listLength } from "@flatplane/interpreter/kernel";
import { type f64, type i32, saturateToI32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  EMPTY_ELEMENTS,
  FALSE,
  FIRST_RECEIVER_TYPE,
  HOLE,
  JSArray,
  LAST_LIBRARY_EXOTIC_TYPE,
  Library,
  MISS,
  Protectors,
  Realm,
  SCRATCH,
  Shapes,
  Symbols,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  charge,
  currentRealm,
  hasType,
  hasTypeIn,
  holds,
  initializeItem,
  isReceiver,
  isSentinel,
  isSmi,
  lengthOf,
  libraryValue,
  load,
  loadAt,
  loadItem,
  shapeOf,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  allocateRawElements,
  createArrayOfLength,
  createArrayWith,
  elementsShapeFor,
  getProperty,
  isFastArray,
  isFastIterableArray,
  isPlainlyAbsent,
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
  isReadableArray,
  itemAddress,
  MAX_BOXED,
  MAX_BULK_LENGTH,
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
function isPackedUpTo(object: Value, count: f64): boolean {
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

/** How many elements `concat` takes from an argument; -1 when finding out might run guest code. */
function concatenatedCount(item: Value): i32 {
  if (!isReceiver(item)) return 1;
  const isOrdinaryArray =
    shapeOf(item) === load(currentRealm(), Realm.arrayShape) && holds(Protectors.concatSpreadable);
  if (!isOrdinaryArray && !isPlainlyAbsent(item, Symbols.isConcatSpreadable)) return -1;
  if (hasTypeIn(item, FIRST_RECEIVER_TYPE, LAST_LIBRARY_EXOTIC_TYPE)) return -1;
  if (!hasType(item, Type.JSArray)) return 1;
  return isReadableArray(item) && arrayLength(item) <= MAX_BULK_LENGTH ? arrayLength(item) : -1;
}

/** @inline */
function concatenatedShape(shape: Value, item: Value): Value {
  return hasType(item, Type.JSArray)
    ? widerShape(shape, kindOfElements(elementsOf(item)))
    : elementsShapeFor(shape, item);
}

/** Concatenates a receiver with `count` Values at an address. An array, RETRY or MISS. */
function concatenateValues(array: Value, items: i32, count: i32): Value {
  if (!hasType(array, Type.JSArray) || !hasDefaultSpecies(array)) return MISS;
  let total = 0;
  let doubles = 0;
  let shape: Value = Shapes.SmiElements;
  for (let index = -1; index < count; index++) {
    const item = index < 0 ? array : loadAt(items + (index << 2));
    const added = concatenatedCount(item);
    total += added;
    if (added < 0 || total > MAX_BULK_LENGTH) return MISS;
    shape = concatenatedShape(shape, item);
    if (hasType(item, Type.JSArray) && shapeOf(elementsOf(item)) === Shapes.DoubleArray) doubles += added;
  }
  charge(count);
  if (shape === Shapes.FixedArray && doubles > MAX_BOXED) return MISS;
  if (total === 0) return createArrayWith(EMPTY_ELEMENTS, 0);
  const elements = allocateRawElements(shape, total);
  if (isSentinel(elements)) return elements;
  let length = 0;
  for (let index = -1; index < count; index++) {
    const item = index < 0 ? array : loadAt(items + (index << 2));
    if (hasType(item, Type.JSArray)) {
      copyElements(elements, length, elementsOf(item), 0, arrayLength(item));
      length += arrayLength(item);
    } else {
      writeElement(elements, length, item);
      length++;
    }
  }
  return createArrayWith(elements, total);
}

export function arrayConcatEntry(array: Value, first: Value, second: Value, third: Value, count: i32): Value {
  store32(SCRATCH, 0, first);
  store32(SCRATCH, 4, second);
  store32(SCRATCH, 8, third);
  return concatenateValues(array, SCRATCH, count);
}

/** `concat` with a list of arguments. An array, undefined or RETRY. */
export function concatenateList(array: Value, list: Value): Value {
  if (shapeOf(elementsOf(list)) === Shapes.DoubleArray) return UNDEFINED;
  const result = concatenateValues(array, itemAddress(elementsOf(list), 0), arrayLength(list));
  return result === MISS ? UNDEFINED : result;
}

export function arraySpeciesCreateEntry(_receiver: Value, original: Value, length: Value): Value {
  if (!hasType(original, Type.JSArray) || !hasDefaultSpecies(original) || !isSmi(length)) return MISS;
  return createArrayOfLength(smiValue(length));
}

export function isArrayEntry(_receiver: Value, value: Value): Value {
  return hasType(value, Type.JSProxy) ? MISS : booleanValue(hasType(value, Type.JSArray));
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
