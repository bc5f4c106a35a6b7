/** The case that each inline cache holds now. The code checks the cache as it runs, and so never goes stale. */

import type { Instruction, OpcodeName } from "@flatplane/bytecode";
import {
  Assumption,
  ElementFeedback,
  FixedArray,
  Handler,
  HandlerKind,
  HOLE,
  JSObject,
  LAST_FIXED_SHAPE,
  Location,
  POINTER_BIAS,
  PropertyCell,
  PropertySite,
  Representation,
  Shapes,
  Type,
} from "@flatplane/layout";
import { Instr, type Label } from "@flatplane/wasm";
import { Local, type MacroAssembler, type Template } from "../macro-assembler.ts";

/** The handler of a site that has met one shape of object, or undefined. */
function monomorphicHandler({ subject }: MacroAssembler, at: Instruction): number | undefined {
  const slot = at.operand("slot");
  const shape = subject.siteWord(slot + PropertySite.shape);
  const isObjectShape = subject.view.typeOf(shape) === Type.Shape && shape > LAST_FIXED_SHAPE;
  return isObjectShape ? subject.siteWord(slot + PropertySite.handler) : undefined;
}

/** Puts the object in local `a` if it has the site's shape, and leaves the site's handler. */
function checkSite(masm: MacroAssembler, at: Instruction, slow: Label): MacroAssembler {
  const slot = at.operand("slot");
  masm.register(at.operand("object")).tee(Local.a).isPointer().brUnless(slow);
  masm
    .shape(Local.a)
    .siteWord(slot + PropertySite.shape)
    .op(Instr.i32Ne)
    .brIf(slow);
  return masm.siteWord(slot + PropertySite.handler);
}

function holder(masm: MacroAssembler, location: number): MacroAssembler {
  masm.get(Local.a);
  return location & Location.OutOfLine ? masm.load(JSObject.properties) : masm;
}

const fieldOffset = (location: number): number => (location & Location.Offset) + POINTER_BIAS;

const getNamed: Template = (masm, at) => {
  const handler = monomorphicHandler(masm, at);
  if (handler !== undefined && (handler & 1) === 0) {
    masm.fastPath(at, (slow) => {
      checkSite(masm, at, slow).with(Instr.i32Ne, handler).brIf(slow);
      holder(masm, handler)
        .load(fieldOffset(handler))
        .tee(Local.b)
        .isSentinel()
        .brIf(slow)
        .get(Local.b)
        .setAccumulator();
    });
  } else if (handler !== undefined && masm.subject.view.load32(handler, Handler.kind) === HandlerKind.Cell) {
    masm.fastPath(at, (slow) => {
      checkSite(masm, at, slow).tee(Local.b).isPointer().brUnless(slow);
      masm.get(Local.b).load(Handler.kind).with(Instr.i32Ne, HandlerKind.Cell).brIf(slow);
      masm.get(Local.b).load(Handler.validity).load(Assumption.holds).brUnless(slow);
      masm.get(Local.b).load(Handler.target).load(PropertyCell.value).setAccumulator();
    });
  } else masm.step(at);
};

const setNamed: Template = (masm, at) => {
  const handler = monomorphicHandler(masm, at) ?? 1;
  const accepted = (handler >> Location.RepresentationShift) & Representation.Tagged;
  if (handler & 1 || accepted === 0) return masm.step(at);
  masm.fastPath(at, (slow) => {
    checkSite(masm, at, slow).with(Instr.i32Ne, handler).brIf(slow);
    if (accepted === Representation.Smi) masm.accumulator().isPointer().brIf(slow);
    if (accepted === Representation.HeapObject) masm.accumulator().isPointer().brUnless(slow);
    if (accepted === Representation.Smi) holder(masm, handler).accumulator().store(fieldOffset(handler));
    else holder(masm, handler).set(Local.a).storeWithBarrier(Local.a, fieldOffset(handler));
  });
};

/** The shape of the one kind of tagged elements that a site has met, or undefined. */
function elementsShape({ subject }: MacroAssembler, at: Instruction): number | undefined {
  const seen = subject.siteWord(at.operand("slot") + PropertySite.elements);
  if (seen & ElementFeedback.Tagged) return Shapes.FixedArray;
  return seen & ElementFeedback.Smi ? Shapes.SmiElements : undefined;
}

/** With the index in local `b`: puts the element's address, less FixedArray.TAIL, in `a`, and its value in `c`. */
function findElement(masm: MacroAssembler, at: Instruction, shape: number, slow: Label): void {
  masm.get(Local.b).isPointer().brIf(slow);
  masm.register(at.operand("object")).tee(Local.a).isPointer().brUnless(slow);
  masm.shape(Local.a).with(Instr.i32LeS, LAST_FIXED_SHAPE).brIf(slow);
  masm.get(Local.a).load(JSObject.elements).set(Local.a).shape(Local.a).with(Instr.i32Ne, shape).brIf(slow);
  masm.get(Local.b).with(Instr.i32ShrS, 1).get(Local.a).load(FixedArray.length).op(Instr.i32GeU).brIf(slow);
  masm.get(Local.a).get(Local.b).with(Instr.i32Shl, 1).op(Instr.i32Add).tee(Local.a);
  masm.load(FixedArray.TAIL).tee(Local.c).with(Instr.i32Eq, HOLE).brIf(slow);
}

export const properties: Partial<Record<OpcodeName, Template>> = {
  GetNamed: getNamed,
  SetNamed: setNamed,
  GetKeyed(masm, at) {
    const shape = elementsShape(masm, at);
    if (shape === undefined) return masm.step(at);
    masm.fastPath(at, (slow) => {
      findElement(masm.accumulator().set(Local.b), at, shape, slow);
      masm.get(Local.c).setAccumulator();
    });
  },
  /** Small integers only, which need no barrier. */
  SetKeyed(masm, at) {
    const shape = elementsShape(masm, at);
    if (shape !== Shapes.SmiElements) return masm.step(at);
    masm.fastPath(at, (slow) => {
      masm.accumulator().isPointer().brIf(slow);
      findElement(masm.register(at.operand("key")).set(Local.b), at, shape, slow);
      masm.get(Local.a).accumulator().store(FixedArray.TAIL);
    });
  },
};
