/** What optimized code calls for the rare or bulky part of an instruction. */

import { store } from "@flatplane/heap/kernel";
import {
  callCompiled,
  countOnes,
  type f64,
  type i32,
  load32,
  loadU8,
  store32,
} from "@flatplane/kernel-compiler/machine";
import {
  CALL_OUT,
  CallOut,
  EXCEPTION,
  Executable,
  ExecutableFlag,
  Feedback,
  type Field,
  Frame,
  JSArray,
  JSFunction,
  MISS,
  OptimizedCode,
  Roots,
  SCRATCH,
  ShapeFlag,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  callFunction,
  hasType,
  initialize,
  isCallable,
  isSentinel,
  lengthOf,
  load,
  loadAt,
  shapeOf,
  smi,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  boxNumber,
  createReceiver,
  hasShapeFlag,
  holesAreAbsent,
  isFastElements,
  storeFastElement,
} from "@flatplane/objects/kernel";
import { HOT } from "../../tier.ts";
import { writeCallOut } from "../calls/call-out.ts";
import { call } from "../driver.ts";
import { throwValue } from "../exceptions.ts";
import { safepoint } from "../exits.ts";
import { callIntrinsic, hostDeoptimized } from "../host.ts";

/** A callee with any of these takes the general call. */
const NOT_PLAIN = ~ExecutableFlag.KeepsArguments;
const NEEDS_NOTICE = ExecutableFlag.WantsTierUp | ExecutableFlag.Uncalled;
/** A store further past the end than this may turn the elements into a dictionary, which is for `setKeyed` to say. */
const MAX_GAP = 64;
const FIRST_HANDOVER = 32;

/** `call`, with the shortest way to compiled code. @tail */
export function callFromCode(frame: i32, room: i32): Value {
  const callee = loadAt(frame, Frame.callee);
  if (isCallable(callee)) {
    const executable = load(callee, JSFunction.executable);
    const code = load32(executable, Executable.code);
    if (code !== 0 && (loadU8(executable, Executable.flags) & NOT_PLAIN) === 0) {
      return callCompiled(code, frame, room) as Value;
    }
  }
  return call(frame, room);
}

/** For a callee that is known to have this Executable, and to allow this kind of call. @tail */
export function callExecutable(executable: Value, frame: i32, room: i32): Value {
  const code = load32(executable, Executable.code);
  if (code !== 0 && (loadU8(executable, Executable.flags) & NEEDS_NOTICE) === 0) {
    return callCompiled(code, frame, room) as Value;
  }
  store32(Roots.realm, 0, load(executable, Executable.realm));
  return call(frame, room);
}

export function padArguments(frame: i32, parameterCount: i32): void {
  for (let index = load32(frame, Frame.argumentCount); index < parameterCount; index++) {
    store32(frame + (index << 2), Frame.arguments, UNDEFINED);
  }
}

/** Makes the call that an operation asked for, if it did. */
export function finishOperation(result: Value, site: i32, frame: i32, room: i32): Value {
  store32(frame, Frame.pc, site);
  if (result !== CALL_OUT) return result;
  const callee = writeCallOut(frame);
  const outcome =
    isSentinel(loadAt(callee, Frame.receiver)) || loadAt(callee, Frame.newTarget) !== UNDEFINED
      ? call(callee, room)
      : callFromCode(callee, room);
  const unit = loadAt(frame, Frame.unit);
  store32(Roots.realm, 0, load(load(unit, OptimizedCode.feedback), Feedback.realm));
  return outcome;
}

/** For the sentinel of a built-in's fast entry: the call that it asked for, or else a call of the built-in's body. */
export function afterEntry(
  result: Value,
  callee: Value,
  receiver: Value,
  count: i32,
  first: Value,
  second: Value,
  third: Value,
): Value {
  if (result === CALL_OUT || result === EXCEPTION) return result;
  store32(CallOut.third, 0, third);
  return callFunction(callee, receiver, count, first, second);
}

export function safepointInCode(frame: i32, room: i32): Value {
  const code = loadAt(frame, Frame.unit);
  const count = load32(code, OptimizedCode.safepoints) + 1;
  store32(code, OptimizedCode.safepoints, count);
  if (count === load32(code, OptimizedCode.hotAt)) hostDeoptimized(code, HOT);
  return safepoint(frame, room);
}

/**
 * A safepoint, which now and then gives MISS to send a long loop through the interpreter. The host never moves a
 * running activation to its own optimized code, so only one that starts anew can gain from that.
 */
export function safepointInLoop(frame: i32, room: i32): Value {
  const count = load32(loadAt(frame, Frame.unit), OptimizedCode.safepoints) + 1;
  const outcome = safepointInCode(frame, room);
  return !isSentinel(outcome) && count >= FIRST_HANDOVER && countOnes(count) === 1 ? MISS : outcome;
}

export function throwFrom(value: Value, thrower: Value, offset: i32): Value {
  store32(Roots.thrower, 0, thrower);
  store32(Roots.throwOffset, 0, smi(offset));
  return throwValue(value);
}

/** For a field of doubles that has no box yet. */
export function storeInNewBox(holder: Value, field: Field, value: f64): void {
  store(holder, field, (boxNumber(value) - 2) as Value);
}

/** Fills a hole, or grows or widens fast elements. Any sentinel means that nothing was done. */
export function extendElements(object: Value, index: i32, value: Value): Value {
  const elements = load(object, JSArray.elements);
  if (index < 0 || index > lengthOf(elements) + MAX_GAP || !isFastElements(elements)) return MISS;
  if (!holesAreAbsent(object) || hasShapeFlag(shapeOf(object), ShapeFlag.Unique)) return MISS;
  const result = storeFastElement(object, index, value);
  if (!isSentinel(result) && typeOf(object) === Type.JSArray && smi(index) >= load(object, JSArray.length)) {
    initialize(object, JSArray.length, smi(index + 1));
  }
  return result;
}

/** The `this` of a base constructor; MISS when making it would change anything else. */
export function createUsualReceiver(newTarget: Value): Value {
  const isUsual = hasType(newTarget, Type.JSFunction) && load(newTarget, JSFunction.instanceShape) !== UNDEFINED;
  return isUsual ? createReceiver(newTarget, newTarget) : MISS;
}

/** For an intrinsic whose call leaves parameters to their defaults, which only its wrapper knows. */
export function callIntrinsicWith(index: i32, first: Value, second: Value, third: Value, fourth: Value): Value {
  store32(SCRATCH, 0, first);
  store32(SCRATCH, 4, second);
  store32(SCRATCH, 8, third);
  store32(SCRATCH, 12, fourth);
  return callIntrinsic(index, SCRATCH);
}
