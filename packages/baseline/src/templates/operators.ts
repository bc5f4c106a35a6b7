/** Operators on small integers, which record no feedback, and tests that need none. */

import { type Instruction, Op, type OpcodeName, TYPE_NAMES } from "@flatplane/bytecode";
import {
  FALSE,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  NULL,
  ODDBALL_BIT,
  OperandFeedback,
  POINTER_BIAS,
  Shape,
  Shapes,
  TRUE,
  UNDEFINED,
} from "@flatplane/layout";
import { Access, I32, Instr, type Label } from "@flatplane/wasm";
import { Local, type MacroAssembler, type Template } from "../macro-assembler.ts";

/** Leaves the result of an operator on the small integers in locals `a` and `b`, or branches to `slow`. */
type SmiOperator = (masm: MacroAssembler, slow: Label) => void;

const plain =
  (instruction: number): SmiOperator =>
  (masm) =>
    masm.get(Local.a).get(Local.b).op(instruction);

const add: SmiOperator = (masm, slow) => {
  masm.get(Local.a).get(Local.b).op(Instr.i32Add).tee(Local.c).get(Local.a).op(Instr.i32Xor);
  masm.get(Local.c).get(Local.b).op(Instr.i32Xor).op(Instr.i32And).with(Instr.i32LtS, 0).brIf(slow).get(Local.c);
};

const subtract: SmiOperator = (masm, slow) => {
  masm.get(Local.a).get(Local.b).op(Instr.i32Sub).tee(Local.c).get(Local.a).op(Instr.i32Xor);
  masm.get(Local.a).get(Local.b).op(Instr.i32Xor).op(Instr.i32And).with(Instr.i32LtS, 0).brIf(slow).get(Local.c);
};

const multiply: SmiOperator = (masm, slow) => {
  masm.get(Local.a).get(Local.b).op(Instr.i32Or).with(Instr.i32GeU, 0x10000).brIf(slow);
  masm.get(Local.a).get(Local.b).with(Instr.i32ShrS, 1).op(Instr.i32Mul);
};

const remainder: SmiOperator = (masm, slow) => {
  masm.get(Local.a).with(Instr.i32LtS, 0).brIf(slow).get(Local.b).with(Instr.i32LeS, 0).brIf(slow);
  masm.get(Local.a).get(Local.b).op(Instr.i32RemU);
};

const shiftLeft: SmiOperator = (masm, slow) => {
  masm.get(Local.a).with(Instr.i32ShrS, 1).get(Local.b).with(Instr.i32ShrS, 1).op(Instr.i32Shl).tee(Local.c);
  masm
    .with(Instr.i32Add, 2 ** 30)
    .with(Instr.i32LtS, 0)
    .brIf(slow)
    .get(Local.c)
    .with(Instr.i32Shl, 1);
};

const shiftRight: SmiOperator = (masm) =>
  masm.get(Local.a).get(Local.b).with(Instr.i32ShrS, 1).op(Instr.i32ShrS).with(Instr.i32And, ~1);

const shiftRightUnsigned: SmiOperator = (masm, slow) => {
  masm.get(Local.a).with(Instr.i32LtS, 0).brIf(slow);
  shiftRight(masm, slow);
};

const feedbackOf = (masm: MacroAssembler, at: Instruction): number => masm.subject.word(at.operand("slot"));

/** Whether a site has met only what is no number, so that a fast path for integers would be dead weight. */
function seemsNonNumeric(masm: MacroAssembler, at: Instruction): boolean {
  const { Int32, Uint32, Double, MixedSmi } = OperandFeedback;
  const seen = feedbackOf(masm, at);
  return seen !== 0 && (seen & (Int32 | Uint32 | Double | MixedSmi)) === 0;
}

const binary =
  (operator: SmiOperator): Template =>
  (masm, at) => {
    if (seemsNonNumeric(masm, at)) return masm.step(at);
    masm.fastPath(at, (slow) => {
      masm.register(at.operand("left")).tee(Local.a).accumulator().tee(Local.b).op(Instr.i32Or).isPointer().brIf(slow);
      operator(masm, slow);
      masm.setAccumulator();
    });
  };

const comparison =
  (instruction: number): Template =>
  (masm, at) => {
    if (seemsNonNumeric(masm, at)) return masm.step(at);
    masm.test(at, true, (slow) => {
      masm.register(at.operand("left")).tee(Local.a).accumulator().op(Instr.i32Or).isPointer().brIf(slow);
      masm.get(Local.a).accumulator().op(instruction);
    });
  };

const withConstant =
  (operator: SmiOperator, constant?: number): Template =>
  (masm, at) =>
    masm.fastPath(at, (slow) => {
      masm.accumulator().tee(Local.a).isPointer().brIf(slow);
      masm.constant((constant ?? at.operand("right")) << 1).set(Local.b);
      operator(masm, slow);
      masm.setAccumulator();
    });

const keepsSmi: Template = (masm, at) => {
  masm.accumulator().isPointer().code.if();
  masm.step(at);
  masm.code.end();
};

/** Branches to `otherwise` unless the local has a shape that passes the comparison. */
function requireShape(masm: MacroAssembler, local: number, failing: number, shape: number, otherwise: Label): void {
  masm.get(local).isPointer().brUnless(otherwise).shape(local).with(failing, shape).brIf(otherwise);
}

