import { DOUBLE_HOLE_HIGH, HeapNumber, MAX_SMI, MIN_SMI, POINTER_BIAS, Shapes } from "@flatplane/layout";
import { Access, F64, I32, Instr } from "@flatplane/wasm";
import type { Node } from "../hir/graph.ts";
import { type OpName, TRUNCATED } from "../hir/ops.ts";
import { Kind, NUMBER, within } from "../hir/types.ts";
import { type Assembler, type Emit, FLOAT, LONG, WORD } from "./assembler.ts";
import { bump } from "./memory.ts";

const plain =
  (...instructions: number[]): Emit =>
  (code, { inputs }) => {
    for (let index = 0; index < inputs.length; index++) code.input(index);
    for (const instruction of instructions) code.op(instruction);
    code.define();
  };

const choose =
  (comparison: number): Emit =>
  (code) =>
    code.input(0).input(1).input(0).input(1).op(comparison).op(Instr.select).define();

function requireSmi(code: Assembler, node: Node): void {
  if (node.value === Kind.Smi) code.failIf(() => code.value(node).with(Instr.i32Sub, MIN_SMI).with(Instr.i32LtS, 0));
}

/** Pops a double, and defines the int32 that it must be. Comparing bits rules out -0 and NaN too. */
function defineExactly(code: Assembler, node: Node): void {
  code.localTee(FLOAT).lowBits().define();
  code.failIf(() => {
    code.value(node).op(Instr.f64ConvertI32S).op(Instr.i64ReinterpretF64);
    code.localGet(FLOAT).op(Instr.i64ReinterpretF64).op(Instr.i64Ne);
  });
  requireSmi(code, node);
}

/** Pushes the double in a pointer, which must be a number or, if allowed, an oddball. */
function unboxChecked(code: Assembler, input: Node, type: number): void {
  const last = within(type, NUMBER) ? Shapes.HeapNumber : Shapes.Null;
  code.failIf(() => code.value(input, "tagged").loadShape().outside(Shapes.HeapNumber, last));
  code.value(input, "tagged").access(Access.f64Load, HeapNumber.value);
}

/** The language's ToInt32 of the double on the stack. */
function truncateDouble(code: Assembler): void {
  code
    .localTee(FLOAT)
    .op(Instr.f64Abs)
    .f64Const(2 ** 51)
    .op(Instr.f64Lt)
    .if(I32);
  code.localGet(FLOAT).op(Instr.f64Trunc).lowBits().else();
  code
    .localGet(FLOAT)
    .localGet(FLOAT)
    .f64Const(2 ** -32)
    .op(Instr.f64Mul)
    .op(Instr.f64Trunc);
  code
    .f64Const(2 ** 32)
    .op(Instr.f64Mul)
    .op(Instr.f64Sub)
    .op(Instr.i64TruncSatF64S)
    .op(Instr.i32WrapI64)
    .end();
}

/** A small integer if it is one, and otherwise a new box. */
function boxDouble(code: Assembler): void {
  code.input(0).lowBits().with(Instr.i32Shl, 1).localTee(WORD).with(Instr.i32ShrS, 1).op(Instr.f64ConvertI32S);
  code.op(Instr.i64ReinterpretF64).input(0).op(Instr.i64ReinterpretF64).op(Instr.i64Ne).if();
  bump(code, HeapNumber.SIZE, HeapNumber.SIZE);
  code.localGet(WORD).i32Const(Shapes.HeapNumber).store(0);
  code
    .localGet(WORD)
    .with(Instr.i32Sub, POINTER_BIAS)
    .localTee(WORD)
    .input(0)
    .access(Access.f64Store, HeapNumber.value);
  code.end().localGet(WORD).define();
}

const checkedSum =
  (instruction: number): Emit =>
  (code, node) => {
    code.input(0).input(1).op(instruction).define();
    // Two small integers cannot overflow a word.
    if (node.inputs.some(({ type }) => type !== Kind.Smi)) {
      code.failIf(() => {
        code.input(0).value(node).op(Instr.i32Xor).input(1);
        if (instruction === Instr.i32Add) code.value(node);
        else code.input(0);
        code.op(Instr.i32Xor).op(Instr.i32And).with(Instr.i32LtS, 0);
      });
    }
    requireSmi(code, node);
  };

