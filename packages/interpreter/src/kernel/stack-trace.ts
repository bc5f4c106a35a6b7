import { FunctionFlag, Register } from "@flatplane/bytecode";
import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import {
  Cell,
  Feedback,
  Frame,
  FunctionInfo,
  ITEMS_PER_FRAME,
  JSGenerator,
  Roots,
  Shapes,
  SiteFrame,
  State,
  Type,
  UNDEFINED,
  type Value,
  WAITING_UNIT,
} from "@flatplane/layout";
import {
  booleanValue,
  charge,
  hasType,
  infoOfFunction,
  initializeItem,
  isSentinel,
  load,
  loadAt,
  shapeOf,
  smi,
  smiValue,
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

/** `flag` is a FunctionFlag. A bound function or a proxy has the flags of a library function. @inline */
export function hasFunctionFlag(callable: Value, flag: i32): boolean {
  return (load32(infoOfFunction(callable), FunctionInfo.flags) & flag) !== 0;
}

/** The library's own helpers stay out of stack traces. Those that a guest can name are marked as they are defined. */
function isVisible(callee: Value): boolean {
  if (!hasFunctionFlag(callee, FunctionFlag.Native)) return true;
  return hasFunctionFlag(callee, FunctionFlag.Exposed) || load32(State.showsInternalFrames) !== 0;
}

/** @inline */
function writeRecord(into: Value, index: i32, callee: Value, place: i32, constructs: boolean, receiver: Value): void {
  if (into === UNDEFINED) return;
  const at = index * ITEMS_PER_FRAME;
  initializeItem(into, at, callee);
  initializeItem(into, at + 1, smi(place));
  initializeItem(into, at + 2, booleanValue(constructs));
  initializeItem(into, at + 3, receiver);
}

/** Whether it is a generator whose `yield*` is running. It has no frame meanwhile. */
function isDelegator(value: Value): boolean {
  if (!hasType(value, Type.JSGenerator) || load(value, JSGenerator.pending) === UNDEFINED) return false;
  return load(value, JSGenerator.resumePoint) === load(loadAt(Roots.runningMark), Cell.value);
}

/** The length of the chain of `yield*`s from `outermost` to `recorded`. One that meets itself is about to throw. */
function countDelegators(outermost: Value, recorded: Value): i32 {
  let count = 0;
  let landmark = UNDEFINED;
  for (let each = outermost; each !== recorded && isDelegator(each); each = load(each, JSGenerator.pending)) {
    if (each === landmark) return 0;
    if ((count & (count - 1)) === 0) landmark = each;
    count++;
  }
  charge(count);
  return count;
}

/** Writes the chain innermost first, from `start`, and gives where the next record goes. */
function writeDelegators(into: Value, start: i32, limit: i32, outermost: Value, recorded: Value): i32 {
  const end = start + countDelegators(outermost, recorded);
  let generator = outermost;
  for (let index = end - 1; index >= start; index--) {
    const point = smiValue(load(generator, JSGenerator.state));
    if (index < limit) writeRecord(into, index, load(generator, JSGenerator.function), ~point, false, UNDEFINED);
    generator = load(generator, JSGenerator.pending);
  }
  return Math.min(end, limit);
}

/** Counts the visible activations, and writes them too unless `into` is undefined. */
function walk(limit: i32, skipThrough: Value, into: Value): i32 {
  const activation: Activation = { callee: UNDEFINED, offset: 0, constructs: false, receiver: UNDEFINED };
  let skipping = skipThrough !== UNDEFINED;
  let lastResumed = UNDEFINED;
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
      if (hasFunctionFlag(activation.callee, FunctionFlag.Native) && isDelegator(activation.receiver)) {
        count = writeDelegators(into, count, limit, activation.receiver, lastResumed);
        lastResumed = activation.receiver;
      }
      if (count < limit && isVisible(activation.callee))
        writeRecord(into, count++, activation.callee, activation.offset, activation.constructs, activation.receiver);
    }
  }
  return count;
}

/**
 * A FixedArray of callee, place, whether it constructs, and its receiver, for each visible call from State.frame down.
 * A place is a bytecode offset, or the complement of a resume point. Calls are left out up to and including the topmost of
 * `skipThrough`, unless that is undefined.
 */
export function captureFrames(limit: i32, skipThrough: Value): Value {
  const count = walk(limit, skipThrough, UNDEFINED);
  const frames = allocateElements(Shapes.FixedArray, count * ITEMS_PER_FRAME);
  if (!isSentinel(frames)) walk(count, skipThrough, frames);
  return frames;
}