/** For the feedback of a site that has met only values that equal nothing but themselves: the shapes that fail. */
const IDENTITY_CHECKS = new Map<number, readonly [failing: number, shape: number]>([
  [OperandFeedback.Receiver, [Instr.i32LeS, LAST_FIXED_SHAPE]],
  [OperandFeedback.InternedString, [Instr.i32GtS, Shapes.InternedUtf16]],
  [OperandFeedback.Oddball, [Instr.i32LeS, Shapes.HeapNumber]],
  [OperandFeedback.Oddball | OperandFeedback.Receiver, [Instr.i32LeS, Shapes.HeapNumber]],
]);

const equality: Template = (masm, at) => {
  const seen = feedbackOf(masm, at);
  const check = IDENTITY_CHECKS.get(seen);
  if (!check || (at.op === Op.TestEqual && seen & OperandFeedback.Oddball)) return comparison(Instr.i32Eq)(masm, at);
  masm.test(at, true, (slow) => {
    masm.register(at.operand("left")).set(Local.a);
    requireShape(masm, Local.a, check[0], check[1], slow);
    requireShape(masm, Local.accumulator, check[0], check[1], slow);
    masm.get(Local.a).accumulator().op(Instr.i32Eq);
  });
};

/** Leaves whether the accumulator is a heap object for which `test`, given its shape, leaves true. */
function testShape(masm: MacroAssembler, test: () => void): MacroAssembler {
  masm.accumulator().isPointer().code.if(I32);
  masm.accumulator().load(POINTER_BIAS);
  test();
  masm.code.else().i32Const(0).end();
  return masm;
}

export const isObject = (masm: MacroAssembler): MacroAssembler =>
  testShape(masm, () => masm.with(Instr.i32GtS, LAST_FIXED_SHAPE));

export const isNullish = (masm: MacroAssembler): MacroAssembler =>
  masm.accumulator().with(Instr.i32Or, ODDBALL_BIT).with(Instr.i32Eq, NULL);

/** Undefined, null and false lie side by side, and whatever else has a shape above a number's is truthy. */
export function isTruthy(masm: MacroAssembler): MacroAssembler {
  if (masm.hasBoolean) return masm.accumulator().with(Instr.i32Eq, TRUE);
  const { code } = masm;
  const done = code.block(I32);
  masm.accumulator().accumulator().isPointer().brUnless(done).op(Instr.drop);
  masm
    .constant(0)
    .accumulator()
    .with(Instr.i32Sub, UNDEFINED)
    .with(Instr.i32LeU, FALSE - UNDEFINED)
    .brIf(done)
    .op(Instr.drop);
  masm.constant(1).shape(Local.accumulator).with(Instr.i32GtS, Shapes.HeapNumber).brIf(done).op(Instr.drop);
  masm.accumulator().call("toBoolean");
  code.end();
  return masm;
}

const test =
  (emit: Template): Template =>
  (masm, at) =>
    masm.test(at, false, () => emit(masm, at));

export const operators: Partial<Record<OpcodeName, Template>> = {
  Add: binary(add),
  Subtract: binary(subtract),
  Multiply: binary(multiply),
  Remainder: binary(remainder),
  BitAnd: binary(plain(Instr.i32And)),
  BitOr: binary(plain(Instr.i32Or)),
  BitXor: binary(plain(Instr.i32Xor)),
  ShiftLeft: binary(shiftLeft),
  ShiftRight: binary(shiftRight),
  ShiftRightUnsigned: binary(shiftRightUnsigned),
  AddSmi: withConstant(add),
  SubtractSmi: withConstant(subtract),
  MultiplySmi: withConstant(multiply),
  BitAndSmi: withConstant(plain(Instr.i32And)),
  BitOrSmi: withConstant(plain(Instr.i32Or)),
  ShiftLeftSmi: withConstant(shiftLeft),
  ShiftRightSmi: withConstant(shiftRight),
  ShiftRightUnsignedSmi: withConstant(shiftRightUnsigned),
  Increment: withConstant(add, 1),
  Decrement: withConstant(subtract, 1),
  BitNot: withConstant(plain(Instr.i32Xor), -1),
  ToNumber: keepsSmi,
  ToNumeric: keepsSmi,
  CoerceThis(masm, at) {
    isObject(masm).op(Instr.i32Eqz).code.if();
    masm.step(at);
    masm.code.end();
  },

  TestEqual: equality,
  TestStrictEqual: equality,
  TestLess: comparison(Instr.i32LtS),
  TestLessOrEqual: comparison(Instr.i32LeS),
  TestGreater: comparison(Instr.i32GtS),
  TestGreaterOrEqual: comparison(Instr.i32GeS),
  TestNullish: test(isNullish),
  LogicalNot: test((masm) => isTruthy(masm).op(Instr.i32Eqz)),
  TestType: test((masm, at) =>
    testShape(masm, () => {
      const first = at.operand("first");
      masm.code.access(Access.i32Load8U, Shape.type);
      masm.with(Instr.i32Sub, first).with(Instr.i32LeU, at.operand("last") - first);
    }),
  ),
  TestTypeOf: test((masm, at) => {
    const name = TYPE_NAMES[at.operand("type")];
    if (name === "undefined") masm.accumulator().with(Instr.i32Eq, UNDEFINED);
    else if (name === "string") testShape(masm, () => masm.with(Instr.i32LeS, LAST_STRING_SHAPE));
    else masm.accumulator().constant(at.operand("type")).call("hasTypeName");
  }),
};

/** The opcodes that leave TRUE or FALSE. */
export const givesBoolean = (name: OpcodeName): boolean => name.startsWith("Test") || name === "LogicalNot";
