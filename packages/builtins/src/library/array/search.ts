import {
  arrayAtEntry,
  arrayIncludesEntry,
  arrayIndexOfEntry,
  arrayLastIndexOfEntry,
} from "../../kernel/arrays/search.ts";
import { ArrayPrototype } from "../intrinsics.ts";
import { argumentCount, fastEntry, kernel } from "../macros.ts";
import { LengthOfArrayLike, relativeIndex, ToObject } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { absoluteIndex, lastSearchStart } from "./operations.ts";

/** https://tc39.es/ecma262/#sec-array.prototype.at */
function at(this: unknown, position: unknown): unknown {
  fastEntry(arrayAtEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  const index = absoluteIndex(position, length);
  return index < 0 || index >= length ? undefined : object[index];
}

/** https://tc39.es/ecma262/#sec-array.prototype.indexof */
function indexOf(this: unknown, target: unknown, from: unknown = undefined): number {
  fastEntry(arrayIndexOfEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  if (length === 0) return -1;
  for (let index = relativeIndex(from, length); index < length; index++) {
    if (index in object && object[index] === target) return index;
  }
  return -1;
}

/** https://tc39.es/ecma262/#sec-array.prototype.lastindexof */
function lastIndexOf(this: unknown, target: unknown, from: unknown = undefined): number {
  fastEntry(arrayLastIndexOfEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  if (length === 0) return -1;
  for (let index = argumentCount() > 1 ? lastSearchStart(from, length) : length - 1; index >= 0; index--) {
    if (index in object && object[index] === target) return index;
  }
  return -1;
}

/** https://tc39.es/ecma262/#sec-array.prototype.includes */
function includes(this: unknown, target: unknown, from: unknown = undefined): boolean {
  fastEntry(arrayIncludesEntry);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  if (length === 0) return false;
  for (let index = relativeIndex(from, length); index < length; index++) {
    if (kernel.sameValueZero(object[index], target)) return true;
  }
  return false;
}

defineMethods(ArrayPrototype, { at, indexOf, lastIndexOf, includes });
