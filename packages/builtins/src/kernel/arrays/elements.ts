/** What the bulk operations on fast arrays share. */

import { pageFlagsOf, recordWrites, storeItem } from "@flatplane/heap/kernel";
import {
  copy16,
  copyBytes,
  countTrailingZeros,
  type i32,
  load32,
  matchWords,
  store32,
  storeF64,
  toF64,
} from "@flatplane/kernel-compiler/machine";
import {
  DOUBLE_HOLE_HIGH,
  FixedArray,
  HOLE,
  JSArray,
  MISS,
  Names,
  PageFlag,
  Protectors,
  Realm,
  Shape,
  Shapes,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  currentRealm,
  hasType,
  holds,
  initialize,
  isSentinel,
  isSmi,
  lengthOf,
  load,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  holesAreAbsent,
  isDoubleHole,
  isFastArray,
  isFastElements,
  loadElement,
  loadFastElement,
  ownAttributes,
  reserveElements,
  widenElements,
} from "@flatplane/objects/kernel";

/** Longer results are left to the general paths. */
export const MAX_BULK_LENGTH = 2 ** 26;
/** How many numbers one kernel call may box. */
export const MAX_BOXED = 1024;

/** Of a fast array. @inline */
export function arrayLength(array: Value): i32 {
  return smiValue(load(array, JSArray.length));
}

/** @inline */
export function setArrayLength(array: Value, length: i32): void {
  initialize(array, JSArray.length, smi(length));
}

/** @inline */
export function elementsOf(array: Value): Value {
  return load(array, JSArray.elements);
}

/** The shift from an index to bytes. @inline */
export function itemShift(elements: Value): i32 {
  return shapeOf(elements) === Shapes.DoubleArray ? 3 : 2;
}

/** @inline */
export function itemAddress(elements: Value, index: i32): i32 {
  return elements + FixedArray.TAIL + (index << itemShift(elements));
}

/** A fast array in which a hole is an absent property, so that no method can run guest code on it. @inline */
export function isPlainArray(value: Value): boolean {
  return isFastArray(value) && holesAreAbsent(value);
}

/** As `isPlainArray`, for a method that only reads, so it may be frozen. @inline */
export function isReadableArray(value: Value): boolean {
  return (
    hasType(value, Type.JSArray) && (isFastElements(elementsOf(value)) || isFrozenArray(value)) && holesAreAbsent(value)
  );
}

/** Whether an array has frozen elements that reach to its length. */
function isFrozenArray(array: Value): boolean {
  const length = load(array, JSArray.length);
  return (
    shapeOf(elementsOf(array)) === Shapes.FrozenElements &&
    isSmi(length) &&
    smiValue(length) <= lengthOf(elementsOf(array))
  );
}

/** Whether ArraySpeciesCreate would make an ordinary array of this realm for this array. */
export function hasDefaultSpecies(array: Value): boolean {
  if (!holds(Protectors.arraySpecies)) return false;
  if (shapeOf(array) === load(currentRealm(), Realm.arrayShape)) return true;
  const inherits = load(shapeOf(array), Shape.prototype) === load(currentRealm(), Realm.arrayPrototype);
  return inherits && ownAttributes(array, Names.constructor) < 0;
}

/** The narrowest kind of elements that holds both kinds. @inline */
export function widerShape(first: Value, second: Value): Value {
  if (first === second || second === Shapes.SmiElements) return first;
  return first === Shapes.SmiElements ? second : Shapes.FixedArray;
}

/** Gives a fast array room for `capacity` elements, some of the kind `shape`. Its elements, RETRY or MISS. @inline */
export function prepareElements(array: Value, capacity: i32, shape: Value): Value {
  const elements = elementsOf(array);
  const fits = capacity <= lengthOf(elements) && widerShape(shapeOf(elements), shape) === shapeOf(elements);
  return fits ? elements : reshapeElements(array, capacity, shape);
}

function reshapeElements(array: Value, capacity: i32, shape: Value): Value {
  if (capacity > MAX_BULK_LENGTH) return MISS;
  const wider = widerShape(shapeOf(elementsOf(array)), shape);
  if (wider !== shapeOf(elementsOf(array))) {
    const widened = widenElements(array, wider);
    if (isSentinel(widened)) return widened;
  }
  if (capacity <= lengthOf(elementsOf(array))) return elementsOf(array);
  const reserved = reserveElements(array, capacity);
  return isSentinel(reserved) ? reserved : elementsOf(array);
}

