/** Calls. Those of the kernel's own functions go straight to them, and any sentinel leaves it to the handler. */

import { type Instruction, Op, type OpcodeName } from "@flatplane/bytecode";
import type { KernelSignature } from "@flatplane/interpreter";
import {
  Executable,
  Frame,
  JSFunction,
  MAX_ENTRY_ARGUMENTS,
  Realm,
  Shape,
  State,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { Access, Instr, type Label } from "@flatplane/wasm";
import { Local, type MacroAssembler, type Template } from "../macro-assembler.ts";

const MAX_INLINE_ARGUMENTS = 8;
/** These always answer with a call. */
const FORWARDING_ENTRIES = ["functionCallEntry", "functionApplyEntry"];

/** The fast entry that a call with this many arguments tries, if it has one. */
function entryOf({ subject, linkage }: MacroAssembler, executable: Value, count: number): KernelSignature | null {
  if (count > MAX_ENTRY_ARGUMENTS || subject.view.load(executable, Executable.realm) !== subject.realm) return null;
  const entry = linkage.entries[subject.view.loadU16(executable, Executable.entry)];
  return entry && !FORWARDING_ENTRIES.includes(entry.name) ? entry : null;
}

function receiverOf(masm: MacroAssembler, at: Instruction): MacroAssembler {
  return at.op === Op.CallMethod ? masm.register(at.operand("receiver")) : masm.constant(UNDEFINED);
}

function callEntry(masm: MacroAssembler, at: Instruction, { name, parameters }: KernelSignature, slow: Label): void {
  if (parameters.length > 0) receiverOf(masm, at);
  for (let index = 0; index < parameters.length - 1; index++) {
    if (index === MAX_ENTRY_ARGUMENTS) masm.constant(at.listLength);
    else if (index < at.listLength) masm.register(at.listRegister(index));
    else masm.constant(UNDEFINED);
  }
  masm.call(name).acceptResult(slow);
}

/** Writes what only the site knows of the callee's frame, and leaves both frames. */
function beginFrame(masm: MacroAssembler, at: Instruction): MacroAssembler {
  const top = masm.subject.frameBytes;
  masm
    .get(Local.frame)
    .constant(masm.subject.start + at.next)
    .store(Frame.pc);
  masm
    .get(Local.frame)
    .constant(at.listLength)
    .store(top + Frame.argumentCount);
  receiverOf(masm.get(Local.frame), at).store(top + Frame.receiver);
  for (let index = 0; index < at.listLength; index++) {
    masm
      .get(Local.frame)
      .register(at.listRegister(index))
      .store(top + Frame.arguments + 4 * index);
  }
  return masm.get(Local.frame).get(Local.frame).with(Instr.i32Add, top);
}

function finishCall(masm: MacroAssembler, kernelFunction: string): void {
  masm.get(Local.room).call(kernelFunction).tee(Local.accumulator).isSentinel().brIf(masm.leave);
}

const callAtSite: Template = (masm, at) => {
  const { subject } = masm;
  const slot = at.operand("slot");
  const known = subject.word(slot);
  if (known === 0 || at.listLength > MAX_INLINE_ARGUMENTS) return masm.step(at);
  const isFunction = subject.view.typeOf(known) === Type.JSFunction;
  const executable = isFunction ? subject.view.load(known, JSFunction.executable) : undefined;
  const entry = executable && entryOf(masm, executable, at.listLength);
  if (!entry) {
    beginFrame(masm, at)
      .register(at.operand("callee"))
      .constant(subject.feedback + 4 * slot);
    return finishCall(masm, "callAtBaselineSite");
  }
  masm.fastPath(at, (slow) => {
    masm.register(at.operand("callee")).tee(Local.a).isPointer().brUnless(slow);
    masm.shape(Local.a).code.access(Access.i32Load8U, Shape.type);
    masm.with(Instr.i32Ne, Type.JSFunction).brIf(slow);
    masm.get(Local.a).load(JSFunction.executable).with(Instr.i32Ne, subject.embed(executable)).brIf(slow);
    callEntry(masm, at, entry, slow);
  });
};

/** How a Value becomes a parameter of each annotation that needs no call for that. */
const UNWRAP: Record<string, ((masm: MacroAssembler) => unknown) | undefined> = {
  Value: () => {},
  i32: (masm) => masm.with(Instr.i32ShrS, 1),
  boolean: (masm) => masm.with(Instr.i32Eq, TRUE),
};

export const calls: Partial<Record<OpcodeName, Template>> = {
  Call: callAtSite,
  CallMethod: callAtSite,

  CallLibrary(masm, at) {
    const { subject } = masm;
    const index = at.operand("index");
    const callee = subject.view.load(subject.realm, Realm.TAIL, index);
    const isFixed = subject.view.typeOf(callee) === Type.JSFunction && !masm.linkage.mutableSlots.includes(index);
    if (!isFixed || at.listLength > MAX_INLINE_ARGUMENTS) return masm.step(at);
    const executable = subject.view.load(callee, JSFunction.executable);
    const entry = entryOf(masm, executable, at.listLength);
    if (entry) return masm.fastPath(at, (slow) => callEntry(masm, at, entry, slow));
    if (subject.view.load(executable, Executable.feedback) === UNDEFINED) return masm.step(at);
    finishCall(beginFrame(masm, at).global(subject.realm + Realm.TAIL + 4 * index), "callFromBaseline");
  },

  CallIntrinsic(masm, at) {
    const { name, parameters, result } = masm.linkage.intrinsics[at.operand("index")];
    const leavesDefaults = masm.linkage.wasmTypes[name].indexOf(":") !== parameters.length;
    const isPlain = ["Value", "boolean", "void"].includes(result) && parameters.every((type) => UNWRAP[type]);
    if (leavesDefaults || !isPlain) return masm.step(at);
    const call = (): void => {
      masm.constant(0).get(Local.frame).store(State.frame);
      for (let index = 0; index < parameters.length; index++)
        UNWRAP[parameters[index]]!(masm.register(at.listRegister(index)));
      masm.call(name);
    };
    if (result === "boolean") return masm.test(at, false, call);
    call();
    if (result === "void") return void masm.constant(UNDEFINED).setAccumulator();
    masm.tee(Local.accumulator).isSentinel().code.if();
    masm
      .get(Local.frame)
      .constant(masm.subject.start + at.offset)
      .constant(at.next - at.offset)
      .accumulator();
    finishCall(masm, "settleInstruction");
    masm.code.end();
  },
};
