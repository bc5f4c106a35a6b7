/** Turns an optimized frame, in place, into the interpreter frames that it stands for, and lets them go on. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  ACCUMULATOR,
  EXCEPTION,
  Feedback,
  Frame,
  MISS,
  OptimizedCode,
  PAUSED,
  Roots,
  SiteFlag,
  SiteFrame,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { charge, isSentinel, loadAt } from "@flatplane/layout/kernel";
import { fillWords } from "@flatplane/objects/kernel";
import { THREW } from "../../tier.ts";
import { resume } from "../driver.ts";
import { hostDeoptimized } from "../host.ts";
import { DEOPTIMIZED } from "../signals.ts";
import { copyOptimizedFrame, framesOfSite, nextSiteFrame, siteOf, valueInPlace } from "./sites.ts";

/** Gives the top frame. Its accumulator, and the instruction that a RETRY runs again, go where the driver looks. */
function materialize(optimized: i32): i32 {
  const frames = framesOfSite(siteOf(optimized));
  const copy = copyOptimizedFrame(optimized);
  let record = frames + 4;
  let frame = optimized;
  store32(Roots.accumulator, 0, UNDEFINED);
  for (let depth = 0; depth < load32(frames); depth++) {
    const feedback = loadAt(record, SiteFrame.feedback);
    const count = load32(record, SiteFrame.argumentCount);
    if (depth > 0) {
      const caller = frame;
      frame += load32(loadAt(caller, Frame.unit), Feedback.frameBytes);
      if (load32(feedback, Feedback.keepsArguments) !== 0) {
        frame += Frame.arguments + (count << 2);
        fillWords(frame - (count << 2), count, UNDEFINED);
      }
      store32(frame, Frame.caller, caller);
      store32(frame, Frame.argumentCount, count);
      store32(frame, Frame.framesLeft, load32(caller, Frame.framesLeft) - 1);
    }
    const start = load32(feedback, Feedback.start);
    store32(frame, Frame.unit, feedback);
    store32(frame, Frame.pc, start + load32(record, SiteFrame.resume));
    store32(State.stoppedPc, 0, start + load32(record, SiteFrame.current));
    fillWords(frame + Frame.registers, (load32(feedback, Feedback.frameBytes) - Frame.registers) >> 2, UNDEFINED);
    for (let at = record + SiteFrame.SIZE; at < nextSiteFrame(record); at += 4) {
      const register = load32(at) >> 16;
      let to = frame + Frame.registers + (register << 2);
      if (register === ACCUMULATOR) to = Roots.accumulator;
      else if (register < ACCUMULATOR) to = frame + ((ACCUMULATOR - 1 - register - count) << 2);
      store32(to, 0, valueInPlace(copy, load32(at)));
    }
    record = nextSiteFrame(record);
  }
  charge((record - frames) >> 4);
  return frame;
}

/** Code that took over a loop goes back to the driver that called it, so that leaving it again and again nests nothing. */
function goOn(code: Value, boundary: i32, top: i32, delivered: Value, room: i32): Value {
  if (load32(code, OptimizedCode.takesOverLoop) === 0) return resume(top, boundary, delivered, room);
  store32(State.stoppedFrame, 0, top);
  store32(State.delivered, 0, delivered);
  return DEOPTIMIZED;
}

/** For a guard that failed. The frame's pc is its site. */
export function deoptimize(guard: i32, code: Value, frame: i32, room: i32): Value {
  const boundary = load32(frame, Frame.caller);
  store32(frame, Frame.unit, code);
  hostDeoptimized(code, guard);
  const top = materialize(frame);
  return goOn(code, boundary, top, loadAt(Roots.accumulator), room);
}

/**
 * The frames above this one are interpreter frames by now, and the lowest of them must learn its new caller. Frames
 * are converted from the top down, so the search can start from the last one that was.
 */
function pause(frame: i32): Value {
  let above = load32(State.lastPaused);
  if (above <= frame || above > load32(State.frame)) above = load32(State.frame);
  while (above > frame && load32(above, Frame.caller) !== frame) above = load32(above, Frame.caller);
  const top = materialize(frame);
  store32(State.lastPaused, 0, frame);
  if (above === frame) {
    store32(State.frame, 0, top);
    store32(Roots.pausedAccumulator, 0, loadAt(Roots.accumulator));
  } else store32(above, Frame.caller, top);
  return PAUSED;
}

/** For a call or a safepoint that gave a sentinel, or after which the code is invalid. */
export function leaveAfterCall(result: Value, frame: i32, room: i32): Value {
  const code = loadAt(frame, Frame.unit);
  const flags = load32(siteOf(frame));
  if (result === PAUSED) return pause(frame);
  if (result === EXCEPTION) {
    if ((flags & SiteFlag.Catches) === 0 || load32(State.terminating) !== 0) return EXCEPTION;
    hostDeoptimized(code, THREW);
  }
  const boundary = load32(frame, Frame.caller);
  const top = materialize(frame);
  const isDelivered = (flags & SiteFlag.AwaitsResult) !== 0 || (isSentinel(result) && result !== MISS);
  return goOn(code, boundary, top, isDelivered ? result : loadAt(Roots.accumulator), room);
}
