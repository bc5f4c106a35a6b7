import { FunctionFlag } from "@flatplane/bytecode";
import { allocate, allocateFixed, store, storeItem, tryAllocate } from "@flatplane/heap/kernel";
import { type i32, load32, loadU16, store8, store16, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Cell,
  Environment,
  Executable,
  ExecutableFlag,
  Feedback,
  FunctionInfo,
  HOLE,
  Library,
  Realm,
  Shapes,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  callLibrary,
  currentRealm,
  initialize,
  initializeItem,
  isNullish,
  isReceiver,
  isSentinel,
  lengthOf,
  load,
  loadItem,
} from "@flatplane/layout/kernel";
import { createClosure } from "@flatplane/objects/kernel";

const SMALL_ENVIRONMENT = 64;

/** @inline */
function allocateEnvironment(parent: Value, size: i32): Value {
  const bytes = Environment.SIZE + (size << 2);
  const environment =
    size <= SMALL_ENVIRONMENT ? allocate(Shapes.Environment, bytes) : tryAllocate(Shapes.Environment, bytes);
  if (isSentinel(environment)) return environment;
  store32(environment, Environment.length, size);
  initialize(environment, Environment.parent, parent);
  return environment;
}

export function createEnvironment(parent: Value, size: i32, holes: i32): Value {
  const environment = allocateEnvironment(parent, size);
  if (isSentinel(environment)) return environment;
  for (let index = 0; index < size; index++) {
    initializeItem(environment, index, index < holes ? HOLE : UNDEFINED, Environment.TAIL);
  }
  return environment;
}

export function cloneEnvironment(original: Value): Value {
  const environment = allocateEnvironment(load(original, Environment.parent), lengthOf(original));
  if (isSentinel(environment)) return environment;
  for (let index = 0; index < lengthOf(original); index++) {
    initializeItem(environment, index, loadItem(original, index, Environment.TAIL), Environment.TAIL);
  }
  return environment;
}

/** A function literal's presence in the running realm. */
function createExecutable(info: Value): Value {
  const executable = allocateFixed(Shapes.Executable, Executable.SIZE);
  const entry = loadU16(info, FunctionInfo.entry);
  let flags: i32 = ExecutableFlag.NeedsFeedback;
  if (entry !== 0) flags |= ExecutableFlag.HasEntry;
  if ((load32(info, FunctionInfo.flags) & FunctionFlag.ClassConstructor) !== 0) {
    flags |= ExecutableFlag.ClassConstructor;
  }
  store8(executable, Executable.flags, flags);
  store16(executable, Executable.entry, entry);
  store(executable, Executable.info, info);
  store(executable, Executable.realm, currentRealm());
  initialize(executable, Executable.feedback, UNDEFINED);
  return executable;
}

/** The closures of one site share an Executable, which the site keeps. */
export function createClosureAt(info: Value, environment: Value, feedback: Value, slot: i32): Value {
  let executable = loadItem(feedback, slot, Feedback.TAIL);
  if (executable === 0) {
    executable = createExecutable(info);
    storeItem(feedback, slot, executable, Feedback.TAIL);
  }
  return createClosure(executable, environment);
}

/** The closure of a top level, in the running realm. */
export function instantiate(info: Value, environment: Value): Value {
  return createClosure(createExecutable(info), environment);
}

export function siteCell(feedback: Value, slot: i32): Value {
  const known = loadItem(feedback, slot, Feedback.TAIL);
  if (known !== 0) return known;
  const cell = allocate(Shapes.Cell, Cell.SIZE);
  initialize(cell, Cell.value, UNDEFINED);
  storeItem(feedback, slot, cell, Feedback.TAIL);
  return cell;
}

export function coerceThis(receiver: Value): Value {
  if (isReceiver(receiver)) return receiver;
  return isNullish(receiver) ? load(currentRealm(), Realm.globalThis) : callLibrary(Library.ToObject, receiver);
}
