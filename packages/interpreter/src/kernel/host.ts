/** What the interpreter needs from the linker and from the host. */

import { external, type i32 } from "@flatplane/kernel-compiler/machine";
import type { Value } from "@flatplane/layout";

/** Runs one of the kernel functions that the library uses, on the Values at an address. */
export const callIntrinsic = external<(index: i32, values: i32) => Value>("callIntrinsic");
export const callEntry =
  external<(index: i32, receiver: Value, first: Value, second: Value, third: Value, count: i32) => Value>("callEntry");
/** Each is an operator on BigInts, or MISS. `operator` is an opcode, as a small integer. */
export const numericOperationEntry =
  external<(receiver: Value, left: Value, right: Value, operator: Value) => Value>("numericOperationEntry");

export const compareEntry =
  external<(receiver: Value, left: Value, right: Value, operator: Value) => Value>("compareEntry");
export const unaryOperationEntry =
  external<(receiver: Value, value: Value, operator: Value) => Value>("unaryOperationEntry");

// These are exits: State.frame is the top frame, and objects may move.

/** Zero, EXCEPTION or PAUSED. */
export const hostSafepoint = external<() => Value>("hostSafepoint");
/** Finds room for State.retryBytes. Zero, or EXCEPTION when the guest is out of memory. */
export const hostMakeRoom = external<() => Value>("hostMakeRoom");
/** The values are not roots, and a call back into the guest overwrites them. */
export const hostCall = external<(index: i32, values: i32, count: i32) => Value>("hostCall");

// These are leaves.

/** Gives a FunctionInfo its body. Zero, or a sentinel. */
export const hostCompile = external<(info: Value) => Value>("hostCompile");
/** `loop` is the address of the JumpLoop that ran out of warmth, or zero at a function's entry. */
export const hostTierUp = external<(feedback: Value, frame: i32, loop: i32) => void>("hostTierUp");
/** `guard` is the compiler's own number for the guard that failed, THREW or HOT. */
export const hostDeoptimized = external<(code: Value, guard: i32) => void>("hostDeoptimized");
