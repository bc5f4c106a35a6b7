/** https://tc39.es/ecma262/#sec-operations-on-iterator-objects */

import { Symbols, Type } from "@flatplane/layout";
import { iteratorStepEntry, stepAppendingEntry } from "../../kernel/iterators.ts";
import { arrayIteratorAt } from "../array/iterator.ts";
import { GeneratorNext, stepGenerator } from "../generator/generator.ts";
import { IteratorHelperNext, stepHelper, stepperOf } from "../iterator/helper.ts";
import { Call, fastEntry, type GuestValue, hasType, hole, IsObject, kernel } from "../macros.ts";
import { describe, describeQuoted, typeError } from "./errors.ts";
import { GetMethod } from "./functions.ts";
import { append } from "./lists.ts";

export interface IteratorRecord {
  readonly iterator: GuestValue;
  readonly next: GuestValue;
}

/** https://tc39.es/ecma262/#sec-getiteratordirect */
export function GetIteratorDirect(iterator: GuestValue): IteratorRecord {
  return { iterator, next: iterator.next };
}

/** https://tc39.es/ecma262/#sec-getiteratorfrommethod */
export function GetIteratorFromMethod(iterable: unknown, method: unknown): IteratorRecord {
  const iterator = Call(method, iterable);
  if (!IsObject(iterator)) throw typeError("Result of the Symbol.iterator method is not an object");
  return GetIteratorDirect(iterator);
}

export function notIterable(value: unknown): GuestValue {
  const isShown =
    value === null || typeof value === "number" || typeof value === "boolean" || typeof value === "string";
  const subject = isShown ? `${typeof value} ${describeQuoted(value)}` : typeof value;
  return typeError(`${subject} is not iterable (cannot read property Symbol(Symbol.iterator))`);
}

/** The synchronous kind. https://tc39.es/ecma262/#sec-getiterator */
export function GetIterator(iterable: GuestValue): IteratorRecord {
  const method = iterable === undefined || iterable === null ? undefined : iterable[Symbols.iterator];
  if (typeof method !== "function") throw notIterable(iterable);
  return GetIteratorFromMethod(iterable, method);
}

/** The failed call itself would blame the guest's expression, which is the iterable. */
function nextNotCallable(next: unknown): GuestValue {
  return typeError(`${describe(next)} is not a function`);
}

export function notIteratorResult(result: unknown): GuestValue {
  return typeError(`Iterator result ${describe(result)} is not an object`);
}

export function requireIteratorResult(result: unknown): GuestValue {
  if (!IsObject(result)) throw notIteratorResult(result);
  return result;
}

/** The hole stands for the end. https://tc39.es/ecma262/#sec-iteratorstepvalue */
export function IteratorStepValue(iterator: unknown, next: unknown): GuestValue {
  fastEntry(iteratorStepEntry);
  if (next === GeneratorNext) return stepGenerator(iterator);
  if (next === IteratorHelperNext) return stepHelper(iterator);
  if (typeof next !== "function") throw nextNotCallable(next);
  const result: GuestValue = Call(next, iterator);
  if (!IsObject(result as unknown)) requireIteratorResult(result);
  return result.done ? hole() : result.value;
}

/** Steps without reading the value, and says whether there was one. https://tc39.es/ecma262/#sec-iteratorstep */
export function IteratorSkip(iterator: unknown, next: unknown): boolean {
  if (typeof next !== "function") throw nextNotCallable(next);
  return !requireIteratorResult(Call(next, iterator)).done;
}

/** For a normal completion. https://tc39.es/ecma262/#sec-iteratorclose */
export function IteratorClose(iterator: unknown): void {
  const method = GetMethod(iterator, "return");
  if (method !== undefined) requireIteratorResult(Call(method, iterator));
}

/** IteratorClose for a throw completion, as in `throw closeOnThrow(iterator, error)`. */
export function closeOnThrow(iterator: unknown, error: unknown): unknown {
  try {
    const method = GetMethod(iterator, "return");
    if (method !== undefined) Call(method, iterator);
  } catch {
    // The first error wins.
  }
  return error;
}

