import { type i32, loadU16 } from "@flatplane/kernel-compiler/machine";
import { Executable, Frame, MAX_ENTRY_ARGUMENTS, MISS, RETRY, UNDEFINED, type Value } from "@flatplane/layout";
import { callFunction, currentRealm, isCallable, isNullish, load, loadAt } from "@flatplane/layout/kernel";
import { callEntry } from "../host.ts";
import { isPlainList } from "./arguments.ts";
import { callWithArray } from "./call-out.ts";

/** Tries a built-in's frameless entry on the arguments in a frame. MISS means that its body must run. */
export function tryEntry(executable: Value, receiver: Value, frame: i32, count: i32): Value {
  if (count > MAX_ENTRY_ARGUMENTS || load(executable, Executable.realm) !== currentRealm()) return MISS;
  const first = count > 0 ? loadAt(frame, Frame.arguments) : UNDEFINED;
  const second = count > 1 ? loadAt(frame, Frame.arguments + 4) : UNDEFINED;
  const third = count > 2 ? loadAt(frame, Frame.arguments + 8) : UNDEFINED;
  const result = callEntry(loadU16(executable, Executable.entry), receiver, first, second, third, count);
  return result === RETRY ? MISS : result;
}

export function functionCallEntry(receiver: Value, first: Value, second: Value, third: Value, count: i32): Value {
  return isCallable(receiver) ? callFunction(receiver, first, Math.max(count - 1, 0), second, third) : MISS;
}

export function functionApplyEntry(receiver: Value, first: Value, second: Value): Value {
  if (!isCallable(receiver)) return MISS;
  if (isNullish(second)) return callFunction(receiver, first);
  return isPlainList(second) ? callWithArray(receiver, first, second) : MISS;
}
