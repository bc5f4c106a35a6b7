/** How baseline code starts on an interpreter frame, and gives it back. */

import { ENTERED, NEEDS_SAFEPOINT } from "@flatplane/interpreter";
import { Feedback, Frame, JSFunction, Roots, State, UNDEFINED } from "@flatplane/layout";
import { Access, Instr, Simd } from "@flatplane/wasm";
import { Local, type MacroAssembler } from "./macro-assembler.ts";

/** An estimate for this code's own frame and the handler that it calls through. */
const NATIVE_FRAME_BYTES = 256;

/** A frame address with this bit asks for the loop at the frame's pc, rather than a new call. */
export const TAKES_OVER = 1;

/** Leaves whether any budget is left. */
export function spendBudget(masm: MacroAssembler): MacroAssembler {
  masm.constant(0).global(State.budget).with(Instr.i32Sub, 1).tee(Local.b).store(State.budget);
  return masm.get(Local.b).with(Instr.i32GtS, 0);
}

/** Lets the driver deal with a signal, and go on from a bytecode offset. */
export function handOver(masm: MacroAssembler, offset: number, signal: number): void {
  masm
    .get(Local.frame)
    .constant(masm.subject.start + offset)
    .store(Frame.pc);
  masm.constant(signal).setAccumulator().code.br(masm.leave);
}

/** Leaves the rest of the call, or of this turn of a loop, to the interpreter. */
export function interpretFrom(masm: MacroAssembler, offset: number): void {
  masm.constant(0).accumulator().store(Roots.accumulator);
  handOver(masm, offset, NEEDS_SAFEPOINT);
}

function declineUnlessItFits(masm: MacroAssembler): void {
  const { frameBytes, keepsArguments } = masm.subject;
  masm.global(State.stackLimit).get(Local.frame).op(Instr.i32Sub).with(Instr.i32Sub, frameBytes);
  if (keepsArguments) {
    masm
      .get(Local.frame)
      .load(Frame.argumentCount)
      .with(Instr.i32Shl, 2)
      .with(Instr.i32Add, Frame.arguments)
      .op(Instr.i32Sub);
  }
  masm
    .get(Local.frame)
    .load(Frame.framesLeft)
    .op(Instr.i32Or)
    .get(Local.room)
    .op(Instr.i32Or)
    .with(Instr.i32LtS, 0)
    .code.if();
  masm.get(Local.frame).get(Local.room).call("interpretCall").code.return().end();
}

function fillRegisters(masm: MacroAssembler): void {
  const { subject } = masm;
  const locals = Frame.arguments + 4 * subject.parameterCount;
  if (subject.parameterCount > 0) {
    masm.get(Local.frame).load(Frame.argumentCount).with(Instr.i32LtS, subject.parameterCount).code.if();
    masm.get(Local.frame).constant(subject.parameterCount).call("padArguments").code.end();
  }
  for (let offset = locals; offset < subject.frameBytes; offset += 16) {
    masm.get(Local.frame).constant(UNDEFINED).op(Simd.i32x4Splat).code.access(Access.v128Store, offset);
  }
}

function beginCall(masm: MacroAssembler): void {
  const { subject } = masm;
  declineUnlessItFits(masm);
  if (subject.keepsArguments)
    masm.get(Local.frame).constant(subject.parameterCount).call("moveAboveArguments").set(Local.frame);
  masm.get(Local.frame).constant(subject.feedback).store(Frame.unit);
  masm.get(Local.frame).get(Local.frame).load(Frame.callee).load(JSFunction.environment).store(Frame.environment);
  fillRegisters(masm);
  spendBudget(masm)
    .global(subject.feedback + Feedback.warmth)
    .with(Instr.i32GtS, 0)
    .op(Instr.i32And)
    .op(Instr.i32Eqz)
    .code.if();
  handOver(masm, 0, ENTERED);
  masm.code.end();
}

/**
 * Wraps the body. Local `entry` is zero for a call. For a loop that is taken over, it is one more than the offset of
 * the loop's header until that is reached, and then -1.
 */
export function emitFunction(masm: MacroAssembler, hasLoops: boolean, emitBody: () => void): void {
  const { code, subject } = masm;
  masm.constant(UNDEFINED).setAccumulator();
  masm.get(Local.room).with(Instr.i32Sub, NATIVE_FRAME_BYTES).set(Local.room);
  masm.constant(0).constant(subject.realm).store(Roots.realm);
  masm.leave = code.block();
  if (hasLoops) {
    masm.get(Local.frame).with(Instr.i32And, TAKES_OVER).code.if();
    masm.get(Local.frame).with(Instr.i32Xor, TAKES_OVER).tee(Local.frame).load(Frame.pc);
    masm
      .with(Instr.i32Sub, subject.start - 1)
      .set(Local.entry)
      .code.else();
  }
  beginCall(masm);
  if (hasLoops) code.end();
  emitBody();
  code.end(masm.leave);
  if (hasLoops) {
    // The driver is the caller already, so nothing nests however often a loop leaves and comes back.
    masm.get(Local.entry).code.if();
    masm.accumulator().code.return().end();
  }
  masm.get(Local.frame).accumulator().get(Local.room).call("leaveBaseline");
}