/** Reads a hole as undefined. @inline */
export function elementOrUndefined(elements: Value, index: i32): Value {
  const value = loadFastElement(elements, index);
  return value === HOLE ? UNDEFINED : value;
}

export function hasHoles(elements: Value, length: i32): boolean {
  if (shapeOf(elements) !== Shapes.DoubleArray) return findWord(elements, 0, length, HOLE) >= 0;
  charge(length >> 2);
  for (let index = 0; index < length; index++) if (isDoubleHole(elements, index)) return true;
  return false;
}

/** Its first index in a range of tagged elements, or -1. */
export function findWord(elements: Value, start: i32, end: i32, word: Value): i32 {
  let index = start;
  for (; index < end; index += 4) {
    const matches = matchWords(elements + FixedArray.TAIL + (index << 2), word);
    if (matches === 0) continue;
    index += countTrailingZeros(matches);
    break;
  }
  charge((index - start) >> 2);
  return index < end ? index : -1;
}

/** @inline */
export function clearElement(elements: Value, index: i32): void {
  if (shapeOf(elements) === Shapes.DoubleArray) store32(itemAddress(elements, index), 4, DOUBLE_HOLE_HIGH);
  else store32(itemAddress(elements, index), 0, HOLE);
}

/** The barrier for a range that was written in bulk. @inline */
export function recordRange(elements: Value, start: i32, end: i32): void {
  if (shapeOf(elements) === Shapes.FixedArray && (pageFlagsOf(elements) & PageFlag.From) !== 0) {
    recordWrites(elements, itemAddress(elements, start), itemAddress(elements, end));
  }
}

/** As copyBytes for a multiple of four, without its cost on short ranges. */
function moveWords(to: i32, from: i32, bytes: i32): void {
  if (bytes > 160) {
    copyBytes(to, from, bytes);
    charge(bytes >> 4);
  } else if (to <= from) {
    let at = 0;
    for (; at + 16 <= bytes; at += 16) copy16(to + at, from + at);
    for (; at < bytes; at += 4) store32(to + at, 0, load32(from + at));
  } else {
    let at = bytes;
    for (; at >= 16; at -= 16) copy16(to + at - 16, from + at - 16);
    for (; at > 0; at -= 4) store32(to + at - 4, 0, load32(from + at - 4));
  }
}

/** Whether `copyElements` may put this many of `from` in elements of the kind `shape`. @inline */
export function canCopy(shape: Value, from: Value, count: i32): boolean {
  return count <= MAX_BOXED || shapeOf(from) !== Shapes.DoubleArray || shape === Shapes.DoubleArray;
}

/** `to` is of a kind at least as wide as `from`, and may be the same elements. Holes stay holes. */
export function copyElements(to: Value, toIndex: i32, from: Value, fromIndex: i32, count: i32): void {
  if (itemShift(to) === itemShift(from) && shapeOf(from) !== Shapes.AliasedElements) {
    moveWords(itemAddress(to, toIndex), itemAddress(from, fromIndex), count << itemShift(to));
    if (shapeOf(from) !== Shapes.SmiElements) recordRange(to, toIndex, toIndex + count);
    return;
  }
  charge(count >> 1);
  for (let offset = 0; offset < count; offset++) {
    const value = loadElement(from, fromIndex + offset);
    if (shapeOf(to) !== Shapes.DoubleArray) storeItem(to, toIndex + offset, value);
    else if (isSmi(value)) storeF64(itemAddress(to, toIndex + offset), 0, toF64(smiValue(value)));
    else clearElement(to, toIndex + offset);
  }
}

/** A position argument from 0 to `length`, counted from the end if negative; -1 when it needs converting. @inline */
export function relativePosition(argument: Value, length: i32, absent: i32): i32 {
  if (argument === UNDEFINED) return absent;
  if (!isSmi(argument)) return -1;
  return argument < 0 ? Math.max(length + smiValue(argument), 0) : Math.min(smiValue(argument), length);
}
