import { At, decode, FunctionFlag, type OpcodeName } from "@flatplane/bytecode";
import { CALL_WARMTH, LOOPED } from "@flatplane/interpreter";
import { Assumption, Feedback, Frame, HOLE, NULL, Protectors, State, UNDEFINED } from "@flatplane/layout";
import { Instr } from "@flatplane/wasm";
import { handOver, spendBudget } from "../frames.ts";
import { Local, type MacroAssembler, type Template } from "../macro-assembler.ts";
import { isNullish, isObject, isTruthy } from "./operators.ts";

type Condition = (masm: MacroAssembler) => MacroAssembler;

const jumpIf =
  (condition: Condition): Template =>
  (masm, at) =>
    condition(masm).brIf(masm.jumpTo(at.operand("target")));

const not =
  (condition: Condition): Condition =>
  (masm) =>
    condition(masm).op(Instr.i32Eqz);

const is =
  (word: number): Condition =>
  (masm) =>
    masm.accumulator().with(Instr.i32Eq, word);

/** Leaves the new warmth in local `a`. */
function cool(masm: MacroAssembler, by: number): MacroAssembler {
  const warmth = masm.subject.feedback + Feedback.warmth;
  return masm.constant(0).global(warmth).with(Instr.i32Sub, by).tee(Local.a).store(warmth);
}

export const jumps: Partial<Record<OpcodeName, Template>> = {
  Jump: (masm, at) => masm.code.br(masm.jumpTo(at.operand("target"))),
  JumpIfTruthy: jumpIf(isTruthy),
  JumpIfFalsy: jumpIf(not(isTruthy)),
  JumpIfUndefined: jumpIf(is(UNDEFINED)),
  JumpIfNotUndefined: jumpIf(not(is(UNDEFINED))),
  JumpIfNull: jumpIf(is(NULL)),
  JumpIfNotNull: jumpIf(not(is(NULL))),
  JumpIfHole: jumpIf(is(HOLE)),
  JumpIfNotHole: jumpIf(not(is(HOLE))),
  JumpIfNullish: jumpIf(isNullish),
  JumpIfNotNullish: jumpIf(not(isNullish)),
  JumpIfObject: jumpIf(isObject),
  JumpIfNothingToClose: jumpIf((masm) =>
    masm
      .global(Protectors.arrayIterator + Assumption.holds)
      .accumulator()
      .isPointer()
      .op(Instr.i32GtU),
  ),
  JumpIfNotFastArray(masm, at) {
    masm
      .accumulator()
      .constant(masm.subject.feedback + 4 * at.operand("slot"))
      .call("testFastArray");
    masm.brUnless(masm.jumpTo(at.operand("target")));
  },

  /** The driver deals with a spent budget, a warm function and optimized code for the loop, and then comes back. */
  JumpLoop(masm, at) {
    const header = at.operand("target");
    masm.subject.loopSlots.push(at.operand("slot"));
    spendBudget(cool(masm, at.offset - header))
      .get(Local.a)
      .with(Instr.i32GtS, 0)
      .op(Instr.i32And);
    masm.siteWord(at.operand("slot")).isPointer().op(Instr.i32GtU).brIf(masm.loops.get(at.offset)!);
    masm
      .constant(0)
      .constant(masm.subject.start + at.offset)
      .store(State.stoppedPc);
    handOver(masm, header, LOOPED);
  },

  /** The Jumps that follow are compiled too, but only a jump past them reaches that far. */
  Switch(masm, at) {
    const count = at.operand("count");
    const table = decode(at.code, at.next);
    const cases = Array.from({ length: count }, (_, index) =>
      table.seek(at.next + index * At.Jump.SIZE).operand("target"),
    );
    const otherwise = masm.jumpTo(at.next + count * At.Jump.SIZE);
    masm.accumulator().tee(Local.a).isPointer().code.if();
    masm.accumulator().call("isMinusZero").brUnless(otherwise).constant(0).set(Local.a).code.end();
    masm.get(Local.a).with(Instr.i32ShrS, 1).with(Instr.i32Sub, at.operand("first"));
    masm.code.brTable(
      cases.map((target) => masm.jumpTo(target)),
      otherwise,
    );
  },

  Return(masm, at) {
    cool(masm, at.offset + CALL_WARMTH);
    if (masm.subject.flags & FunctionFlag.Constructor) {
      const keep = masm.code.block();
      masm.get(Local.frame).load(Frame.newTarget).with(Instr.i32Eq, UNDEFINED).brIf(keep);
      isObject(masm).brIf(keep).get(Local.frame).load(Frame.receiver).setAccumulator().code.end();
    }
    masm.accumulator().code.return();
  },
};
