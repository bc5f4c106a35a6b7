/** The methods that take a callback. Each is a small loop of its own, for the optimizer to inline at its caller. */

import { ArrayPrototype } from "../intrinsics.ts";
import { argumentCount, Call } from "../macros.ts";
import { LengthOfArrayLike, ToObject } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { typeError } from "../operations/errors.ts";
import { requireCallable } from "../operations/functions.ts";
import { flattenInto } from "./copies.ts";
import { findFromEnd, findFromStart } from "./find.ts";
import { ArraySpeciesCreate, defineElement } from "./operations.ts";

/** https://tc39.es/ecma262/#sec-array.prototype.foreach */
function forEach(this: unknown, callback: unknown, thisArg: unknown = undefined): void {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(callback);
  for (let index = 0; index < length; index++) {
    if (index in object) Call(callback, thisArg, object[index], index, object);
  }
}

/** https://tc39.es/ecma262/#sec-array.prototype.map */
function map(this: unknown, mapper: unknown, thisArg: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(mapper);
  const result = ArraySpeciesCreate(object, length);
  for (let index = 0; index < length; index++) {
    if (index in object) defineElement(result, index, Call(mapper, thisArg, object[index], index, object));
  }
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.filter */
function filter(this: unknown, predicate: unknown, thisArg: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(predicate);
  const result = ArraySpeciesCreate(object, 0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (!(index in object)) continue;
    const value = object[index];
    if (Call(predicate, thisArg, value, index, object)) defineElement(result, count++, value);
  }
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.every */
function every(this: unknown, predicate: unknown, thisArg: unknown = undefined): boolean {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(predicate);
  for (let index = 0; index < length; index++) {
    if (index in object && !Call(predicate, thisArg, object[index], index, object)) return false;
  }
  return true;
}

/** https://tc39.es/ecma262/#sec-array.prototype.some */
function some(this: unknown, predicate: unknown, thisArg: unknown = undefined): boolean {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(predicate);
  for (let index = 0; index < length; index++) {
    if (index in object && Call(predicate, thisArg, object[index], index, object)) return true;
  }
  return false;
}

/** https://tc39.es/ecma262/#sec-array.prototype.find */
function find(this: unknown, predicate: unknown, thisArg: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  return findFromStart(object, length, predicate, thisArg, false);
}

/** https://tc39.es/ecma262/#sec-array.prototype.findindex */
function findIndex(this: unknown, predicate: unknown, thisArg: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  return findFromStart(object, length, predicate, thisArg, true);
}

/** https://tc39.es/ecma262/#sec-array.prototype.findlast */
function findLast(this: unknown, predicate: unknown, thisArg: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  return findFromEnd(object, length, predicate, thisArg, false);
}

/** https://tc39.es/ecma262/#sec-array.prototype.findlastindex */
function findLastIndex(this: unknown, predicate: unknown, thisArg: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  return findFromEnd(object, length, predicate, thisArg, true);
}

/** https://tc39.es/ecma262/#sec-array.prototype.reduce */
function reduce(this: unknown, reducer: unknown, initial: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(reducer);
  let started = argumentCount() > 1;
  let result = initial;
  for (let index = 0; index < length; index++) {
    if (!(index in object)) continue;
    result = started ? Call(reducer, undefined, result, object[index], index, object) : object[index];
    started = true;
  }
  if (!started) throw emptyReduction();
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.reduceright */
function reduceRight(this: unknown, reducer: unknown, initial: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(reducer);
  let started = argumentCount() > 1;
  let result = initial;
  for (let index = length - 1; index >= 0; index--) {
    if (!(index in object)) continue;
    result = started ? Call(reducer, undefined, result, object[index], index, object) : object[index];
    started = true;
  }
  if (!started) throw emptyReduction();
  return result;
}

/** https://tc39.es/ecma262/#sec-array.prototype.flatmap */
function flatMap(this: unknown, mapper: unknown, thisArg: unknown = undefined): unknown {
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  requireCallable(mapper);
  const result = ArraySpeciesCreate(object, 0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (index in object) count = flattenInto(result, count, Call(mapper, thisArg, object[index], index, object), 1);
  }
  return result;
}

export function emptyReduction(): unknown {
  return typeError("Reduce of empty array with no initial value");
}

defineMethods(ArrayPrototype, {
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
  flatMap,
});
