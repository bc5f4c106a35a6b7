/** Does for the dispatch loop all that is slow, and is how compiled code and the host make calls. */

import { At } from "@flatplane/bytecode";
import { callCompiled, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  CALL_OUT,
  EXCEPTION,
  Feedback,
  Frame,
  MAX_OPTIMIZED_FRAME_BYTES,
  MISS,
  OptimizedCode,
  PAUSED,
  RETRY,
  Roots,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { initializeItem, isSentinel, isSmi, loadAt, loadItem, smiValue } from "@flatplane/layout/kernel";
import { writeCallOut } from "./calls/call-out.ts";
import { enter } from "./calls/enter.ts";
import { endOfFrame, isBelowStackLimit, pastArguments, raiseStackLimitFor, writeCallHeader } from "./calls/frames.ts";
import { execute } from "./dispatch.ts";
import { enterHandler, takeException } from "./exceptions.ts";
import { isBudgetSpent, makeRoom, safepoint } from "./exits.ts";
import { hostTierUp } from "./host.ts";
import { DEOPTIMIZED, ENTERED, LOOPED, NEEDS_CALL, THROWING } from "./signals.ts";

/** An estimate of the native stack that one activation of the driver and the dispatch loop takes. */
export const DRIVER_NATIVE_BYTES = 1024;
const CALL_NATIVE_BYTES = 256;

/** A safepoint if one is due. Gives the accumulator, which may have moved, or a sentinel. */
function checkpoint(frame: i32, accumulator: Value, room: i32): Value {
  if (!isBudgetSpent()) return accumulator;
  store32(Roots.accumulator, 0, accumulator);
  const outcome = safepoint(frame, room);
  return isSentinel(outcome) ? outcome : loadAt(Roots.accumulator);
}

/** @inline */
function tierUpIfWarm(frame: i32, loop: i32): void {
  const feedback = loadAt(frame, Frame.unit);
  if (load32(feedback, Feedback.warmth) <= 0) hostTierUp(feedback, frame, loop);
}

/** The table index of the code that takes over at a JumpLoop, or zero. Its site has that index, or an OptimizedCode. */
function codeForLoop(frame: i32, loop: i32): i32 {
  const feedback = loadAt(frame, Frame.unit);
  const slot = load32(loop, At.JumpLoop.slot - 1) >>> 8;
  const code = loadItem(feedback, slot, Feedback.TAIL);
  if (isSmi(code)) return smiValue(code);
  if (load32(code, OptimizedCode.invalidated) === 0) {
    const fits = isBelowStackLimit(frame + load32(code, OptimizedCode.frameBytes));
    return fits ? load32(code, OptimizedCode.code) : 0;
  }
  initializeItem(feedback, slot, 0 as Value, Feedback.TAIL);
  return 0;
}

/**
 * Interprets from `top` until a return to `boundary`. Every frame above that is an interpreter frame.
 * `delivered` is the top frame's accumulator, or a sentinel that it must deal with first.
 */
export function resume(top: i32, boundary: i32, delivered: Value, outerRoom: i32): Value {
  const room = outerRoom - DRIVER_NATIVE_BYTES;
  let frame = top;
  let result = delivered;
  for (;;) {
    if (!isSentinel(result)) {
      if (frame === boundary) return result;
      result = execute(frame, boundary, result, room);
      if (!isSentinel(result)) return result;
      frame = load32(State.stoppedFrame);
    } else if (result === ENTERED) {
      frame = load32(State.stoppedFrame);
      tierUpIfWarm(frame, 0);
      result = checkpoint(frame, UNDEFINED, room);
    } else if (result === CALL_OUT) {
      result = enter(writeCallOut(frame), room, true, true);
    } else if (result === NEEDS_CALL) {
      result = enter(endOfFrame(frame), room, false, true);
    } else if (result === EXCEPTION || result === THROWING) {
      while (frame !== boundary && !enterHandler(frame)) frame = load32(frame, Frame.caller);
      if (frame === boundary) return EXCEPTION;
      result = checkpoint(frame, takeException(), room);
    } else if (result === LOOPED) {
      const loop = load32(State.stoppedPc);
      result = checkpoint(frame, UNDEFINED, room);
      if (isSentinel(result)) continue;
      tierUpIfWarm(frame, loop);
      const code = codeForLoop(frame, loop);
      if (code === 0 || room <= 0) continue;
      const caller = load32(frame, Frame.caller);
      result = callCompiled(code, frame, room) as Value;
      // Baseline code hands its frame back with any other signal.
      if (!isSentinel(result) || result === EXCEPTION) frame = caller;
    } else if (result === DEOPTIMIZED) {
      frame = load32(State.stoppedFrame);
      result = loadAt(State.delivered);
    } else if (result === RETRY) {
      store32(frame, Frame.pc, load32(State.stoppedPc));
      const outcome = makeRoom(frame, room);
      result = isSentinel(outcome) ? outcome : loadAt(Roots.accumulator);
    } else if (result === PAUSED) {
      return PAUSED;
    } else {
      result = checkpoint(frame, loadAt(Roots.accumulator), room);
    }
  }
}

/** @inline */
function finish(frame: i32, room: i32, mayUseCode: boolean): Value {
  const caller = load32(frame, Frame.caller);
  const result = enter(frame, room - CALL_NATIVE_BYTES, mayUseCode, mayUseCode);
  return result === ENTERED ? resume(caller, caller, ENTERED, room) : result;
}

/** Makes the call in a frame that its caller has written. Gives its result, EXCEPTION or PAUSED. */
export function call(frame: i32, room: i32): Value {
  return finish(frame, room, true);
}

/** As `call`, but this makes the receiver. */
export function construct(frame: i32, room: i32): Value {
  store32(frame, Frame.receiver, MISS);
  return call(frame, room);
}

/** As `call`, for compiled code that declines to run. */
export function interpretCall(frame: i32, room: i32): Value {
  // The code may have declined for want of room that the interpreter does not need.
  raiseStackLimitFor(pastArguments(frame) + MAX_OPTIMIZED_FRAME_BYTES);
  return finish(frame, room, false);
}

/** Answers a CALL_OUT on behalf of a frame. */
export function callOut(caller: i32, room: i32): Value {
  return call(writeCallOut(caller), room);
}

export function callCode(index: i32, frame: i32, room: i32): Value {
  return callCompiled(index, frame, room) as Value;
}

/** For the host, which then writes the arguments: a frame above the top one. */
export function beginHostCall(callee: Value, newTarget: Value, receiver: Value, count: i32): i32 {
  const caller = load32(State.frame);
  const frame = endOfFrame(caller);
  writeCallHeader(frame, caller, callee, newTarget, newTarget === UNDEFINED ? receiver : MISS, count);
  return frame;
}
