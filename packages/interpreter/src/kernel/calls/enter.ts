/** The general call, for every kind of callee and every state that it can be in. */

import { FunctionFlag } from "@flatplane/bytecode";
import { store, tryAllocateFixed } from "@flatplane/heap/kernel";
import { callCompiled, type i32, load32, loadU8, loadU16, store8, store32 } from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  CALL_OUT,
  CompiledBody,
  EXCEPTION,
  Executable,
  ExecutableFlag,
  Feedback,
  Frame,
  FunctionInfo,
  JSFunction,
  Library,
  LibraryReserve,
  MISS,
  Names,
  OVERFLOW_BYTES,
  RETRY,
  Shapes,
  State,
  Type,
  UNDEFINED,
  type Value,
  WAITING_UNIT,
} from "@flatplane/layout";
import {
  callLibrary,
  charge,
  chargeAndPoll,
  initialize,
  isCallable,
  isConstructor,
  isSentinel,
  lengthOf,
  load,
  loadAt,
  typeOf,
} from "@flatplane/layout/kernel";
import { createArrayFrom } from "@flatplane/objects/kernel";
import { throwValue } from "../exceptions.ts";
import { makeRoom } from "../exits.ts";
import { hostCompile, hostTierUp } from "../host.ts";
import { ENTERED } from "../signals.ts";
import { hasFunctionFlag } from "../stack-trace.ts";
import { unbindCall } from "./bound.ts";
import { writeCallOut } from "./call-out.ts";
import { tryEntry } from "./entries.ts";
import { isBelowStackLimit, moveAboveArguments, pastArguments, refuseCall, setUpFrame } from "./frames.ts";
import { prepareReceiver } from "./receiver.ts";

/** The frames that make a stack overflow's error count down from here, which tells them from those that overflowed. */
const OVERFLOW_FRAMES_LEFT = -1000;
const MAX_OVERFLOW_FRAMES = 50;
const UNTIL_NEXT_CALL = ExecutableFlag.WantsTierUp | ExecutableFlag.Uncalled;

/** Compiles a function if need be, and gives it feedback. Zero, or a sentinel. */
export function prepareExecutable(executable: Value): Value {
  const info = load(executable, Executable.info);
  if (load(info, FunctionInfo.body) === UNDEFINED) {
    const outcome = hostCompile(info);
    if (isSentinel(outcome)) return outcome;
  }
  const body = load(info, FunctionInfo.body);
  const words = load32(body, CompiledBody.feedbackWords);
  const feedback = tryAllocateFixed(Shapes.Feedback, Feedback.SIZE + (words << 2));
  if (isSentinel(feedback)) return feedback;
  const code = load(body, CompiledBody.code);
  const keepsArguments = (load32(body, CompiledBody.flags) & FunctionFlag.KeepsArguments) !== 0;
  store32(feedback, Feedback.length, words);
  store32(feedback, Feedback.frameBytes, Frame.registers + (loadU16(body, CompiledBody.registerCount) << 2));
  store32(feedback, Feedback.keepsArguments, keepsArguments ? 1 : 0);
  store32(feedback, Feedback.parameterCount, loadU16(body, CompiledBody.parameterCount));
  store32(feedback, Feedback.start, code + ByteArray.TAIL);
  const weighed = Math.min(lengthOf(code), load32(State.warmthMaxBytes));
  const warmth = load32(State.warmthBase) + weighed * load32(State.warmthPerByte);
  store32(feedback, Feedback.warmth, warmth);
  store32(feedback, Feedback.firstWarmth, warmth);
  store(feedback, Feedback.executable, executable);
  store(feedback, Feedback.realm, load(executable, Executable.realm));
  store(feedback, Feedback.constants, load(body, CompiledBody.constants));
  initialize(feedback, Feedback.optimized, UNDEFINED);
  store(executable, Executable.feedback, feedback);
  const flags = loadU8(executable, Executable.flags) & ~ExecutableFlag.NeedsFeedback;
  store8(executable, Executable.flags, keepsArguments ? flags | ExecutableFlag.KeepsArguments : flags);
  return 0 as Value;
}

/** Answers a RETRY for a call that has not begun, and so is not yet on the stack that the collector walks. */
function makeRoomForCall(frame: i32, room: i32): Value {
  if (!isBelowStackLimit(pastArguments(frame))) return overflow(frame);
  const waiting = moveAboveArguments(frame, 0);
  const needsReceiver = isSentinel(loadAt(frame, Frame.receiver));
  store32(waiting, Frame.unit, WAITING_UNIT);
  store32(waiting, Frame.environment, UNDEFINED);
  if (needsReceiver) store32(waiting, Frame.receiver, UNDEFINED);
  const outcome = makeRoom(waiting, room);
  store32(frame, Frame.callee, load32(waiting, Frame.callee));
  store32(frame, Frame.newTarget, load32(waiting, Frame.newTarget));
  if (!needsReceiver) store32(frame, Frame.receiver, load32(waiting, Frame.receiver));
  return outcome;
}

/** @inline */
function isMakingOverflowError(frame: i32): boolean {
  return load32(frame, Frame.framesLeft) <= OVERFLOW_FRAMES_LEFT;
}

