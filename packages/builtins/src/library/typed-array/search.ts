import { typedAtEntry } from "../../kernel/buffers/typed-arrays.ts";
import { absoluteIndex, lastSearchStart } from "../array/operations.ts";
import { argumentCount, fastEntry, type GuestValue, kernel } from "../macros.ts";
import { relativeIndex } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { lesser, TypedArrayPrototype, ValidateTypedArray, visibleLength } from "./operations.ts";

/** Searches up from `start`, among the first `length` elements that converting the arguments has left. */
function findFrom(view: unknown, target: unknown, start: number, length: number, findsNaN: boolean): number {
  const end = lesser(length, visibleLength(view));
  if (start >= end || !kernel.suitsTypedArray(kernel.typeOf(view), target)) return -1;
  return kernel.findTyped(view, target, start, end, 1, findsNaN);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.at */
function at(this: GuestValue, position: unknown): unknown {
  fastEntry(typedAtEntry);
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.at");
  const index = absoluteIndex(position, length);
  return index < 0 || index >= length ? undefined : this[index];
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.includes */
function includes(this: GuestValue, target: unknown, from: unknown = undefined): boolean {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.includes");
  if (length === 0) return false;
  const start = relativeIndex(from, length);
  if (target === undefined) return start < length && visibleLength(this) < length;
  return findFrom(this, target, start, length, true) >= 0;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.indexof */
function indexOf(this: GuestValue, target: unknown, from: unknown = undefined): number {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.indexOf");
  return length === 0 ? -1 : findFrom(this, target, relativeIndex(from, length), length, false);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.lastindexof */
function lastIndexOf(this: GuestValue, target: unknown, from: unknown = undefined): number {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.lastIndexOf");
  if (length === 0) return -1;
  const start = lesser(argumentCount() > 1 ? lastSearchStart(from, length) : length - 1, visibleLength(this) - 1);
  if (start < 0 || !kernel.suitsTypedArray(kernel.typeOf(this), target)) return -1;
  return kernel.findTyped(this, target, start, -1, -1, false);
}

defineMethods(TypedArrayPrototype, { at, includes, indexOf, lastIndexOf });
