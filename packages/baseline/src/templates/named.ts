/** Access by name, for the shapes that the site has met so far. Any other takes the interpreter's handler. */

import type { Instruction, OpcodeName } from "@flatplane/bytecode";
import {
  AnyString,
  Assumption,
  FixedArray,
  Handler,
  HandlerKind,
  JSObject,
  LAST_STRING_SHAPE,
  Location,
  POINTER_BIAS,
  PropertyCell,
  PropertySite,
  Protectors,
  Representation,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { Instr, type Label } from "@flatplane/wasm";
import { Local, type MacroAssembler, type Template } from "../macro-assembler.ts";
import type { Subject } from "../subject.ts";

const MAX_INLINE_SHAPES = 4;

interface Case {
  readonly shape: Value;
  readonly handler: Value;
}

function casesOf({ subject }: MacroAssembler, at: Instruction): Case[] {
  const { view } = subject;
  const slot = at.operand("slot");
  const state = subject.word(slot + PropertySite.shape);
  if (view.typeOf(state) === Type.Shape) return [{ shape: state, handler: subject.word(slot + PropertySite.handler) }];
  const cases: Case[] = [];
  for (let index = 0; state & 1 && index < MAX_INLINE_SHAPES; index++) {
    const shape = view.load(state, FixedArray.TAIL, 2 * index);
    if (shape !== 0) cases.push({ shape, handler: view.load(state, FixedArray.TAIL, 2 * index + 1) });
  }
  return cases;
}

/** A HandlerKind, FIELD, or undefined for a handler that no longer applies. */
function kindOf({ view }: Subject, handler: Value): number | undefined {
  if ((handler & 1) === 0) return FIELD;
  const holds = view.load32(view.load(handler, Handler.validity), Assumption.holds);
  return holds ? view.load32(handler, Handler.kind) : undefined;
}

const FIELD = -1;

/** Runs `emit` for the case whose shape the object has, with the object in local `a`. */
function switchOnShape(
  masm: MacroAssembler,
  at: Instruction,
  cases: readonly Case[],
  emit: (handler: Value, slow: Label) => void,
): void {
  if (cases.length === 0) {
    masm.step(at);
    return;
  }
  const { code, subject } = masm;
  masm.fastPath(at, (slow, done) => {
    if (!at.layout.byName.name) {
      if (at.layout.byName.key) masm.register(at.operand("key"));
      else masm.accumulator();
      masm.with(Instr.i32Ne, subject.embed(subject.word(at.operand("slot") + PropertySite.key))).brIf(slow);
    }
    masm.register(at.operand("object")).tee(Local.a).isPointer().brUnless(slow);
    for (let index = 0; index < cases.length; index++) {
      const { shape, handler } = cases[index];
      const next = index === cases.length - 1 ? slow : code.block();
      masm
        .shape(Local.a)
        .with(shape === LAST_STRING_SHAPE ? Instr.i32GtS : Instr.i32Ne, subject.embed(shape))
        .brIf(next);
      const validity = handler & 1 ? subject.view.load(handler, Handler.validity) : Protectors.always;
      if (validity !== Protectors.always) masm.global(subject.embed(validity) + Assumption.holds).brUnless(slow);
      emit(handler, slow);
      if (next !== slow) code.br(done).end();
    }
  });
}

function holder(masm: MacroAssembler, location: number): MacroAssembler {
  masm.get(Local.a);
  return location & Location.OutOfLine ? masm.load(JSObject.properties) : masm;
}

const fieldOffset = (location: number): number => (location & Location.Offset) + POINTER_BIAS;

const INLINE_LOADS: readonly unknown[] = [FIELD, HandlerKind.Cell, HandlerKind.Absent, HandlerKind.StringLength];

export const getByName: Template = (masm, at) => {
  const { subject } = masm;
  const cases = casesOf(masm, at).filter(({ handler }) => INLINE_LOADS.includes(kindOf(subject, handler)));
  switchOnShape(masm, at, cases, (handler, slow) => {
    const kind = kindOf(subject, handler);
    if (kind === FIELD) return holder(masm, handler).load(fieldOffset(handler)).acceptResult(slow);
    if (kind === HandlerKind.Absent) masm.constant(UNDEFINED);
    else if (kind === HandlerKind.StringLength) masm.get(Local.a).load(AnyString.length).with(Instr.i32Shl, 1);
    else masm.global(subject.embed(subject.view.load(handler, Handler.target)) + PropertyCell.value);
    masm.setAccumulator();
  });
};

/** With the Representation that it accepts above it; or zero, if the store is more than a write to a field that has room. */
function storeLocation(subject: Subject, handler: Value): number {
  const kind = kindOf(subject, handler);
  if (kind !== HandlerKind.Add) return kind === FIELD ? handler : 0;
  const location = subject.view.load32(handler, Handler.location);
  return location & Location.OutOfLine ? 0 : location;
}

export const setByName: Template = (masm, at) => {
  const { subject } = masm;
  const cases = casesOf(masm, at).filter(({ handler }) => storeLocation(subject, handler) !== 0);
  switchOnShape(masm, at, cases, (handler, slow) => {
    const location = storeLocation(subject, handler);
    const accepted = (location >> Location.RepresentationShift) & Representation.Tagged;
    if (accepted === Representation.Smi) masm.accumulator().isPointer().brIf(slow);
    else if (accepted === Representation.HeapObject) masm.accumulator().isPointer().brUnless(slow);
    else if (accepted === 0) masm.code.br(slow);
    if (handler & 1) masm.setShape(Local.a, subject.embed(subject.view.load(handler, Handler.target)));
    if (accepted === Representation.Smi) holder(masm, location).accumulator().store(fieldOffset(location));
    else holder(masm, location).set(Local.a).storeWithBarrier(Local.a, fieldOffset(location));
  });
};

export const named: Partial<Record<OpcodeName, Template>> = {
  GetNamed: getByName,
  SetNamed: setByName,
  DefineNamed: setByName,
};
