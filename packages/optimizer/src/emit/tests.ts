import {
  AnyString,
  FALSE,
  FIRST_FIXED_SHAPE,
  HeapNumber,
  HOLE,
  LAST_FIXED_SHAPE,
  LAST_LIBRARY_EXOTIC_TYPE,
  LAST_STRING_SHAPE,
  NULL,
  ODDBALL_BIT,
  OptimizedCode,
  Shape,
  Shapes,
  TRUE,
  UNDEFINED,
} from "@flatplane/layout";
import { Access, I32, Instr } from "@flatplane/wasm";
import type { Node } from "../hir/graph.ts";
import type { OpName } from "../hir/ops.ts";
import { ANY, BOXED_NUMBER, Kind, NULLISH, POINTER, STRING, within } from "../hir/types.ts";
import { type Assembler, type Emit, OTHER_WORD, WORD } from "./assembler.ts";

const MAX_INLINE_CHAIN = 32;
const MAX_SHAPE = 0x7fffffff;

/** The kinds of pointer in the order of their shapes, each with its last shape. */
const SHAPE_RANGES: readonly (readonly [type: number, last: number])[] = [
  [Kind.InternedString, Shapes.InternedUtf16],
  [Kind.OtherString, LAST_STRING_SHAPE],
  [Kind.Symbol, Shapes.Symbol],
  [Kind.BigInt, Shapes.BigInt],
  [BOXED_NUMBER, Shapes.HeapNumber],
  [Kind.Boolean, Shapes.Boolean],
  [Kind.Undefined, Shapes.Undefined],
  [Kind.Null, Shapes.Null],
  [Kind.Hole, Shapes.Hole],
  [Kind.Internal, LAST_FIXED_SHAPE],
  [Kind.Receiver, MAX_SHAPE],
];

/** The types that a comparison of the word decides: with what, and whether a pair of oddballs is meant. */
const BY_WORD = new Map<number, readonly [word: number, pair: boolean]>([
  [Kind.Undefined, [UNDEFINED, false]],
  [Kind.Null, [NULL, false]],
  [Kind.Hole, [HOLE, false]],
  [NULLISH, [NULL, true]],
  [Kind.Boolean, [TRUE, true]],
]);

/** Pushes whether the first input is of the type, if its word alone can tell. */
function testWord(code: Assembler, type: number): boolean {
  const negated = !BY_WORD.has(type) && type !== POINTER;
  const simple = negated ? ANY & ~type : type;
  const comparison = BY_WORD.get(simple);
  if (comparison === undefined && simple !== POINTER) return false;
  code.input(0);
  if (comparison === undefined) code.with(Instr.i32And, 1);
  else (comparison[1] ? code.with(Instr.i32Or, ODDBALL_BIT) : code).with(Instr.i32Eq, comparison[0]);
  if (negated) code.op(Instr.i32Eqz);
  return true;
}

/** Pushes whether the first input, a pointer, is of the type. */
function testShapeRanges(code: Assembler, type: number): void {
  const runs: [number, number][] = [];
  let first: number = FIRST_FIXED_SHAPE;
  for (const [kind, last] of SHAPE_RANGES) {
    if (type & kind) runs.push([runs.at(-1)?.[1] === first - Shape.SIZE ? runs.pop()![0] : first, last]);
    first = last + Shape.SIZE;
  }
  if (runs.length === 0) code.i32Const(0);
  runs.forEach(([from, to], index) => {
    code.input(0).loadShape();
    if (to === MAX_SHAPE) code.with(Instr.i32GeU, from);
    else if (from === FIRST_FIXED_SHAPE) code.with(Instr.i32LeU, to);
    else code.outside(from, to).op(Instr.i32Eqz);
    if (index > 0) code.op(Instr.i32Or);
  });
}

function testShapes(code: Assembler, shapes: readonly number[]): void {
  code.input(0).loadShape();
  if (shapes.length > 1) code.localTee(WORD);
  shapes.forEach((shape, index) => {
    if (index > 0) code.localGet(WORD).with(Instr.i32Eq, shape).op(Instr.i32Or);
    else code.with(Instr.i32Eq, shape);
  });
}

const mayBeSmi = ({ inputs }: Node): boolean => (inputs[0].type & Kind.Smi) !== 0;

/** Pushes `forSmi` for a small integer, and otherwise what `test` does. */
function ofPointer(code: Assembler, needsTest: boolean, forSmi: number, test: () => unknown): Assembler {
  if (needsTest) code.input(0).with(Instr.i32And, 1).if(I32);
  test();
  return needsTest ? code.else().i32Const(forSmi).end() : code;
}

function requirePointer(code: Assembler): void {
  code.failIf(() => code.input(0).with(Instr.i32And, 1).op(Instr.i32Eqz));
}

function pushIsNonZero(code: Assembler): Assembler {
  return code.op(Instr.f64Abs).f64Const(0).op(Instr.f64Gt);
}