/** Closes the first `count`, last first, for a throw completion. */
export function closeAllOnThrow(records: (IteratorRecord | undefined)[], count: number, error: unknown): unknown {
  for (let index = count - 1; index >= 0; index--)
    if (records[index] !== undefined) closeOnThrow(records[index]!.iterator, error);
  return error;
}

/** Last first, for a normal completion. https://tc39.es/proposal-joint-iteration/#sec-closeall */
export function IteratorCloseAll(records: (IteratorRecord | undefined)[]): void {
  for (let index = records.length - 1; index >= 0; index--) {
    try {
      if (records[index] !== undefined) IteratorClose(records[index]!.iterator);
    } catch (error) {
      throw closeAllOnThrow(records, index, error);
    }
  }
}

/** https://tc39.es/ecma262/#sec-createiteratorresultobject */
export function CreateIteratorResultObject(value: unknown, done: boolean): IteratorResult<GuestValue> {
  return { value, done } as IteratorResult<GuestValue>;
}

/** The result object for a value, or for the hole that ends an iteration. */
export function resultOfStep(value: unknown): IteratorResult<GuestValue> {
  const done = value === hole();
  return { value: done ? undefined : value, done } as IteratorResult<GuestValue>;
}

export type Visitor = (value: GuestValue, index: number) => void;

export type Test = (value: GuestValue, index: number) => unknown;

/** The first value that passes, or the hole. Closes the iterator unless it ends or fails by itself. */
export function findInRecord(record: IteratorRecord, test: Test): GuestValue {
  const { iterator, next } = record;
  for (let index = 0; ; index++) {
    const value = IteratorStepValue(iterator, next);
    if (value === hole()) return value;
    try {
      if (!test(value, index)) continue;
    } catch (error) {
      throw closeOnThrow(iterator, error);
    }
    IteratorClose(iterator);
    return value;
  }
}

/** Visits the values that are left, and closes the iterator if `visit` throws. */
export function iterateRecord(record: IteratorRecord, visit: Visitor): void {
  const { iterator, next } = record;
  for (let index = 0; ; index++) {
    const value = IteratorStepValue(iterator, next);
    if (value === hole()) return;
    try {
      visit(value, index);
    } catch (error) {
      throw closeOnThrow(iterator, error);
    }
  }
}

function iterateArray(array: GuestValue[], visit: Visitor): void {
  for (let index = 0; index < array.length; index++) {
    const value = array[index];
    try {
      visit(value, index);
    } catch (error) {
      throw closeOnThrow(arrayIteratorAt(array, index + 1), error);
    }
  }
}

/** The library's `for…of`. */
export function iterate(iterable: GuestValue, visit: Visitor): void {
  if (kernel.isFastIterableArray(iterable)) iterateArray(iterable, visit);
  else iterateRecord(GetIterator(iterable), visit);
}

/** https://tc39.es/ecma262/#sec-iteratortolist */
export function IteratorToList(record: IteratorRecord): GuestValue[] {
  const whole = kernel.takeTypedElements(record.iterator, record.next);
  if (whole !== undefined) return whole;
  const list: unknown[] = [];
  appendRest(list, record);
  return list;
}

/** IteratorStepValue, but it may first append any number of values to the list. */
function stepAppending(_list: unknown[], iterator: unknown, next: unknown): unknown {
  fastEntry(stepAppendingEntry);
  return IteratorStepValue(iterator, next);
}

export function appendRest(list: unknown[], record: IteratorRecord): void {
  const { iterator, next } = record;
  const isBuiltIn = hasType(iterator, Type.JSArrayIterator, Type.JSSetIterator);
  const step = stepperOf(iterator, next);
  for (;;) {
    const value = isBuiltIn ? stepAppending(list, iterator, next) : step(iterator, next);
    if (value === hole()) return;
    append(list, value);
  }
}

/** What `...iterable` does in an array literal or a call. */
function appendIterable(list: unknown[], iterable: unknown): void {
  if (!kernel.appendIterableArray(list, iterable)) appendRest(list, GetIterator(iterable));
}

export function IterableToList(iterable: unknown): GuestValue[] {
  const list: unknown[] = [];
  appendIterable(list, iterable);
  return list;
}
