/** Access by key: to the kinds of tagged elements that the site has met, or to its one name. */

import type { Instruction, OpcodeName } from "@flatplane/bytecode";
import {
  ElementFeedback,
  FixedArray,
  HOLE,
  JSObject,
  LAST_FIXED_SHAPE,
  POINTER_BIAS,
  PropertySite,
  Shapes,
} from "@flatplane/layout";
import { Instr, type Label } from "@flatplane/wasm";
import { Local, type MacroAssembler, type Template } from "../macro-assembler.ts";
import { getByName, setByName } from "./named.ts";

const TAGGED_KINDS = ElementFeedback.Smi | ElementFeedback.Tagged;

const kindsAt = ({ subject }: MacroAssembler, slot: number): number => subject.word(slot) & TAGGED_KINDS;

function keyedKinds(masm: MacroAssembler, at: Instruction): number {
  return kindsAt(masm, at.operand("slot") + PropertySite.elements);
}

function hasOneName({ subject }: MacroAssembler, at: Instruction): boolean {
  return (subject.word(at.operand("slot") + PropertySite.key) & 1) !== 0;
}

/** With a value in local `a` and a key in `b`, checks that they are an object and a small integer. */
function requireIndexed(masm: MacroAssembler, slow: Label): void {
  masm.get(Local.b).isPointer().brIf(slow).get(Local.a).isPointer().brUnless(slow);
  masm.shape(Local.a).with(Instr.i32LeS, LAST_FIXED_SHAPE).brIf(slow);
}

/** For the object in local `a` and the index in `b`: puts its elements in `a`, and the element in `c`. */
function findElement(masm: MacroAssembler, kinds: number, slow: Label): void {
  masm.get(Local.a).load(JSObject.elements).tee(Local.a).load(POINTER_BIAS);
  if (kinds === TAGGED_KINDS) masm.with(Instr.i32GtS, Shapes.FixedArray);
  else masm.with(Instr.i32Ne, kinds === ElementFeedback.Smi ? Shapes.SmiElements : Shapes.FixedArray);
  masm.brIf(slow).get(Local.b).with(Instr.i32ShrS, 1).get(Local.a).load(FixedArray.length).op(Instr.i32GeU).brIf(slow);
  elementAddress(masm).load(FixedArray.TAIL).tee(Local.c).with(Instr.i32Eq, HOLE).brIf(slow);
}

/** Less FixedArray.TAIL. */
function elementAddress(masm: MacroAssembler): MacroAssembler {
  return masm.get(Local.a).get(Local.b).with(Instr.i32Shl, 1).op(Instr.i32Add);
}

export const keyed: Partial<Record<OpcodeName, Template>> = {
  GetKeyed(masm, at) {
    const kinds = keyedKinds(masm, at);
    if (kinds === 0) return hasOneName(masm, at) ? getByName(masm, at) : masm.step(at);
    masm.fastPath(at, (slow) => {
      requireIndexed(masm.register(at.operand("object")).set(Local.a).accumulator().set(Local.b), slow);
      findElement(masm, kinds, slow);
      masm.get(Local.c).setAccumulator();
    });
  },

  SetKeyed(masm, at) {
    const kinds = keyedKinds(masm, at);
    if (kinds === 0) return hasOneName(masm, at) ? setByName(masm, at) : masm.step(at);
    masm.fastPath(at, (slow) => {
      requireIndexed(masm.register(at.operand("object")).set(Local.a).register(at.operand("key")).set(Local.b), slow);
      if (kinds === ElementFeedback.Smi) {
        findElement(masm.accumulator().isPointer().brIf(slow), kinds, slow);
        elementAddress(masm).accumulator().store(FixedArray.TAIL);
        return;
      }
      findElement(masm, ElementFeedback.Tagged, slow);
      masm
        .get(Local.a)
        .get(Local.b)
        .with(Instr.i32Shl, 1)
        .with(Instr.i32Add, FixedArray.TAIL)
        .accumulator()
        .call("store");
    });
  },

  DefineKeyed: (masm, at) => (hasOneName(masm, at) ? setByName(masm, at) : masm.step(at)),

  TestIn(masm, at) {
    const kinds = keyedKinds(masm, at);
    if (kinds === 0) return masm.step(at);
    masm.test(at, true, (slow) => {
      requireIndexed(masm.accumulator().set(Local.a).register(at.operand("left")).set(Local.b), slow);
      findElement(masm, kinds, slow);
      masm.constant(1);
    });
  },

  /** Past an array's length its elements are holes, so the end is left to the handler. */
  IteratorStep(masm, at) {
    const kinds = kindsAt(masm, at.operand("slot") + 1);
    if (kinds === 0) return masm.step(at);
    masm.fastPath(at, (slow) => {
      masm
        .register(at.operand("iterator"))
        .tee(Local.b)
        .isPointer()
        .brIf(slow)
        .register(at.operand("next"))
        .set(Local.a);
      findElement(masm, kinds, slow);
      masm.get(Local.frame).get(Local.b).with(Instr.i32Add, 2).storeRegister(at.operand("iterator"));
      masm.get(Local.c).setAccumulator();
    });
  },
};
