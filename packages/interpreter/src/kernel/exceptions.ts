import { FunctionFlag } from "@flatplane/bytecode";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  CompiledBody,
  EXCEPTION,
  Executable,
  Feedback,
  Frame,
  FunctionInfo,
  Roots,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { charge, lengthOf, load, loadAt, loadItem, smi, smiValue } from "@flatplane/layout/kernel";

export function throwValue(value: Value): Value {
  store32(Roots.exception, 0, value);
  return EXCEPTION;
}

/** @inline */
function infoOf(feedback: Value): Value {
  return load(load(feedback, Feedback.executable), Executable.info);
}

/** Throws from the instruction at `pc`, and notes the place, for a value that has no stack of its own. */
export function throwAt(value: Value, frame: i32, pc: i32): Value {
  const feedback = loadAt(frame, Frame.unit);
  const native = (load32(infoOf(feedback), FunctionInfo.flags) & FunctionFlag.Native) !== 0;
  store32(Roots.thrower, 0, native ? UNDEFINED : loadAt(frame, Frame.callee));
  store32(Roots.throwOffset, 0, smi(pc - load32(feedback, Feedback.start)));
  return throwValue(value);
}

/** Moves an interpreter frame's pc to its handler for the pending exception, and says whether it has one. */
export function enterHandler(frame: i32): boolean {
  if (load32(State.terminating) !== 0) return false;
  const feedback = loadAt(frame, Frame.unit);
  const handlers = load(load(infoOf(feedback), FunctionInfo.body), CompiledBody.handlers);
  const start = load32(feedback, Feedback.start);
  const offset = smi(load32(frame, Frame.pc) - 1 - start);
  charge(1 + (lengthOf(handlers) >> 4));
  for (let index = 0; index < lengthOf(handlers); index += 3) {
    if (offset >= loadItem(handlers, index) && offset < loadItem(handlers, index + 1)) {
      store32(frame, Frame.pc, start + smiValue(loadItem(handlers, index + 2)));
      return true;
    }
  }
  return false;
}

/** The pending exception, which is then no longer held. */
export function takeException(): Value {
  const exception = loadAt(Roots.exception);
  store32(Roots.exception, 0, UNDEFINED);
  return exception;
}
