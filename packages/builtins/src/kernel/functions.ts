import { FunctionFlag } from "@flatplane/bytecode";
import { store } from "@flatplane/heap/kernel";
import { hasFunctionFlag, prepareExecutable } from "@flatplane/interpreter/kernel";
import { type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Executable,
  Feedback,
  FunctionInfo,
  JSFunction,
  MISS,
  Names,
  Realm,
  Script,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  currentRealm,
  hasType,
  infoOfFunction,
  isCallable,
  isReceiver,
  isSentinel,
  lengthOf,
  load,
  loadItem,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  codeUnitAt,
  createObjectOfType,
  type FlatString,
  flatten,
  type Key,
  ownValue,
  substring,
} from "@flatplane/objects/kernel";

/** FALSE only if the callable can never see the argument at this index. It may compile it, and give a sentinel. */
export function mayReadArgument(callable: Value, index: i32): Value {
  if (hasFunctionFlag(callable, FunctionFlag.Native)) return TRUE;
  const executable = load(callable, JSFunction.executable);
  if (load(executable, Executable.feedback) === UNDEFINED) {
    const outcome = prepareExecutable(executable);
    if (isSentinel(outcome)) return outcome;
  }
  const feedback = load(executable, Executable.feedback);
  return booleanValue(
    load32(feedback, Feedback.keepsArguments) !== 0 || load32(feedback, Feedback.parameterCount) > index,
  );
}

/** Names a library function's literal. The first of its closures to ask decides. */
export function exposeFunction(method: Value, name: Key): void {
  const info = infoOfFunction(method);
  if (hasFunctionFlag(method, FunctionFlag.Exposed)) return;
  store32(info, FunctionInfo.flags, load32(info, FunctionInfo.flags) | FunctionFlag.Exposed);
  store(info, FunctionInfo.name, name);
}

export function sourceTextOf(guestFunction: Value): Value {
  const info = infoOfFunction(guestFunction);
  const source = flatten(load(load(info, FunctionInfo.script), Script.source));
  if (isSentinel(source)) return source;
  return substring(source, load32(info, FunctionInfo.start), load32(info, FunctionInfo.end));
}

/** What another realm has in the top-level variable that holds `intrinsic` in this one. */
export function counterpartIn(realm: Value, intrinsic: Value): Value {
  const own = currentRealm();
  if (realm === own) return intrinsic;
  for (let slot = 0; slot < lengthOf(own); slot++) {
    if (loadItem(own, slot, Realm.TAIL) === intrinsic) return loadItem(realm, slot, Realm.TAIL);
  }
  return intrinsic;
}

export function prototypeFromConstructorEntry(_receiver: Value, maker: Value): Value {
  if (!hasType(maker, Type.JSFunction)) return MISS;
  const prototype = ownValue(maker, Names.prototype);
  return isReceiver(prototype) ? prototype : MISS;
}

export function createFromConstructorEntry(receiver: Value, maker: Value, _fallback: Value, type: Value): Value {
  const prototype = prototypeFromConstructorEntry(receiver, maker);
  return prototype === MISS ? MISS : createObjectOfType(prototype, type === UNDEFINED ? Type.JSObject : smiValue(type));
}

export function requireCallableEntry(_receiver: Value, value: Value): Value {
  return isCallable(value) ? UNDEFINED : MISS;
}

/** Whether it has only letters, and digits after the first. */
export function isAsciiWord(text: FlatString): boolean {
  for (let index = 0; index < lengthOf(text); index++) {
    const unit = codeUnitAt(text, index);
    if (!lessUnsigned((unit | 0x20) - 0x61, 26) && (index === 0 || !lessUnsigned(unit - 0x30, 10))) return false;
  }
  return lengthOf(text) > 0;
}
