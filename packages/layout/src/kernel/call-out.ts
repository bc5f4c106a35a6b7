/** A kernel function never calls guest code. It returns one of these, and its caller makes the call. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { Realm } from "../layouts/functions.ts";
import { Assumption } from "../layouts/shapes.ts";
import { CallOut, Roots, UNDEFINED } from "../static-memory.ts";
import { CALL_OUT, type Value } from "../values.ts";
import { loadAt, loadItem } from "./values.ts";

/** @inline */
export function currentRealm(): Value {
  return loadAt(Roots.realm);
}

/** A top-level variable of the running realm's library, as in `libraryValue(Library.StringPrototype)`. @inline */
export function libraryValue(slot: i32): Value {
  return loadItem(currentRealm(), slot, Realm.TAIL);
}

/** @inline */
export function holds(assumption: Value): boolean {
  return load32(assumption, Assumption.holds) !== 0;
}

export function callFunction(
  callee: Value,
  receiver: Value,
  count: i32 = 0,
  first: Value = UNDEFINED,
  second: Value = UNDEFINED,
): Value {
  store32(CallOut.callee, 0, callee);
  store32(CallOut.receiver, 0, receiver);
  store32(CallOut.count, 0, count);
  store32(CallOut.first, 0, first);
  store32(CallOut.second, 0, second);
  return CALL_OUT;
}

/** Hands the job to a library function. That is also how the kernel throws. */
export function callLibrary(
  slot: i32,
  first: Value = UNDEFINED,
  second: Value = UNDEFINED,
  third: Value = UNDEFINED,
  fourth: Value = UNDEFINED,
  fifth: Value = UNDEFINED,
): Value {
  store32(CallOut.third, 0, third);
  store32(CallOut.fourth, 0, fourth);
  store32(CallOut.fifth, 0, fifth);
  // A fast entry is tried only for three arguments or fewer.
  const count = fourth === UNDEFINED && fifth === UNDEFINED ? 3 : 5;
  return callFunction(libraryValue(slot), UNDEFINED, count, first, second);
}
