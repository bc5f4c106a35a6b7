/** The methods that make a new array from parts of one. */

import { Symbols, Type } from "@flatplane/layout";
import { arrayConcatEntry } from "../../kernel/arrays/concat.ts";
import { arraySliceEntry } from "../../kernel/arrays/copies.ts";
import { ArrayPrototype } from "../intrinsics.ts";
import { argumentCount, fastEntry, type GuestValue, hasType, IsObject, kernel } from "../macros.ts";
import {
  LengthOfArrayLike,
  relativeEnd,
  relativeIndex,
  ToIntegerOrInfinity,
  ToObject,
} from "../operations/conversions.ts";
import { defineMethods, defineReadOnly } from "../operations/define.ts";
import { describe, rangeError } from "../operations/errors.ts";
import { IsArray } from "../operations/internal-methods.ts";
import { ArrayCreate } from "../operations/lists.ts";
import { splicedCount } from "./mutation.ts";
import { ArraySpeciesCreate, absoluteIndex, defineElement, requireSafeLength } from "./operations.ts";

/** Defines on `result`, from `offset` on, the elements that `source` has in a range. */
function copyPresent(result: object, offset: number, source: GuestValue, start: number, end: number): void {
  for (let index = start; index < end; index++) {
    if (index in source) defineElement(result, index - start + offset, source[index]);
  }
}

export function speciesSlice(object: GuestValue, start: number, end: number): unknown {
  const count = end > start ? end - start : 0;
  if (count > 0 && kernel.isPlainArray(object) && kernel.hasDefaultSpecies(object) && end <= object.length) {
    return kernel.sliceElements(object, start, end);
  }
  const result = ArraySpeciesCreate(object, count);
  copyPresent(result, 0, object, start, end);
  result.length = count;
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.slice */
function slice(this: unknown, from: unknown, to: unknown): unknown {
  fastEntry(arraySliceEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  return speciesSlice(object, relativeIndex(from, length), relativeEnd(to, length));
}

/** https://tc39.es/ecma262/#sec-isconcatspreadable */
function IsConcatSpreadable(value: GuestValue): boolean {
  if (!IsObject(value as unknown)) return false;
  const spreadable = value[Symbols.isConcatSpreadable];
  return spreadable === undefined ? IsArray(value) : !!spreadable;
}

/** https://tc39.es/ecma262/#sec-array.prototype.concat */
function concat(this: unknown, ...items: unknown[]): unknown {
  fastEntry(arrayConcatEntry);
  const object = ToObject(this);
  const whole = kernel.concatenateList(object, items);
  if (whole !== undefined) return whole;
  const result = ArraySpeciesCreate(object, 0);
  let count = 0;
  for (let index = -1; index < items.length; index++) {
    const item = index < 0 ? object : items[index];
    const spreads = IsConcatSpreadable(item);
    const length = spreads ? LengthOfArrayLike(item) : 1;
    requireSafeLength(count + length);
    if (spreads) copyPresent(result, count, item, 0, length);
    else defineElement(result, count, item);
    count += length;
  }
  result.length = count;
  return result;
}

/** Adds one value, or its elements while `depth` lasts, and gives the next index. */
export function flattenInto(result: object, start: number, value: unknown, depth: number): number {
  if (depth > 0 && IsObject(value) && (hasType(value, Type.JSArray) || IsArray(value))) {
    const inner = depth - 1;
    return (
      kernel.appendLeaves(result, start, value, inner) ??
      FlattenIntoArray(result, value, LengthOfArrayLike(value), start, inner)
    );
  }
  defineElement(result, start, value);
  return start + 1;
}

/** https://tc39.es/ecma262/#sec-flattenintoarray */
function FlattenIntoArray(result: object, source: GuestValue, length: number, start: number, depth: number): number {
  let count = start;
  for (let index = 0; index < length; index++) {
    if (index in source) count = flattenInto(result, count, source[index], depth);
  }
  return count;
}

/** https://tc39.es/ecma262/#sec-array.prototype.flat */
function flat(this: unknown, depth: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  const levels = depth === undefined ? 1 : ToIntegerOrInfinity(depth);
  const result = ArraySpeciesCreate(object, 0);
  FlattenIntoArray(result, object, length, 0, levels);
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.toreversed */
function toReversed(this: unknown): unknown {
  const object = ToObject(this);
  const packed = kernel.copyPackedArray(object);
  if (packed !== undefined) {
    kernel.reverseElements(packed, 0, packed.length);
    return packed;
  }
  const length = LengthOfArrayLike(object);
  const result = ArrayCreate(length);
  for (let index = 0; index < length; index++) defineElement(result, index, object[length - 1 - index]);
  return result;
}

/** A new array with `items` in place of `removed` elements, which are not read. */
function copyReplacing(object: GuestValue, length: number, start: number, removed: number, items: unknown[]): unknown {
  const packed = kernel.copyPackedArray(object);
  if (packed !== undefined && packed.length === length && kernel.replaceRange(packed, start, removed, items)) {
    return packed;
  }
  const added = items.length;
  requireSafeLength(length - removed + added);
  const result = ArrayCreate(length - removed + added);
  for (let index = 0; index < start; index++) defineElement(result, index, object[index]);
  for (let index = 0; index < added; index++) defineElement(result, start + index, items[index]);
  for (let index = start + removed; index < length; index++)
    defineElement(result, index - removed + added, object[index]);
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.tospliced */
function toSpliced(this: unknown, from: unknown, skipCount: unknown, ...items: unknown[]): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  const start = relativeIndex(from, length);
  return copyReplacing(object, length, start, splicedCount(argumentCount(), skipCount, length - start), items);
}

/** https://tc39.es/ecma262/#sec-array.prototype.with */
function withElement(this: unknown, position: unknown, value: unknown): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  const index = absoluteIndex(position, length);
  if (index < 0 || index >= length) throw rangeError(`Invalid index : ${describe(position)}`);
  return copyReplacing(object, length, index, 1, [value]);
}

defineMethods(ArrayPrototype, { slice, concat, flat, toReversed, toSpliced, with: withElement });
defineReadOnly(concat, "length", 1);
