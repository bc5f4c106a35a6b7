/** Constants, registers, variables and the library's fields. */

import type { Instruction, OpcodeName } from "@flatplane/bytecode";
import {
  Cell,
  Environment,
  FALSE,
  Feedback,
  FixedArray,
  Frame,
  HOLE,
  NULL,
  PropertyCell,
  Realm,
  TRUE,
  UNDEFINED,
} from "@flatplane/layout";
import { Instr } from "@flatplane/wasm";
import { Local, type MacroAssembler, type Template } from "../macro-assembler.ts";

const MAX_INLINE_DEPTH = 8;

const loadWord =
  (word: number): Template =>
  (masm) =>
    masm.constant(word).setAccumulator();

function environment(masm: MacroAssembler, at: Instruction): MacroAssembler {
  masm.register(at.operand("environment"));
  for (let depth = at.operand("depth"); depth > 0; depth--) masm.load(Environment.parent);
  return masm;
}

const slotOffset = (at: Instruction): number => Environment.TAIL + 4 * at.operand("index");

const unlessDeep =
  (template: Template): Template =>
  (masm, at) =>
    at.operand("depth") > MAX_INLINE_DEPTH ? masm.step(at) : template(masm, at);

/** The accumulator is good, unless it is the hole. */
function stepIfHole(masm: MacroAssembler, at: Instruction): void {
  masm.tee(Local.accumulator).with(Instr.i32Eq, HOLE).code.if();
  masm.step(at);
  masm.code.end();
}

/** A cell that is no longer the variable's holds the hole. */
const loadGlobal: Template = (masm, at) => {
  const cell = masm.subject.word(at.operand("slot"));
  if (cell & 1) stepIfHole(masm.global(masm.subject.embed(cell) + PropertyCell.value), at);
  else masm.step(at);
};

export const moves: Partial<Record<OpcodeName, Template>> = {
  LdaUndefined: loadWord(UNDEFINED),
  LdaNull: loadWord(NULL),
  LdaTrue: loadWord(TRUE),
  LdaFalse: loadWord(FALSE),
  LdaHole: loadWord(HOLE),
  LdaSmi: (masm, at) => masm.constant(at.operand("value") << 1).setAccumulator(),
  LdaConstant(masm, at) {
    const index = at.operand("value");
    const fixed = masm.subject.fixedConstant(index);
    if (fixed !== undefined) masm.constant(fixed);
    else masm.global(masm.subject.feedback + Feedback.constants).load(FixedArray.TAIL + 4 * index);
    masm.setAccumulator();
  },
  Ldar: (masm, at) => masm.register(at.operand("source")).setAccumulator(),
  Star: (masm, at) => masm.get(Local.frame).accumulator().storeRegister(at.operand("destination")),
  Mov: (masm, at) => masm.get(Local.frame).register(at.operand("source")).storeRegister(at.operand("destination")),
  LdaArgumentCount: (masm) => masm.get(Local.frame).load(Frame.argumentCount).with(Instr.i32Shl, 1).setAccumulator(),

  LdaSlot: unlessDeep((masm, at) => environment(masm, at).load(slotOffset(at)).setAccumulator()),
  LdaLexicalSlot: unlessDeep((masm, at) => stepIfHole(environment(masm, at).load(slotOffset(at)), at)),
  StaSlot: unlessDeep((masm, at) => environment(masm, at).set(Local.a).storeWithBarrier(Local.a, slotOffset(at))),
  LdaCell: (masm) => masm.accumulator().load(Cell.value).setAccumulator(),
  ThrowIfHole: (masm, at) => stepIfHole(masm.accumulator(), at),
  LdaGlobal: loadGlobal,
  LdaGlobalOrUndefined: loadGlobal,

  LdaLibrary: (masm, at) => masm.global(masm.subject.realm + Realm.TAIL + 4 * at.operand("index")).setAccumulator(),
  LoadField: (masm, at) => masm.accumulator().load(at.operand("offset")).setAccumulator(),
  StoreField: (masm, at) =>
    masm.register(at.operand("object")).set(Local.a).storeWithBarrier(Local.a, at.operand("offset")),
};
