/** The methods that combine or compare a Set with anything like one. */

import { IterationKind } from "@flatplane/layout";
import { Call, type GuestValue, hole, IsObject, kernel } from "../macros.ts";
import { ToIntegerOrInfinity } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { rangeError, typeError } from "../operations/errors.ts";
import { requireCallable } from "../operations/functions.ts";
import { findInRecord, GetIteratorFromMethod, type IteratorRecord, iterateRecord } from "../operations/iterators.ts";
import { createSet, requireSet, SetPrototype } from "./set.ts";

interface SetRecord {
  readonly set: object;
  readonly size: number;
  readonly has: unknown;
  readonly keys: unknown;
}

/** Checks the receiver too. https://tc39.es/ecma262/#sec-getsetrecord */
function GetSetRecord(receiver: unknown, method: string, set: GuestValue): SetRecord {
  requireSet(receiver, method);
  if (!IsObject(set as unknown)) throw typeError(`The argument of Set.prototype.${method} must be an object`);
  const given = +set.size;
  if (kernel.isNaNValue(given)) throw typeError("The .size property must not be NaN");
  const size = ToIntegerOrInfinity(given);
  if (size < 0) throw rangeError(`'${size}' is an invalid size`);
  const has = set.has;
  requireCallable(has);
  const keys = set.keys;
  requireCallable(keys);
  return { set, size, has, keys };
}

function copySet(set: unknown): GuestValue {
  return kernel.copyCollection(createSet(), set);
}

function keysOf(other: SetRecord): IteratorRecord {
  return GetIteratorFromMethod(other.set, other.keys);
}

/** Whether `test` holds of some key, in a Set that may change meanwhile. */
function someOwnKey(set: unknown, test: (key: unknown) => unknown): boolean {
  const iterator = kernel.createCollectionIterator(set, IterationKind.Keys);
  for (;;) {
    const key = kernel.stepCollectionIterator(iterator);
    if (key === hole()) return false;
    if (test(key)) return true;
  }
}

/** https://tc39.es/ecma262/#sec-set.prototype.union */
function union(this: unknown, argument: unknown): unknown {
  const keys = keysOf(GetSetRecord(this, "union", argument));
  const result = copySet(this);
  iterateRecord(keys, (key) => kernel.setAdd(result, key));
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.intersection */
function intersection(this: unknown, argument: unknown): unknown {
  const other = GetSetRecord(this, "intersection", argument);
  const result = createSet();
  if (kernel.collectionSize(this) <= other.size) {
    someOwnKey(this, (key) => {
      if (Call(other.has, other.set, key)) kernel.setAdd(result, key);
    });
  } else {
    iterateRecord(keysOf(other), (key) => {
      if (kernel.collectionHas(this, key)) kernel.setAdd(result, key);
    });
  }
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.difference */
function difference(this: unknown, argument: unknown): unknown {
  const other = GetSetRecord(this, "difference", argument);
  const result = copySet(this);
  if (kernel.collectionSize(this) <= other.size) {
    someOwnKey(result, (key) => {
      if (Call(other.has, other.set, key)) kernel.collectionDelete(result, key);
    });
  } else {
    iterateRecord(keysOf(other), (key) => kernel.collectionDelete(result, key));
  }
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference */
function symmetricDifference(this: unknown, argument: unknown): unknown {
  const keys = keysOf(GetSetRecord(this, "symmetricDifference", argument));
  const result = copySet(this);
  iterateRecord(keys, (key) => {
    if (kernel.collectionHas(this, key)) kernel.collectionDelete(result, key);
    else kernel.setAdd(result, key);
  });
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.issubsetof */
function isSubsetOf(this: unknown, argument: unknown): boolean {
  const other = GetSetRecord(this, "isSubsetOf", argument);
  return kernel.collectionSize(this) <= other.size && !someOwnKey(this, (key) => !Call(other.has, other.set, key));
}

/** https://tc39.es/ecma262/#sec-set.prototype.issupersetof */
function isSupersetOf(this: unknown, argument: unknown): boolean {
  const other = GetSetRecord(this, "isSupersetOf", argument);
  if (kernel.collectionSize(this) < other.size) return false;
  return findInRecord(keysOf(other), (key) => !kernel.collectionHas(this, key)) === hole();
}

/** https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom */
function isDisjointFrom(this: unknown, argument: unknown): boolean {
  const other = GetSetRecord(this, "isDisjointFrom", argument);
  if (kernel.collectionSize(this) <= other.size) return !someOwnKey(this, (key) => Call(other.has, other.set, key));
  return findInRecord(keysOf(other), (key) => kernel.collectionHas(this, key)) === hole();
}

defineMethods(SetPrototype, {
  union,
  intersection,
  difference,
  symmetricDifference,
  isSubsetOf,
  isSupersetOf,
  isDisjointFrom,
});
