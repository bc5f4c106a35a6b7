import { At } from "@flatplane/bytecode";
import { callCompiled, type i32, load32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Executable,
  ExecutableFlag,
  Feedback,
  Frame,
  JSFunction,
  MEGAMORPHIC,
  MISS,
  Roots,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { isCallable, isReceiver, isSentinel, isSmi, libraryValue, load, loadAt } from "@flatplane/layout/kernel";
import { callWithArray, constructWithArray } from "../calls/call-out.ts";
import { tryEntry } from "../calls/entries.ts";
import { noteCallee, noteConstruct } from "../calls/feedback.ts";
import { fitsOnStack, setUpFrame, writeCallHeader } from "../calls/frames.ts";
import { prepareReceiver } from "../calls/receiver.ts";
import { isBudgetSpent } from "../exits.ts";
import {
  flagOperand,
  gatherRegisters,
  indexOperand,
  type Machine,
  produce,
  readRegister,
  siteOperand,
  stackTop,
  stop,
} from "../machine.ts";
import { CALL_WARMTH, ENTERED, NEEDS_CALL, NEEDS_SAFEPOINT } from "../signals.ts";

const NOT_PLAIN_FOR_NEW = ~(ExecutableFlag.ClassConstructor | ExecutableFlag.HasEntry);

/** Begins a callee that needs nothing special, in the frame written at `top`. @inline */
function begin(vm: Machine, size: i32, top: i32, executable: Value): boolean {
  store32(vm.frame, Frame.pc, vm.pc + size);
  const code = load32(executable, Executable.code);
  if (code !== 0 && vm.room > 0) {
    vm.accumulator = UNDEFINED;
    const result = callCompiled(code, top, vm.room) as Value;
    store32(Roots.realm, 0, load(vm.feedback, Feedback.realm));
    if (isSentinel(result)) return stop(vm, size, result);
    vm.accumulator = result;
    // A chain of returns allocates too.
    return isBudgetSpent() ? stop(vm, size, NEEDS_SAFEPOINT) : produce(vm, size, result);
  }
  const feedback = load(executable, Executable.feedback);
  if (!fitsOnStack(top, feedback)) return stop(vm, size, NEEDS_CALL);
  setUpFrame(top, feedback);
  vm.frame = top;
  vm.feedback = feedback;
  vm.pc = load32(feedback, Feedback.start);
  vm.accumulator = UNDEFINED;
  const budget = load32(State.budget) - 1;
  store32(State.budget, 0, budget);
  if (budget <= 0 || load32(feedback, Feedback.warmth) <= 0) return stop(vm, 0, ENTERED);
  return true;
}

/** Calls a callable whose arguments are in place at `top`. @inline */
export function finishCall(vm: Machine, size: i32, top: i32, callee: Value, receiver: Value, count: i32): boolean {
  const executable = load(callee, JSFunction.executable);
  const flags = loadU8(executable, Executable.flags);
  if ((flags & ExecutableFlag.HasEntry) !== 0) {
    const result = tryEntry(executable, receiver, top, count);
    if (!isSentinel(result)) return produce(vm, size, result);
    if (result !== MISS) return stop(vm, size, result);
  }
  writeCallHeader(top, vm.frame, callee, UNDEFINED, receiver, count);
  if ((flags & ~ExecutableFlag.HasEntry) !== 0) return stop(vm, size, NEEDS_CALL);
  return begin(vm, size, top, executable);
}

/** @inline */
function callAtSite(vm: Machine, fixedSize: i32, slot: i32, callee: Value, receiver: Value): boolean {
  const top = stackTop(vm);
  const size = gatherRegisters(vm, fixedSize, top + Frame.arguments);
  const count = flagOperand(vm, fixedSize - 1);
  const known = loadAt(siteOperand(vm, slot), Feedback.TAIL);
  if (callee !== known || isSmi(callee)) {
    if (!isCallable(callee)) {
      writeCallHeader(top, vm.frame, callee, UNDEFINED, receiver, count);
      return stop(vm, size, NEEDS_CALL);
    }
    if (known !== MEGAMORPHIC && known !== load(callee, JSFunction.executable)) {
      noteCallee(callee, vm.feedback, indexOperand(vm, slot));
    }
  }
  return finishCall(vm, size, top, callee, receiver, count);
}

/** @inline */
export function Call(vm: Machine): boolean {
  return callAtSite(vm, At.Call.SIZE, At.Call.slot, readRegister(vm, At.Call.callee), UNDEFINED);
}

/** @inline */
export function CallMethod(vm: Machine): boolean {
  const callee = readRegister(vm, At.CallMethod.callee);
  return callAtSite(vm, At.CallMethod.SIZE, At.CallMethod.slot, callee, readRegister(vm, At.CallMethod.receiver));
}

/** @inline */
export function CallLibrary(vm: Machine): boolean {
  const top = stackTop(vm);
  const size = gatherRegisters(vm, At.CallLibrary.SIZE, top + Frame.arguments);
  const callee = libraryValue(indexOperand(vm, At.CallLibrary.index));
  return finishCall(vm, size, top, callee, UNDEFINED, flagOperand(vm, At.CallLibrary.values));
}

/** @inline */
export function Construct(vm: Machine): boolean {
  const top = stackTop(vm);
  const size = gatherRegisters(vm, At.Construct.SIZE, top + Frame.arguments);
  const callee = readRegister(vm, At.Construct.callee);
  const site = siteOperand(vm, At.Construct.slot);
  if (loadAt(site, Feedback.TAIL) !== callee || loadAt(site, Feedback.TAIL + 4) !== vm.accumulator) {
    noteConstruct(callee, vm.accumulator, vm.feedback, indexOperand(vm, At.Construct.slot));
  }
  const receiver = prepareReceiver(callee, vm.accumulator);
  writeCallHeader(top, vm.frame, callee, vm.accumulator, receiver, flagOperand(vm, At.Construct.values));
  if (isSentinel(receiver)) return stop(vm, size, NEEDS_CALL);
  const executable = load(callee, JSFunction.executable);
  if ((loadU8(executable, Executable.flags) & NOT_PLAIN_FOR_NEW) !== 0) return stop(vm, size, NEEDS_CALL);
  return begin(vm, size, top, executable);
}

/** @inline */
export function CallWithArray(vm: Machine): boolean {
  const callee = readRegister(vm, At.CallWithArray.callee);
  const receiver = readRegister(vm, At.CallWithArray.receiver);
  noteCallee(callee, vm.feedback, indexOperand(vm, At.CallWithArray.slot));
  return stop(vm, At.CallWithArray.SIZE, callWithArray(callee, receiver, readRegister(vm, At.CallWithArray.array)));
}

/** @inline */
export function ConstructWithArray(vm: Machine): boolean {
  const callee = readRegister(vm, At.ConstructWithArray.callee);
  const array = readRegister(vm, At.ConstructWithArray.array);
  noteConstruct(callee, vm.accumulator, vm.feedback, indexOperand(vm, At.ConstructWithArray.slot));
  return stop(vm, At.ConstructWithArray.SIZE, constructWithArray(callee, vm.accumulator, array));
}

/** @inline */
export function Return(vm: Machine): boolean {
  const ran = vm.pc - load32(vm.feedback, Feedback.start) + CALL_WARMTH;
  store32(vm.feedback, Feedback.warmth, load32(vm.feedback, Feedback.warmth) - ran);
  if (loadAt(vm.frame, Frame.newTarget) !== UNDEFINED && !isReceiver(vm.accumulator)) {
    vm.accumulator = loadAt(vm.frame, Frame.receiver);
  }
  const caller = load32(vm.frame, Frame.caller);
  if (caller === vm.boundary) return stop(vm, 0, vm.accumulator);
  vm.frame = caller;
  vm.feedback = loadAt(caller, Frame.unit);
  vm.pc = load32(caller, Frame.pc);
  store32(Roots.realm, 0, load(vm.feedback, Feedback.realm));
  // A chain of returns allocates too.
  if (load32(State.budget) <= 0) return stop(vm, 0, NEEDS_SAFEPOINT);
  return produce(vm, 0, vm.accumulator);
}
