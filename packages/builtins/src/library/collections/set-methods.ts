/** The methods that combine or compare a Set with anything like one. */

import { IterationKind, Type } from "@flatplane/layout";
import { KeyAction } from "../../kernel/collections/set-methods.ts";
import { Call, type GuestValue, hasType, hole, IsObject, kernel } from "../macros.ts";
import { ToIntegerOrInfinity } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { rangeError, typeError } from "../operations/errors.ts";
import { requireCallable } from "../operations/functions.ts";
import {
  GetIteratorFromMethod,
  IteratorClose,
  type IteratorRecord,
  IteratorStepValue,
} from "../operations/iterators.ts";
import { createSet, requireSet, SetIteratorNext, SetPrototype, setHas } from "./set.ts";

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

/** Acts on each key of a Set, which may change meanwhile, by whether `other` has it. Says whether it came to the end. */
function scanOwnKeys(result: unknown, set: unknown, other: SetRecord, ifPresent: number, ifAbsent: number): boolean {
  const iterator = kernel.createCollectionIterator(set, IterationKind.Keys);
  const isBuiltIn = other.has === setHas && hasType(other.set, Type.JSSet);
  for (;;) {
    const key = isBuiltIn
      ? kernel.actOnKeys(result, iterator, other.set, ifPresent, ifAbsent)
      : kernel.stepCollectionIterator(iterator);
    if (key === hole()) return true;
    const action = Call(other.has, other.set, key) ? ifPresent : ifAbsent;
    if (action === KeyAction.Stop) return false;
    kernel.actOnKey(result, key, action);
  }
}

/** The same for the other's keys, by whether `set` has each. */
function scanOtherKeys(
  result: unknown,
  set: unknown,
  keys: IteratorRecord,
  ifPresent: number,
  ifAbsent: number,
): boolean {
  const { iterator, next } = keys;
  const isBuiltIn = next === SetIteratorNext && hasType(iterator, Type.JSSetIterator);
  for (;;) {
    const key = isBuiltIn
      ? kernel.actOnKeys(result, iterator, set, ifPresent, ifAbsent)
      : IteratorStepValue(iterator, next);
    if (key === hole()) return true;
    const action = kernel.collectionHas(set, key) ? ifPresent : ifAbsent;
    if (action === KeyAction.Stop) break;
    kernel.actOnKey(result, key, action);
  }
  IteratorClose(iterator);
  return false;
}

/** https://tc39.es/ecma262/#sec-set.prototype.union */
function union(this: unknown, argument: unknown): unknown {
  const keys = keysOf(GetSetRecord(this, "union", argument));
  const result = copySet(this);
  scanOtherKeys(result, this, keys, KeyAction.Add, KeyAction.Add);
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.intersection */
function intersection(this: unknown, argument: unknown): unknown {
  const other = GetSetRecord(this, "intersection", argument);
  const result = createSet();
  if (kernel.collectionSize(this) <= other.size) scanOwnKeys(result, this, other, KeyAction.Add, KeyAction.Skip);
  else scanOtherKeys(result, this, keysOf(other), KeyAction.Add, KeyAction.Skip);
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.difference */
function difference(this: unknown, argument: unknown): unknown {
  const other = GetSetRecord(this, "difference", argument);
  const result = copySet(this);
  if (kernel.collectionSize(this) <= other.size) scanOwnKeys(result, result, other, KeyAction.Delete, KeyAction.Skip);
  else scanOtherKeys(result, this, keysOf(other), KeyAction.Delete, KeyAction.Delete);
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference */
function symmetricDifference(this: unknown, argument: unknown): unknown {
  const keys = keysOf(GetSetRecord(this, "symmetricDifference", argument));
  const result = copySet(this);
  scanOtherKeys(result, this, keys, KeyAction.Delete, KeyAction.Add);
  return result;
}

/** https://tc39.es/ecma262/#sec-set.prototype.issubsetof */
function isSubsetOf(this: unknown, argument: unknown): boolean {
  const other = GetSetRecord(this, "isSubsetOf", argument);
  return (
    kernel.collectionSize(this) <= other.size && scanOwnKeys(undefined, this, other, KeyAction.Skip, KeyAction.Stop)
  );
}

/** https://tc39.es/ecma262/#sec-set.prototype.issupersetof */
function isSupersetOf(this: unknown, argument: unknown): boolean {
  const other = GetSetRecord(this, "isSupersetOf", argument);
  if (kernel.collectionSize(this) < other.size) return false;
  return scanOtherKeys(undefined, this, keysOf(other), KeyAction.Skip, KeyAction.Stop);
}

/** https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom */
function isDisjointFrom(this: unknown, argument: unknown): boolean {
  const other = GetSetRecord(this, "isDisjointFrom", argument);
  if (kernel.collectionSize(this) <= other.size)
    return scanOwnKeys(undefined, this, other, KeyAction.Stop, KeyAction.Skip);
  return scanOtherKeys(undefined, this, keysOf(other), KeyAction.Stop, KeyAction.Skip);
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
