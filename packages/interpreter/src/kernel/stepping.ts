/**
 * Runs one instruction's handler for baseline code, which keeps interpreter frames and inlines only fast paths.
 * Each function gives the accumulator, or a signal for the driver. The linker makes a `stepName` for each opcode.
 */

import { callCompiled, type i32, load32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import {
  EXCEPTION,
  Executable,
  ExecutableFlag,
  Feedback,
  Frame,
  JSFunction,
  MEGAMORPHIC,
  MISS,
  RETRY,
  Roots,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { isCallable, isSentinel, isSmi, load, loadAt } from "@flatplane/layout/kernel";
import { noteCallee } from "./calls/feedback.ts";
import { fitsOnStack, setUpFrame } from "./calls/frames.ts";
import { execute } from "./dispatch.ts";
import { call, DRIVER_NATIVE_BYTES, resume } from "./driver.ts";
import { isBudgetSpent } from "./exits.ts";
import type { Machine } from "./machine.ts";
import { ENTERED, NEEDS_SAFEPOINT, THROWING } from "./signals.ts";

/** What baseline code does not inline is slow, and is where the optimizer gains most. */
const STEP_WARMTH = 120;

/** Takes what the driver, or compiled code, gave for a call. @inline */
function afterCall(frame: i32, result: Value): Value {
  store32(Roots.realm, 0, load(loadAt(frame, Frame.unit), Feedback.realm));
  if (isSentinel(result)) return result === EXCEPTION ? THROWING : result;
  return yieldIfSpent(result);
}

/** A chain of returns allocates too, so a call that leaves the budget spent is followed by a safepoint. @inline */
function yieldIfSpent(result: Value): Value {
  if (!isBudgetSpent()) return result;
  store32(Roots.accumulator, 0, result);
  return NEEDS_SAFEPOINT;
}

/** Finishes what a handler left to the driver. `running` is its frame, or that of the callee it began. */
function settle(frame: i32, running: i32, signal: Value, room: i32): Value {
  store32(State.stoppedFrame, 0, running);
  return signal === RETRY || signal === NEEDS_SAFEPOINT ? signal : afterCall(frame, resume(frame, frame, signal, room));
}

/** For the sentinel of a kernel function that baseline code called itself, in an instruction of `size` bytes. */
export function settleInstruction(frame: i32, pc: i32, size: i32, signal: Value, room: i32): Value {
  store32(frame, Frame.pc, pc + size);
  store32(State.stoppedPc, 0, pc);
  store32(Roots.accumulator, 0, UNDEFINED);
  return settle(frame, frame, signal, room);
}

/** @inline */
export function runHandler(
  handler: (vm: Machine) => boolean,
  frame: i32,
  pc: i32,
  accumulator: Value,
  room: i32,
): Value {
  const feedback = loadAt(frame, Frame.unit);
  store32(feedback, Feedback.warmth, load32(feedback, Feedback.warmth) - STEP_WARMTH);
  const vm: Machine = { pc, frame, accumulator, feedback, boundary: 0, room, signal: ENTERED };
  if (handler(vm)) {
    if (vm.frame === frame) return vm.accumulator;
    store32(vm.frame, Frame.pc, vm.pc);
  }
  store32(State.stoppedPc, 0, pc);
  store32(Roots.accumulator, 0, vm.accumulator);
  return settle(frame, vm.frame, vm.signal, room);
}

/** For a callee with nothing special about it, and no code. */
function interpretPlainCall(frame: i32, top: i32, feedback: Value, room: i32): Value {
  const budget = load32(State.budget) - 1;
  if (budget <= 0 || load32(feedback, Feedback.warmth) <= 0 || !fitsOnStack(top, feedback)) return call(top, room);
  store32(State.budget, 0, budget);
  setUpFrame(top, feedback);
  store32(top, Frame.pc, load32(feedback, Feedback.start));
  const result = execute(top, frame, UNDEFINED, room - DRIVER_NATIVE_BYTES);
  return isSentinel(result) ? resume(load32(State.stoppedFrame), frame, result, room) : result;
}

/** @inline */
function finishHeader(frame: i32, top: i32, callee: Value): void {
  store32(top, Frame.caller, frame);
  store32(top, Frame.framesLeft, load32(frame, Frame.framesLeft) - 1);
  store32(top, Frame.callee, callee);
  store32(top, Frame.newTarget, UNDEFINED);
}

/** Calls a callable. The frame at `top` has its receiver, its arguments and their count. @inline */
export function callFromBaseline(frame: i32, top: i32, callee: Value, room: i32): Value {
  finishHeader(frame, top, callee);
  const executable = load(callee, JSFunction.executable);
  const flags = loadU8(executable, Executable.flags);
  const code = load32(executable, Executable.code);
  let result = MISS;
  if (code !== 0 && (flags & ~ExecutableFlag.KeepsArguments) === 0) result = callCompiled(code, top, room) as Value;
  else if (flags === 0) result = interpretPlainCall(frame, top, load(executable, Executable.feedback), room);
  else result = call(top, room);
  return afterCall(frame, result);
}

/** As `callFromBaseline`, for any value, which the site records. */
export function callAtBaselineSite(frame: i32, top: i32, callee: Value, site: i32, room: i32): Value {
  const known = loadAt(site, Feedback.TAIL);
  if (callee !== known || isSmi(callee)) {
    if (!isCallable(callee)) {
      finishHeader(frame, top, callee);
      return afterCall(frame, call(top, room));
    }
    if (known !== MEGAMORPHIC && known !== load(callee, JSFunction.executable)) {
      const feedback = loadAt(frame, Frame.unit);
      noteCallee(callee, feedback, (site - feedback) >> 2);
    }
  }
  return callFromBaseline(frame, top, callee, room);
}

/** Lets the interpreter finish a call that baseline code began. */
export function leaveBaseline(frame: i32, signal: Value, room: i32): Value {
  store32(State.stoppedFrame, 0, frame);
  return resume(frame, load32(frame, Frame.caller), signal, room);
}