export const NUMBERS: Partial<Record<OpName, Emit>> = {
  Box(code, { inputs: [input] }) {
    if (input.representation === "float64") {
      boxDouble(code);
      return;
    }
    const isUnsigned = input.representation === "uint32";
    if (isUnsigned) code.input(0).with(Instr.i32LeU, MAX_SMI).if(I32);
    else code.input(0).with(Instr.i32Sub, MIN_SMI).with(Instr.i32GeS, 0).if(I32);
    code.input(0).with(Instr.i32Shl, 1).else();
    code.value(input, "float64").callKernel("boxNumber").end().define();
  },
  ToInt32(code, node) {
    const input = node.inputs[0];
    const held = input.representation;
    if (held === "bit") code.fail();
    else if (held === "float64") defineExactly(code.input(0), node);
    else if (held === "uint32") {
      code.failIf(() => code.input(0).with(Instr.i32GtU, node.value === Kind.Smi ? MAX_SMI : 2 ** 31 - 1));
      code.input(0).define();
    } else if (held === "int32") {
      code.input(0).define();
      requireSmi(code, node);
    } else if (node.value === Kind.Smi) {
      code.failIf(() => code.input(0).with(Instr.i32And, 1));
      code.input(0).with(Instr.i32ShrS, 1).define();
    } else {
      code.input(0).with(Instr.i32And, 1).if();
      unboxChecked(code, input, NUMBER);
      defineExactly(code, node);
      code.else().input(0).with(Instr.i32ShrS, 1).define();
      code.end();
    }
  },
  ToFloat64(code, { inputs: [input], value }) {
    if (input.representation === "bit" && within(value, NUMBER)) code.fail();
    else if (input.representation !== "tagged") code.value(input, "float64").define();
    else {
      code.input(0).with(Instr.i32And, 1).if(F64);
      unboxChecked(code, input, value);
      code.else().input(0).with(Instr.i32ShrS, 1).op(Instr.f64ConvertI32S).end().define();
    }
  },
  Truncate(code, { inputs: [input] }) {
    if (input.representation === "float64") {
      const isWhole = input.min > -(2 ** 51) && input.max < 2 ** 51;
      if (isWhole) code.input(0).lowBits();
      else truncateDouble(code.input(0));
    } else if (input.representation !== "tagged" || input.type === Kind.Smi) code.value(input, "int32");
    else {
      code.input(0).with(Instr.i32And, 1).if(I32);
      truncateDouble(code.input(0).access(Access.f64Load, HeapNumber.value));
      code.else().input(0).with(Instr.i32ShrS, 1).end();
    }
    code.define();
  },

  CheckedAdd: checkedSum(Instr.i32Add),
  CheckedSubtract: checkedSum(Instr.i32Sub),
  CheckedMultiply(code, node) {
    code.input(0).op(Instr.i64ExtendI32S).input(1).op(Instr.i64ExtendI32S).op(Instr.i64Mul);
    code.localTee(LONG).op(Instr.i32WrapI64).define();
    const half = node.value === Kind.Smi ? 2n ** 30n : 2n ** 31n;
    code.failIf(() =>
      code
        .localGet(LONG)
        .i64Const(half)
        .op(Instr.i64Add)
        .i64Const(2n * half)
        .op(Instr.i64GeU),
    );
    const [left, right] = node.inputs;
    if (node.detail === TRUNCATED || left.min > 0 || right.min > 0 || (left.min >= 0 && right.min >= 0)) return;
    code.value(node).op(Instr.i32Eqz).if();
    code.failIf(() => code.input(0).input(1).op(Instr.i32Or).with(Instr.i32LtS, 0)).end();
  },
  CheckedDivide(code, node) {
    defineExactly(code.value(node.inputs[0], "float64").value(node.inputs[1], "float64").op(Instr.f64Div), node);
  },
  CheckedRemainder(code, node) {
    const [left, right] = node.inputs;
    if (!(right.min > 0)) code.failIf(() => code.input(1).with(Instr.i32LeS, 0));
    code.input(0).input(1).op(Instr.i32RemS).define();
    if (left.type !== Kind.Smi && right.type !== Kind.Smi) requireSmi(code, node);
    if (node.detail === TRUNCATED || left.min >= 0) return;
    code.failIf(() => code.value(node).op(Instr.i32Eqz).input(0).with(Instr.i32LtS, 0).op(Instr.i32And));
  },

  Add: plain(Instr.i32Add),
  Subtract: plain(Instr.i32Sub),
  Multiply: plain(Instr.i32Mul),
  Divide: plain(Instr.i32DivS),
  Remainder: plain(Instr.i32RemS),
  And: plain(Instr.i32And),
  Or: plain(Instr.i32Or),
  Xor: plain(Instr.i32Xor),
  ShiftLeft: plain(Instr.i32Shl),
  ShiftRight: plain(Instr.i32ShrS),
  ShiftRightUnsigned: plain(Instr.i32ShrU),
  LeadingZeros: plain(Instr.i32Clz),
  Min: choose(Instr.i32LtS),
  Max: choose(Instr.i32GtS),
  Equal: plain(Instr.i32Eq),
  Less: plain(Instr.i32LtS),
  LessOrEqual: plain(Instr.i32LeS),
  Below: plain(Instr.i32LtU),
  Not: plain(Instr.i32Eqz),
  Same: plain(Instr.i32Eq),
  AsValue: plain(),

  FloatAdd: plain(Instr.f64Add),
  FloatSubtract: plain(Instr.f64Sub),
  FloatMultiply: plain(Instr.f64Mul),
  FloatDivide: plain(Instr.f64Div),
  FloatMin: plain(Instr.f64Min),
  FloatMax: plain(Instr.f64Max),
  FloatNegate: plain(Instr.f64Neg),
  FloatAbs: plain(Instr.f64Abs),
  FloatSqrt: plain(Instr.f64Sqrt),
  FloatFloor: plain(Instr.f64Floor),
  FloatCeil: plain(Instr.f64Ceil),
  FloatTrunc: plain(Instr.f64Trunc),
  FloatNearest: plain(Instr.f64Nearest),
  FloatNarrow: plain(Instr.f32DemoteF64, Instr.f64PromoteF32),
  FloatRound(code) {
    code.input(0).op(Instr.f64Ceil).localTee(FLOAT);
    code.localGet(FLOAT).f64Const(0.5).op(Instr.f64Sub).input(0).op(Instr.f64Gt);
    code.op(Instr.f64ConvertI32S).op(Instr.f64Sub).define();
  },
  // The hole is a signalling NaN, which no arithmetic gives.
  Quiet: (code) => code.input(0).f64Const(-0).op(Instr.f64Add).define(),
  FloatEqual: plain(Instr.f64Eq),
  FloatLess: plain(Instr.f64Lt),
  FloatLessOrEqual: plain(Instr.f64Le),
  IsDoubleHole(code) {
    code.input(0).op(Instr.i64ReinterpretF64).i64Const(32n).op(Instr.i64ShrU).op(Instr.i32WrapI64);
    code.with(Instr.i32Eq, DOUBLE_HOLE_HIGH).define();
  },
};
