/** The methods that take a callback. Unlike Array's, they skip no index. */

import { emptyReduction } from "../array/callbacks.ts";
import { findFromEnd, findFromStart } from "../array/find.ts";
import { argumentCount, Call, type GuestValue } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { requireCallable } from "../operations/functions.ts";
import { append } from "../operations/lists.ts";
import { setFromArrayLike, TypedArrayPrototype, TypedArraySpeciesCreate, ValidateTypedArray } from "./operations.ts";

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.foreach */
function forEach(this: GuestValue, callback: unknown, thisArg: unknown = undefined): void {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.forEach");
  requireCallable(callback);
  for (let index = 0; index < length; index++) Call(callback, thisArg, this[index], index, this);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.map */
function map(this: GuestValue, mapper: unknown, thisArg: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.map");
  requireCallable(mapper);
  const result = TypedArraySpeciesCreate(this, length);
  for (let index = 0; index < length; index++) result[index] = Call(mapper, thisArg, this[index], index, this);
  return result;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.filter */
function filter(this: GuestValue, predicate: unknown, thisArg: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.filter");
  requireCallable(predicate);
  const kept: unknown[] = [];
  for (let index = 0; index < length; index++) {
    const value = this[index];
    if (Call(predicate, thisArg, value, index, this)) append(kept, value);
  }
  const result = TypedArraySpeciesCreate(this, kept.length);
  setFromArrayLike(result, 0, kept, kept.length);
  return result;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.every */
function every(this: GuestValue, predicate: unknown, thisArg: unknown = undefined): boolean {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.every");
  requireCallable(predicate);
  for (let index = 0; index < length; index++) if (!Call(predicate, thisArg, this[index], index, this)) return false;
  return true;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.some */
function some(this: GuestValue, predicate: unknown, thisArg: unknown = undefined): boolean {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.some");
  requireCallable(predicate);
  for (let index = 0; index < length; index++) if (Call(predicate, thisArg, this[index], index, this)) return true;
  return false;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.find */
function find(this: GuestValue, predicate: unknown, thisArg: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.find");
  return findFromStart(this, length, predicate, thisArg, false);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.findindex */
function findIndex(this: GuestValue, predicate: unknown, thisArg: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.findIndex");
  return findFromStart(this, length, predicate, thisArg, true);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlast */
function findLast(this: GuestValue, predicate: unknown, thisArg: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.findLast");
  return findFromEnd(this, length, predicate, thisArg, false);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.findlastindex */
function findLastIndex(this: GuestValue, predicate: unknown, thisArg: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.findLastIndex");
  return findFromEnd(this, length, predicate, thisArg, true);
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduce */
function reduce(this: GuestValue, reducer: unknown, initial: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.reduce");
  requireCallable(reducer);
  let index = argumentCount() > 1 ? 0 : 1;
  if (index > length) throw emptyReduction();
  let result = index === 0 ? initial : this[0];
  for (; index < length; index++) result = Call(reducer, undefined, result, this[index], index, this);
  return result;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduceright */
function reduceRight(this: GuestValue, reducer: unknown, initial: unknown = undefined): unknown {
  const length = ValidateTypedArray(this, "%TypedArray%.prototype.reduceRight");
  requireCallable(reducer);
  const hasInitial = argumentCount() > 1;
  if (!hasInitial && length === 0) throw emptyReduction();
  let index = length - 1;
  let result = hasInitial ? initial : this[index--];
  for (; index >= 0; index--) result = Call(reducer, undefined, result, this[index], index, this);
  return result;
}

defineMethods(TypedArrayPrototype, {
  forEach,
  map,
  filter,
  every,
  some,
  find,
  findIndex,
  findLast,
  findLastIndex,
  reduce,
  reduceRight,
});
