/** The methods that change an array in place. */

import { arraySpliceEntry } from "../../kernel/arrays/copies.ts";
import { arrayPopEntry, arrayPushEntry, arrayShiftEntry, arrayUnshiftEntry } from "../../kernel/arrays/ends.ts";
import { arrayFillEntry, arrayReverseEntry } from "../../kernel/arrays/reorder.ts";
import { ArrayPrototype } from "../intrinsics.ts";
import { argumentCount, fastEntry, type GuestValue, kernel } from "../macros.ts";
import { clampedIndex, LengthOfArrayLike, relativeEnd, relativeIndex, ToObject } from "../operations/conversions.ts";
import { defineMethods, defineReadOnly } from "../operations/define.ts";
import { speciesSlice } from "./copies.ts";
import { moveElement, requireSafeLength } from "./operations.ts";

/** Puts `items` in place of `removed` elements, and sets the length: the common end of four methods. */
function replaceElements(object: GuestValue, length: number, start: number, removed: number, items: unknown[]): number {
  const added = items.length;
  const newLength = length - removed + added;
  requireSafeLength(newLength);
  if (kernel.isPlainArray(object) && object.length === length && kernel.replaceRange(object, start, removed, items)) {
    return newLength;
  }
  if (added < removed) {
    for (let index = start; index < length - removed; index++) moveElement(object, index + removed, index + added);
    for (let index = length - 1; index >= newLength; index--) delete object[index];
  } else if (added > removed) {
    for (let index = length - removed - 1; index >= start; index--) moveElement(object, index + removed, index + added);
  }
  for (let index = 0; index < added; index++) object[start + index] = items[index];
  object.length = newLength;
  return newLength;
}

/** https://tc39.es/ecma262/#sec-array.prototype.push */
function push(this: unknown, ...items: unknown[]): number {
  fastEntry(arrayPushEntry);
  const newLength = kernel.pushList(this, items);
  if (newLength !== undefined) return newLength;
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  return replaceElements(object, length, length, 0, items);
}

/** https://tc39.es/ecma262/#sec-array.prototype.unshift */
function unshift(this: unknown, ...items: unknown[]): number {
  fastEntry(arrayUnshiftEntry);
  const object = ToObject(this);
  return replaceElements(object, LengthOfArrayLike(object), 0, 0, items);
}

function removeOne(object: GuestValue, length: number, index: number): unknown {
  if (length === 0) {
    object.length = 0;
    return undefined;
  }
  const value = object[index];
  replaceElements(object, length, index, 1, []);
  return value;
}

/** https://tc39.es/ecma262/#sec-array.prototype.pop */
function pop(this: unknown): unknown {
  fastEntry(arrayPopEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  return removeOne(object, length, length - 1);
}

/** https://tc39.es/ecma262/#sec-array.prototype.shift */
function shift(this: unknown): unknown {
  fastEntry(arrayShiftEntry);
  const object = ToObject(this);
  return removeOne(object, LengthOfArrayLike(object), 0);
}

/** How many elements `splice` or `toSpliced` removes, when it has `count` arguments. */
export function splicedCount(count: number, asked: unknown, available: number): number {
  if (count < 2) return count === 0 ? 0 : available;
  return clampedIndex(asked, available);
}

/** https://tc39.es/ecma262/#sec-array.prototype.splice */
function splice(this: unknown, from: unknown, deleteCount: unknown, ...items: unknown[]): unknown {
  fastEntry(arraySpliceEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  const start = relativeIndex(from, length);
  const removed = splicedCount(argumentCount(), deleteCount, length - start);
  requireSafeLength(length - removed + items.length);
  const result = speciesSlice(object, start, start + removed);
  replaceElements(object, length, start, removed, items);
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.fill */
function fill(this: unknown, value: unknown, from: unknown = undefined, to: unknown = undefined): unknown {
  fastEntry(arrayFillEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  const start = relativeIndex(from, length);
  const end = relativeEnd(to, length);
  for (let index = start; index < end; index++) object[index] = value;
  return object;
}

/** https://tc39.es/ecma262/#sec-array.prototype.copywithin */
function copyWithin(this: unknown, target: unknown, from: unknown, to: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  const destination = relativeIndex(target, length);
  const start = relativeIndex(from, length);
  const wanted = relativeEnd(to, length) - start;
  const count = wanted < length - destination ? wanted : length - destination;
  if (count > 0 && kernel.isPlainArray(object) && object.length === length) {
    kernel.copyRange(object, destination, object, start, count);
  } else if (start < destination && destination < start + count) {
    for (let offset = count - 1; offset >= 0; offset--) moveElement(object, start + offset, destination + offset);
  } else {
    for (let offset = 0; offset < count; offset++) moveElement(object, start + offset, destination + offset);
  }
  return object;
}

/** https://tc39.es/ecma262/#sec-array.prototype.reverse */
function reverse(this: unknown): unknown {
  fastEntry(arrayReverseEntry);
  const object = ToObject(this);
  for (let lower = 0, upper = LengthOfArrayLike(object) - 1; lower < upper; lower++, upper--) {
    const hasLower = lower in object;
    const lowerValue = hasLower ? object[lower] : undefined;
    const hasUpper = upper in object;
    if (hasUpper) object[lower] = object[upper];
    else if (hasLower) delete object[lower];
    if (hasLower) object[upper] = lowerValue;
    else if (hasUpper) delete object[upper];
  }
  return object;
}

defineMethods(ArrayPrototype, { push, pop, shift, unshift, splice, fill, copyWithin, reverse });
defineReadOnly(push, "length", 1);
defineReadOnly(unshift, "length", 1);
