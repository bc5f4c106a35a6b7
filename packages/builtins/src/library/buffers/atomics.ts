/** An isolate is one agent, so each operation is an ordinary read and write. https://tc39.es/ecma262/#sec-atomics-object */

import { JSView, Type } from "@flatplane/layout";
import { globalObject, ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, type GuestValue, getField, hasType, host, kernel } from "../macros.ts";
import { ToBigInt, ToIndex, ToIntegerOrInfinity } from "../operations/conversions.ts";
import { defineGlobal, defineMethods, defineToStringTag } from "../operations/define.ts";
import { describe, rangeError, typeError } from "../operations/errors.ts";
import { append, indexInList, listContains, removeAt } from "../operations/lists.ts";
import { peekProperty } from "../operations/peek.ts";
import { NewPromise, ResolvePromise } from "../promise/operations.ts";
import {
  createTypedArray,
  elementSize,
  holdsBigInts,
  isTypedArray,
  ValidateTypedArray,
} from "../typed-array/operations.ts";

interface Waiter {
  readonly buffer: unknown;
  readonly offset: number;
  readonly promise: GuestValue;
}

/** Those that `waitAsync` left waiting, oldest first. */
const waiters: Waiter[] = [];

/** Gives the length. https://tc39.es/ecma262/#sec-validateintegertypedarray */
function ValidateIntegerTypedArray(view: unknown, waitable: boolean): number {
  if (waitable && !hasType(view, Type.Int32Array) && !hasType(view, Type.BigInt64Array)) {
    throw typeError(`${describe(view)} is not an int32 or BigInt64 typed array.`);
  }
  if (
    !isTypedArray(view) ||
    hasType(view, Type.Uint8ClampedArray) ||
    hasType(view, Type.Float32Array, Type.Float16Array)
  ) {
    throw typeError(`${describe(view)} is not an integer typed array.`);
  }
  return ValidateTypedArray(view, "Atomics operation");
}

/** https://tc39.es/ecma262/#sec-validateatomicaccess */
function ValidateAtomicAccess(length: number, position: unknown): number {
  const index = ToIndex(position, "Invalid atomic access index");
  if (index >= length) throw rangeError("Invalid atomic access index");
  return index;
}

function accessIndex(view: unknown, position: unknown): number {
  return ValidateAtomicAccess(ValidateIntegerTypedArray(view, false), position);
}

/** Reads the element. https://tc39.es/ecma262/#sec-revalidateatomicaccess */
function revalidatedRead(view: GuestValue, index: number): GuestValue {
  return view[accessIndex(view, index)];
}

function toOperand(view: unknown, value: unknown): GuestValue {
  return holdsBigInts(view) ? ToBigInt(value) : ToIntegerOrInfinity(value);
}

/** The value as an element of this array would hold it. */
function wrapped(view: unknown, value: unknown): GuestValue {
  const cell = createTypedArray(kernel.typeOf(view), 1);
  cell[0] = value;
  return cell[0];
}

/** https://tc39.es/ecma262/#sec-atomicreadmodifywrite */
function readModifyWrite(combine: (old: GuestValue, operand: GuestValue) => unknown): unknown {
  return (view: GuestValue, position: unknown, value: unknown): unknown => {
    const index = accessIndex(view, position);
    const operand = toOperand(view, value);
    const old = revalidatedRead(view, index);
    view[index] = combine(old, typeof operand === "number" ? operand | 0 : operand);
    return old;
  };
}

/** https://tc39.es/ecma262/#sec-atomics.compareexchange */
function compareExchange(view: GuestValue, position: unknown, expectedValue: unknown, value: unknown): unknown {
  const index = accessIndex(view, position);
  const expected = toOperand(view, expectedValue);
  const replacement = toOperand(view, value);
  const old = revalidatedRead(view, index);
  if (old === expected || old === wrapped(view, expected)) view[index] = replacement;
  return old;
}

/** https://tc39.es/ecma262/#sec-atomics.load */
function load(view: unknown, position: unknown): unknown {
  return revalidatedRead(view, accessIndex(view, position));
}

/** https://tc39.es/ecma262/#sec-atomics.store */
function store(view: GuestValue, position: unknown, value: unknown): unknown {
  const index = accessIndex(view, position);
  const operand = toOperand(view, value);
  view[accessIndex(view, index)] = operand;
  return operand;
}

