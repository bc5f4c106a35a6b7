/**
 * Runs one instruction's handler for baseline code, which keeps interpreter frames and inlines only fast paths.
 * Each function gives the accumulator, or a signal for the driver. None of them is for a jump or a return.
 */

import { At, Op } from "@flatplane/bytecode";
import { dispatch, type i32, load32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, Feedback, Frame, RETRY, Roots, State, type Value } from "@flatplane/layout";
import { isSentinel, load, loadAt } from "@flatplane/layout/kernel";
import { resume } from "./driver.ts";
import { isBudgetSpent } from "./exits.ts";
import * as handlers from "./handlers/index.ts";
import type { Machine } from "./machine.ts";
import { ENTERED, NEEDS_SAFEPOINT, THROWING } from "./signals.ts";

/** The opcodes that `step` takes: all but those that have a function of their own here, or that a compiler must emit. */
const SteppedOp = Object.fromEntries(
  Object.entries(Op).filter(([name]) => !/^(Jump|Switch|Return|Call(Method|Library)?$|Construct$)/.test(name)),
) as typeof Op;

/** Finishes what a handler left to the driver. `running` is its frame, or that of the callee it began. */
function settle(frame: i32, running: i32, signal: Value, room: i32): Value {
  store32(State.stoppedFrame, 0, running);
  if (signal === RETRY || signal === NEEDS_SAFEPOINT) return signal;
  const result = resume(frame, frame, signal, room);
  store32(Roots.realm, 0, load(loadAt(frame, Frame.unit), Feedback.realm));
  return result === EXCEPTION ? THROWING : result;
}

/** @inline */
function runHandler(handler: (vm: Machine) => boolean, frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  const feedback = loadAt(frame, Frame.unit);
  const vm: Machine = { pc, frame, accumulator, feedback, boundary: 0, room, signal: ENTERED };
  if (handler(vm)) {
    if (vm.frame === frame) return vm.accumulator;
    store32(vm.frame, Frame.pc, vm.pc);
  }
  store32(State.stoppedPc, 0, pc);
  store32(Roots.accumulator, 0, vm.accumulator);
  return settle(frame, vm.frame, vm.signal, room);
}

/** A chain of returns allocates too, so a call that leaves the budget spent is followed by a safepoint. @inline */
function runCall(
  handler: (vm: Machine) => boolean,
  size: i32,
  frame: i32,
  pc: i32,
  accumulator: Value,
  room: i32,
): Value {
  const result = runHandler(handler, frame, pc, accumulator, room);
  if (!isBudgetSpent() || isSentinel(result)) return result;
  store32(frame, Frame.pc, pc + size + (loadU8(pc, size - 1) << 1));
  store32(Roots.accumulator, 0, result);
  return NEEDS_SAFEPOINT;
}

/** @inline */
function anyHandler(vm: Machine): boolean {
  return dispatch(SteppedOp, handlers, loadU8(vm.pc), vm);
}

export function step(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(anyHandler, frame, pc, accumulator, room);
}

// The commonest save `step`'s jump table.

export function stepGetNamed(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(handlers.GetNamed, frame, pc, accumulator, room);
}

export function stepGetKeyed(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(handlers.GetKeyed, frame, pc, accumulator, room);
}

export function stepSetNamed(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(handlers.SetNamed, frame, pc, accumulator, room);
}

export function stepSetKeyed(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(handlers.SetKeyed, frame, pc, accumulator, room);
}

export function stepAdd(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(handlers.Add, frame, pc, accumulator, room);
}

export function stepTestStrictEqual(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(handlers.TestStrictEqual, frame, pc, accumulator, room);
}

export function stepTestEqual(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runHandler(handlers.TestEqual, frame, pc, accumulator, room);
}

export function stepCall(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runCall(handlers.Call, At.Call.SIZE, frame, pc, accumulator, room);
}

export function stepCallMethod(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runCall(handlers.CallMethod, At.CallMethod.SIZE, frame, pc, accumulator, room);
}

export function stepCallLibrary(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runCall(handlers.CallLibrary, At.CallLibrary.SIZE, frame, pc, accumulator, room);
}

export function stepConstruct(frame: i32, pc: i32, accumulator: Value, room: i32): Value {
  return runCall(handlers.Construct, At.Construct.SIZE, frame, pc, accumulator, room);
}

/** Lets the interpreter finish a call that baseline code began. */
export function leaveBaseline(frame: i32, signal: Value, room: i32): Value {
  store32(State.stoppedFrame, 0, frame);
  return resume(frame, load32(frame, Frame.caller), signal, room);
}
