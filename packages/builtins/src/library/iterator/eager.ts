/** The methods of Iterator.prototype that consume it. */

import { IteratorPrototype } from "../intrinsics.ts";
import { argumentCount, Call, hole } from "../macros.ts";
import { IsIntegralNumber, MAX_SAFE_INTEGER, SameValueZero } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { describeQuoted, rangeError, typeError } from "../operations/errors.ts";
import {
  findInRecord,
  IteratorStepValue,
  IteratorToList,
  iterateRecord,
  type Test,
  type Visitor,
} from "../operations/iterators.ts";
import { openReceiver, openWithCallback } from "./helper.ts";

/** https://tc39.es/ecma262/#sec-iterator.prototype.reduce */
function reduce(this: unknown, reducer: unknown, initial: unknown = undefined): unknown {
  const record = openWithCallback(this, "reduce", reducer);
  const skipped = argumentCount() > 1 ? 0 : 1;
  const first = skipped === 0 ? initial : IteratorStepValue(record.iterator, record.next);
  if (first === hole()) throw typeError("Reduce of a done iterator with no initial value");
  let result = first;
  iterateRecord(record, (value, index) => {
    result = Call(reducer, undefined, result, value, index + skipped);
  });
  return result;
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.toarray */
function toArray(this: unknown): unknown {
  return IteratorToList(openReceiver(this, "toArray", () => {}));
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.foreach */
function forEach(this: unknown, callback: Visitor): void {
  iterateRecord(openWithCallback(this, "forEach", callback), callback);
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.some */
function some(this: unknown, predicate: Test): boolean {
  return findInRecord(openWithCallback(this, "some", predicate), predicate) !== hole();
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.every */
function every(this: unknown, predicate: Test): boolean {
  return (
    findInRecord(openWithCallback(this, "every", predicate), (value, index) => !predicate(value, index)) === hole()
  );
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.find */
function find(this: unknown, predicate: Test): unknown {
  const found = findInRecord(openWithCallback(this, "find", predicate), predicate);
  return found === hole() ? undefined : found;
}

/** https://tc39.es/proposal-iterator-includes/#sec-iterator.prototype.includes */
function includes(this: unknown, target: unknown, skipped: number = 0): boolean {
  const record = openReceiver(this, "includes", () => {
    if (skipped === Infinity) return;
    if (skipped !== -Infinity && !IsIntegralNumber(skipped))
      throw typeError(`${describeQuoted(skipped)} is not an integer`);
    if (skipped < 0 || skipped > MAX_SAFE_INTEGER) throw rangeError(`Cannot skip ${skipped} values`);
  });
  return findInRecord(record, (value, index) => index >= skipped && SameValueZero(value, target)) !== hole();
}

/** https://tc39.es/ecma262/#sec-iterator.prototype.join */
function join(this: unknown, separator: unknown): string {
  let gap = ",";
  const record = openReceiver(this, "join", () => {
    if (separator !== undefined) gap = `${separator}`;
  });
  let text = "";
  iterateRecord(record, (value, index) => {
    text += `${index === 0 ? "" : gap}${value ?? ""}`;
  });
  return text;
}

defineMethods(IteratorPrototype, { reduce, toArray, forEach, some, every, find, includes, join });