/** https://tc39.es/ecma262/#sec-atomics.islockfree */
function isLockFree(size: unknown): boolean {
  const bytes = ToIntegerOrInfinity(size);
  return bytes === 1 || bytes === 2 || bytes === 4 || bytes === 8;
}

/** https://tc39.es/ecma262/#sec-atomics.pause */
function pause(): void {}

function byteOffsetOf(view: unknown, index: number): number {
  return getField<number>(view, JSView.byteOffset) + index * elementSize(kernel.typeOf(view));
}

/** The outcome when there is no need to wait, or else what `suspend` gives. https://tc39.es/ecma262/#sec-dowait */
function DoWait(
  view: GuestValue,
  position: unknown,
  value: unknown,
  timeout: unknown,
  suspend: (index: number, milliseconds: number) => unknown,
): unknown {
  const length = ValidateIntegerTypedArray(view, true);
  if (!hasType(getField(view, JSView.buffer), Type.JSSharedArrayBuffer)) {
    throw typeError(`${describe(view)} is not a shared typed array.`);
  }
  const index = ValidateAtomicAccess(length, position);
  const expected = wrapped(view, value);
  const milliseconds = +(timeout as number);
  if (view[index] !== expected) return "not-equal";
  return milliseconds <= 0 ? "timed-out" : suspend(index, milliseconds > 0 ? milliseconds : Infinity);
}

/** https://tc39.es/ecma262/#sec-atomics.wait */
function wait(view: unknown, position: unknown, value: unknown, timeout: unknown): unknown {
  return DoWait(view, position, value, timeout, (_index, milliseconds) => {
    if (milliseconds === Infinity) throw typeError("Atomics.wait would never return: no other agent can notify it");
    // Watching the clock, unlike sleeping, stays within the guest's limits.
    for (const deadline = host.now() + milliseconds; host.now() < deadline; );
    return "timed-out";
  });
}

function wake(position: number, outcome: string): void {
  const { promise } = waiters[position];
  removeAt(waiters, position);
  ResolvePromise(promise, outcome);
}

/** https://tc39.es/ecma262/#sec-atomics.waitasync */
function waitAsync(view: unknown, position: unknown, value: unknown, timeout: unknown): unknown {
  const outcome = DoWait(view, position, value, timeout, (index, milliseconds) => {
    const waiter: Waiter = {
      buffer: getField(view, JSView.buffer),
      offset: byteOffsetOf(view, index),
      promise: NewPromise(),
    };
    append(waiters, waiter);
    // The engine has no timers, so a wait times out only in a realm that was given some.
    const setTimer = peekProperty(globalObject, "setTimeout");
    const expire = (): void => {
      if (listContains(waiters, waiter)) wake(indexInList(waiters, waiter), "timed-out");
    };
    if (milliseconds !== Infinity && typeof setTimer === "function") Call(setTimer, undefined, expire, milliseconds);
    return waiter.promise;
  });
  return { async: typeof outcome !== "string", value: outcome };
}

/** https://tc39.es/ecma262/#sec-atomics.notify */
function notify(view: unknown, position: unknown, count: unknown): number {
  const index = ValidateAtomicAccess(ValidateIntegerTypedArray(view, true), position);
  const offset = byteOffsetOf(view, index);
  const limit = count === undefined ? Infinity : ToIntegerOrInfinity(count);
  let woken = 0;
  for (let at = 0; at < waiters.length && woken < limit; at++) {
    if (waiters[at].buffer !== getField(view, JSView.buffer) || waiters[at].offset !== offset) continue;
    wake(at--, "ok");
    woken++;
  }
  return woken;
}

const AtomicsObject = OrdinaryObjectCreate(ObjectPrototype);
defineMethods(AtomicsObject, {
  load,
  store,
  add: readModifyWrite((old, operand) => old + operand),
  sub: readModifyWrite((old, operand) => old - operand),
  and: readModifyWrite((old, operand) => old & operand),
  or: readModifyWrite((old, operand) => old | operand),
  xor: readModifyWrite((old, operand) => old ^ operand),
  exchange: readModifyWrite((_old, operand) => operand),
  compareExchange,
  isLockFree,
  wait,
  waitAsync,
  notify,
  pause,
});
defineToStringTag(AtomicsObject, "Atomics");
defineGlobal("Atomics", AtomicsObject);