function hasStackFor(frame: i32, end: i32): boolean {
  const framesLeft = load32(frame, Frame.framesLeft);
  if (isMakingOverflowError(frame))
    return framesLeft > OVERFLOW_FRAMES_LEFT - MAX_OVERFLOW_FRAMES && isBelowStackLimit(end - OVERFLOW_BYTES);
  if (framesLeft >= 0 && isBelowStackLimit(end)) return true;
  const isLibrary = hasFunctionFlag(loadAt(frame, Frame.callee), FunctionFlag.Native);
  return isLibrary && framesLeft >= -LibraryReserve.frames && isBelowStackLimit(end - LibraryReserve.bytes);
}

/** Turns a call into one that throws the RangeError. Zero, or EXCEPTION if even that has no room. */
function overflow(frame: i32): Value {
  if (isMakingOverflowError(frame)) return throwValue(Names["Maximum call stack size exceeded"]);
  refuseCall(frame, load32(frame, Frame.caller));
  store32(frame, Frame.framesLeft, OVERFLOW_FRAMES_LEFT);
  return 0 as Value;
}

/** Gives `new` its receiver. Zero, or a sentinel. */
function supplyReceiver(frame: i32): Value {
  const callee = loadAt(frame, Frame.callee);
  const newTarget = loadAt(frame, Frame.newTarget);
  if (!isConstructor(callee)) return callLibrary(Library.ThrowNotConstructor, callee);
  const receiver = prepareReceiver(callee, newTarget);
  if (receiver === MISS) {
    const values = createArrayFrom(frame + Frame.arguments, load32(frame, Frame.argumentCount));
    return isSentinel(values) ? values : callLibrary(Library.ConstructSlow, callee, newTarget, values);
  }
  if (isSentinel(receiver)) return receiver;
  store32(frame, Frame.receiver, receiver);
  return 0 as Value;
}

/** One attempt at `enter`. MISS means that the frame has changed, and must be tried again. @inline */
function attempt(frame: i32, room: i32, mayUseEntry: boolean, mayUseCode: boolean): Value {
  if (isSentinel(loadAt(frame, Frame.receiver))) {
    const outcome = supplyReceiver(frame);
    if (isSentinel(outcome)) return outcome;
  }
  const callee = loadAt(frame, Frame.callee);
  if (!isCallable(callee)) return callLibrary(Library.ThrowNotCallable, callee);
  if (typeOf(callee) === Type.JSBoundFunction && unbindCall(frame, callee)) return MISS;
  const executable = load(callee, JSFunction.executable);
  const flags = loadU8(executable, Executable.flags);
  if (flags !== 0 && loadAt(frame, Frame.newTarget) === UNDEFINED) {
    if ((flags & ExecutableFlag.ClassConstructor) !== 0) return callLibrary(Library.ThrowClassCall, callee);
    if ((flags & ExecutableFlag.HasEntry) !== 0 && mayUseEntry && load32(frame, Frame.framesLeft) >= 0) {
      const result = tryEntry(executable, loadAt(frame, Frame.receiver), frame, load32(frame, Frame.argumentCount));
      if (result !== MISS) return result;
    }
  }
  if ((flags & ExecutableFlag.NeedsFeedback) !== 0) {
    const outcome = prepareExecutable(executable);
    if (isSentinel(outcome)) return outcome;
  }
  if ((flags & UNTIL_NEXT_CALL) !== 0) {
    store8(executable, Executable.flags, flags & ~UNTIL_NEXT_CALL);
    if ((flags & ExecutableFlag.WantsTierUp) !== 0) hostTierUp(load(executable, Executable.feedback), frame, 0);
  }
  const code = load32(executable, Executable.code);
  if (code !== 0 && room > 0 && mayUseCode) return callCompiled(code, frame, room) as Value;

  const feedback = load(executable, Executable.feedback);
  const keepsArguments = load32(feedback, Feedback.keepsArguments) !== 0;
  const start = keepsArguments ? pastArguments(frame) : frame;
  if (!hasStackFor(frame, start + load32(feedback, Feedback.frameBytes))) {
    const outcome = overflow(frame);
    return isSentinel(outcome) ? outcome : MISS;
  }
  if (keepsArguments) moveAboveArguments(frame, load32(feedback, Feedback.parameterCount));
  setUpFrame(start, feedback);
  store32(start, Frame.pc, load32(feedback, Feedback.start));
  store32(State.stoppedFrame, 0, start);
  charge(1);
  return ENTERED;
}

/**
 * Makes the call in a frame that its caller has written. Gives its result, EXCEPTION or PAUSED; or ENTERED, when it
 * is for the interpreter to run. The two flags concern this callee, not one that takes its place.
 */
export function enter(frame: i32, room: i32, mayUseEntry: boolean, mayUseCode: boolean): Value {
  let replaced = false;
  for (;;) {
    let outcome = attempt(frame, room, mayUseEntry || replaced, mayUseCode || replaced);
    if (outcome === CALL_OUT) {
      writeCallOut(load32(frame, Frame.caller));
      replaced = true;
      // A chain of `call` and `apply` can go round for ever without making a frame.
      if (chargeAndPoll(1)) return EXCEPTION;
    } else if (outcome === RETRY) {
      outcome = makeRoomForCall(frame, room);
      if (isSentinel(outcome)) return outcome;
    } else if (outcome !== MISS) return outcome;
    else replaced = true;
  }
}