function testTruth(code: Assembler, { type }: Node): void {
  // Receivers and true lie above false, and undefined and null below it.
  const isAboveFalse = (): unknown => code.input(0).with(Instr.i32GtU, FALSE);
  if (within(type, Kind.Receiver | NULLISH | Kind.Boolean)) isAboveFalse();
  else if (within(type, STRING)) code.input(0).load(AnyString.length).with(Instr.i32Ne, 0);
  else {
    code.input(0).with(Instr.i32And, 1).if(I32);
    code.input(0).loadShape().localTee(WORD).with(Instr.i32GtU, Shapes.HeapNumber).if(I32);
    isAboveFalse();
    code.else().localGet(WORD).with(Instr.i32Eq, Shapes.HeapNumber).if(I32);
    pushIsNonZero(code.input(0).access(Access.f64Load, HeapNumber.value)).else();
    code.input(0).load(AnyString.length).with(Instr.i32Ne, 0);
    code.localGet(WORD).with(Instr.i32Eq, Shapes.Symbol).op(Instr.i32Or).end().end();
    code.else().input(0).with(Instr.i32Ne, 0).end();
  }
}

export const TESTS: Partial<Record<OpName, Emit>> = {
  Truthy(code, { inputs: [input] }) {
    if (input.representation === "float64") pushIsNonZero(code.input(0));
    else if (input.representation !== "tagged" || input.type === Kind.Smi) code.input(0).with(Instr.i32Ne, 0);
    else testTruth(code, input);
    code.define();
  },
  IsType(code, node) {
    if (!testWord(code, node.value)) {
      ofPointer(code, mayBeSmi(node), node.value & Kind.Smi, () => testShapeRanges(code, node.value));
    }
    code.define();
  },
  HasInstanceType(code, node) {
    ofPointer(code, mayBeSmi(node), 0, () => {
      code.input(0).loadShape().access(Access.i32Load8U, Shape.type);
      code.outside(node.value & 0xff, node.value >> 8).op(Instr.i32Eqz);
    }).define();
  },
  HasShapeFlag(code, node) {
    ofPointer(code, mayBeSmi(node), 0, () => {
      code.input(0).loadShape().access(Access.i32Load16U, Shape.flags);
      code.with(Instr.i32And, node.value).with(Instr.i32Ne, 0);
    }).define();
  },
  HasShape: (code, node) =>
    ofPointer(code, mayBeSmi(node) && node.value === 0, 0, () => testShapes(code, node.shapes)).define(),
  IsSentinel: (code) => code.input(0).isSentinel().define(),

  Check: (code) => code.failIf(() => code.input(0).op(Instr.i32Eqz)),
  CheckValid: (code) => code.failIf(() => code.loadAt(code.target.code + OptimizedCode.invalidated)),
  InheritsFrom(code, node) {
    const done = code.block(I32);
    const leaveIf = (outcome: number, test: () => unknown): void => {
      code.i32Const(outcome);
      test();
      code.brIf(done).op(Instr.drop);
    };
    if (mayBeSmi(node)) leaveIf(0, () => code.input(0).with(Instr.i32And, 1).op(Instr.i32Eqz));
    leaveIf(0, () => code.input(0).loadShape().localTee(WORD).with(Instr.i32LeU, LAST_FIXED_SHAPE));
    code.i32Const(MAX_INLINE_CHAIN).localSet(OTHER_WORD);
    const next = code.loop();
    code.failIf(() =>
      code.localGet(WORD).access(Access.i32Load8U, Shape.type).with(Instr.i32LeU, LAST_LIBRARY_EXOTIC_TYPE),
    );
    leaveIf(1, () => code.localGet(WORD).load(Shape.prototype).localTee(WORD).input(1).op(Instr.i32Eq));
    leaveIf(0, () => code.localGet(WORD).with(Instr.i32Eq, NULL));
    code.localGet(WORD).loadShape().localSet(WORD);
    code.localGet(OTHER_WORD).with(Instr.i32Sub, 1).localTee(OTHER_WORD).brIf(next).end(next);
    code.fail().end(done).define();
  },
  CheckType(code, node) {
    const type = node.value;
    if (mayBeSmi(node) && (type & Kind.Smi) === 0 && type !== POINTER && !BY_WORD.has(type)) {
      requirePointer(code);
      code.failIf(() => ofPointer(code, false, 0, () => testShapeRanges(code, type)).op(Instr.i32Eqz));
      return;
    }
    code.failIf(() => {
      if (!testWord(code, type)) ofPointer(code, mayBeSmi(node), type & Kind.Smi, () => testShapeRanges(code, type));
      code.op(Instr.i32Eqz);
    });
  },
  CheckShape(code, node) {
    if (mayBeSmi(node) && node.value === 0) requirePointer(code);
    code.failIf(() => ofPointer(code, false, 0, () => testShapes(code, node.shapes)).op(Instr.i32Eqz));
  },
  CheckBounds: (code) => code.failIf(() => code.input(0).input(1).op(Instr.i32GeU)),
};
