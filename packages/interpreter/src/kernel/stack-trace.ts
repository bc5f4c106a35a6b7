import { FunctionFlag, Register } from "@flatplane/bytecode";
import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import {
  Feedback,
  Frame,
  FunctionInfo,
  ITEMS_PER_FRAME,
  Shapes,
  SiteFrame,
  State,
  UNDEFINED,
  type Value,
  WAITING_UNIT,
} from "@flatplane/layout";
import {
  booleanValue,
  charge,
  infoOfFunction,
  initializeItem,
  isSentinel,
  loadAt,
  shapeOf,
  smi,
} from "@flatplane/layout/kernel";
import { allocateElements } from "@flatplane/objects/kernel";
import { copyOptimizedFrame, framesOfSite, nextSiteFrame, registerAtSite, siteOf } from "./deopt/sites.ts";

/** One call in progress. An optimized frame stands for several. */
interface Activation {
  callee: Value;
  offset: i32;
  constructs: boolean;
  receiver: Value;
}

/** How many activations a frame stands for. @inline */
function activationCount(frame: i32): i32 {
  const unit = loadAt(frame, Frame.unit);
  if (shapeOf(unit) === Shapes.OptimizedCode) return load32(framesOfSite(siteOf(frame)));
  return unit !== WAITING_UNIT ? 1 : 0;
}

/** @inline */
function readInlinedActivation(frame: i32, index: i32, into: Activation): void {
  const frames = framesOfSite(siteOf(frame));
  let record = frames + 4;
  for (let outer = load32(frames) - 1; outer > index; outer--) record = nextSiteFrame(record);
  const copy = copyOptimizedFrame(frame);
  into.callee = registerAtSite(copy, record, Register.callee);
  into.offset = load32(record, SiteFrame.current);
  into.constructs = registerAtSite(copy, record, Register.newTarget) !== UNDEFINED;
  into.receiver = registerAtSite(copy, record, Register.receiver);
}

/** Reads the n-th of them, innermost first. @inline */
function readActivation(frame: i32, index: i32, into: Activation): void {
  if (shapeOf(loadAt(frame, Frame.unit)) === Shapes.OptimizedCode) {
    readInlinedActivation(frame, index, into);
    return;
  }
  into.callee = loadAt(frame, Frame.callee);
  into.offset = Math.max(load32(frame, Frame.pc) - 1 - load32(loadAt(frame, Frame.unit), Feedback.start), 0);
  into.constructs = loadAt(frame, Frame.newTarget) !== UNDEFINED;
  into.receiver = loadAt(frame, Frame.receiver);
}

/** The library's own helpers stay out of stack traces. Those that a guest can name are marked as they are defined. */
function isVisible(callee: Value): boolean {
  const flags = load32(infoOfFunction(callee), FunctionInfo.flags);
  return (
    (flags & FunctionFlag.Native) === 0 ||
    (flags & FunctionFlag.Exposed) !== 0 ||
    load32(State.showsInternalFrames) !== 0
  );
}

/** Counts the visible activations, and writes them too unless `into` is undefined. */
function walk(limit: i32, skipThrough: Value, into: Value): i32 {
  const activation: Activation = { callee: UNDEFINED, offset: 0, constructs: false, receiver: UNDEFINED };
  let skipping = skipThrough !== UNDEFINED;
  let count = 0;
  for (let frame = load32(State.frame); load32(frame, Frame.caller) !== 0; frame = load32(frame, Frame.caller)) {
    charge(1);
    for (let index = 0; index < activationCount(frame); index++) {
      if (count >= limit) return count;
      readActivation(frame, index, activation);
      if (skipping) {
        skipping = activation.callee !== skipThrough;
        continue;
      }
      if (!isVisible(activation.callee)) continue;
      if (into !== UNDEFINED) {
        const at = count * ITEMS_PER_FRAME;
        initializeItem(into, at, activation.callee);
        initializeItem(into, at + 1, smi(activation.offset));
        initializeItem(into, at + 2, booleanValue(activation.constructs));
        initializeItem(into, at + 3, activation.receiver);
      }
      count++;
    }
  }
  return count;
}

/**
 * A FixedArray of callee, bytecode offset, whether it constructs, and its receiver, for each visible call
 * from State.frame down. Calls are left out up to and including the topmost of `skipThrough`, unless that is undefined.
 */
export function captureFrames(limit: i32, skipThrough: Value): Value {
  const count = walk(limit, skipThrough, UNDEFINED);
  const frames = allocateElements(Shapes.FixedArray, count * ITEMS_PER_FRAME);
  if (!isSentinel(frames)) walk(count, skipThrough, frames);
  return frames;
}
