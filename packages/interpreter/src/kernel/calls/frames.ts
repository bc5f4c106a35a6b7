import { ensureMemory } from "@flatplane/heap/kernel";
import { fill16, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Feedback,
  Frame,
  JSFunction,
  Library,
  LibraryReserve,
  PAGE_SHIFT,
  Roots,
  State,
  UNDEFINED,
  Unit,
  type Value,
} from "@flatplane/layout";
import { libraryValue, load, loadAt } from "@flatplane/layout/kernel";

/** Where the next frame starts. @inline */
export function endOfFrame(frame: i32): i32 {
  return frame + load32(loadAt(frame, Frame.unit), Unit.frameBytes);
}

/** The caller's part of a frame, but for the arguments. @inline */
export function writeCallHeader(
  frame: i32,
  caller: i32,
  callee: Value,
  newTarget: Value,
  receiver: Value,
  count: i32,
): void {
  store32(frame, Frame.caller, caller);
  store32(frame, Frame.argumentCount, count);
  store32(frame, Frame.framesLeft, load32(caller, Frame.framesLeft) - 1);
  store32(frame, Frame.callee, callee);
  store32(frame, Frame.newTarget, newTarget);
  store32(frame, Frame.receiver, receiver);
}

/** Writes a call that overflows the stack, in place of one that has no room. */
export function refuseCall(frame: i32, caller: i32): void {
  writeCallHeader(frame, caller, libraryValue(Library.ThrowStackOverflow), UNDEFINED, UNDEFINED, 0);
  store32(frame, Frame.framesLeft, -1 - LibraryReserve.frames);
}

/** @inline */
export function fitsOnStack(frame: i32, feedback: Value): boolean {
  const spare = load32(State.stackLimit) - frame - load32(feedback, Feedback.frameBytes);
  return (spare | load32(frame, Frame.framesLeft)) >= 0;
}

/** Lets the whole stack be used, once `end` is past its first part. */
export function raiseStackLimitFor(end: i32): void {
  const last = load32(State.lastStackLimit);
  if (end > load32(State.stackLimit) && ensureMemory((last >>> PAGE_SHIFT) + 1)) store32(State.stackLimit, 0, last);
}

/** For slow paths, before they say that the stack is full. */
export function isBelowStackLimit(end: i32): boolean {
  raiseStackLimitFor(end);
  return end <= load32(State.stackLimit);
}

/** The callee's part of an interpreter frame. @inline */
export function setUpFrame(frame: i32, feedback: Value): void {
  store32(frame, Frame.unit, feedback);
  store32(frame, Frame.environment, load(loadAt(frame, Frame.callee), JSFunction.environment));
  store32(Roots.realm, 0, load(feedback, Feedback.realm));
  const passed = Math.min(load32(frame, Frame.argumentCount), load32(feedback, Feedback.parameterCount));
  const end = frame + load32(feedback, Feedback.frameBytes);
  let at = frame + Frame.arguments + (passed << 2);
  do {
    fill16(at, UNDEFINED);
    fill16(at + 16, UNDEFINED);
    at += 32;
  } while (at < end);
}

/** Where a frame goes that keeps its arguments. @inline */
export function pastArguments(frame: i32): i32 {
  return frame + Frame.arguments + (load32(frame, Frame.argumentCount) << 2);
}

/** Copies a frame's header and its first arguments to just past its last argument, and gives the copy. */
export function moveAboveArguments(frame: i32, parameterCount: i32): i32 {
  const moved = pastArguments(frame);
  const bytes = Frame.arguments + (Math.min(load32(frame, Frame.argumentCount), parameterCount) << 2);
  for (let at = 0; at < bytes; at += 4) store32(moved + at, 0, load32(frame + at));
  return moved;
}
