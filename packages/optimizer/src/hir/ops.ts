/** The only place where an operation of the HIR is declared. */

import { ANY, INT32, Kind, NUMBER, type Representation } from "./types.ts";

export const Trait = {
  /** Two of them with equal inputs and immediates are one. */
  Numbered: 1,
  /** It may leave for the interpreter, in the state that it holds. */
  Guard: 2,
  /** It stays even when nothing uses it. */
  Kept: 4,
  /** Objects may move during it. */
  Safepoint: 8,
  /** It ends a block. */
  Control: 16,
} as const;

export interface Operation {
  readonly name: string;
  readonly id: number;
  /** How it wants each input; the last entry goes for any further ones. "none" takes an input as it comes. */
  readonly inputs: readonly Representation[];
  readonly result: Representation;
  readonly type: number;
  readonly traits: number;
}

const LETTERS: Record<string, Representation> = {
  t: "tagged",
  i: "int32",
  u: "uint32",
  f: "float64",
  b: "bit",
  "-": "none",
};

/** Reads a list of representations, one letter each. */
export const representations = (letters: string): Representation[] => [...letters].map((letter) => LETTERS[letter]);

export const TYPE_OF_REPRESENTATION: Readonly<Record<Representation, number>> = {
  tagged: ANY,
  int32: INT32,
  uint32: NUMBER,
  float64: NUMBER,
  bit: Kind.Boolean,
  none: 0,
};

type Row = readonly [inputs: string, result: string, traits: number];

const pure = (inputs: string, result: string): Row => [inputs, result, Trait.Numbered];
const checked = (inputs: string, result = "-"): Row => [inputs, result, Trait.Numbered | Trait.Guard | Trait.Kept];
const exact: Row = ["ii", "i", Trait.Numbered | Trait.Guard];
const control = (inputs: string): Row => [inputs, "-", Trait.Control | Trait.Kept];

const ROWS = {
  /** A pointer. Constants belong to no block, and are made anew at each use. */
  Constant: ["", "t", 0],
  /** `value` is the number itself. `detail` is its box, when the heap has one. */
  Number: ["", "f", 0],
  /** What register `value` of the frame held on entry. */
  Parameter: ["", "t", 0],
  /** The address of the activation's frame. */
  Frame: ["", "i", 0],
  Phi: ["-", "t", 0],

  // Conversions that cost a few instructions and cannot fail are implicit.
  /** A number as a Value, which may allocate. */
  Box: ["-", "t", 0],
  /** Fails unless the input is of type `value`: a small integer or an int32. */
  ToInt32: checked("-", "i"),
  /** Fails unless the input is of type `value`: a number, or perhaps an oddball. */
  ToFloat64: checked("-", "f"),
  /** The language's ToInt32 of a number. */
  Truncate: pure("-", "i"),
  Truthy: pure("-", "b"),

  // These fail unless the exact result is of type `value`.
  CheckedAdd: exact,
  CheckedSubtract: exact,
  CheckedMultiply: exact,
  CheckedDivide: exact,
  CheckedRemainder: exact,

  // These wrap.
  Add: pure("ii", "i"),
  Subtract: pure("ii", "i"),
  Multiply: pure("ii", "i"),
  /** By a positive number, as is Remainder. */
  Divide: pure("ii", "i"),
  Remainder: pure("ii", "i"),
  And: pure("ii", "i"),
  Or: pure("ii", "i"),
  Xor: pure("ii", "i"),
  ShiftLeft: pure("ii", "i"),
  ShiftRight: pure("ii", "i"),
  ShiftRightUnsigned: pure("ii", "u"),
  LeadingZeros: pure("i", "i"),
  Min: pure("ii", "i"),
  Max: pure("ii", "i"),
  Equal: pure("ii", "b"),
  Less: pure("ii", "b"),
  LessOrEqual: pure("ii", "b"),
  Below: pure("ii", "b"),
  Not: pure("b", "b"),

  FloatAdd: pure("ff", "f"),
  FloatSubtract: pure("ff", "f"),
  FloatMultiply: pure("ff", "f"),
  FloatDivide: pure("ff", "f"),
  FloatMin: pure("ff", "f"),
  FloatMax: pure("ff", "f"),
  FloatNegate: pure("f", "f"),
  FloatAbs: pure("f", "f"),
  FloatSqrt: pure("f", "f"),
  FloatFloor: pure("f", "f"),
  FloatCeil: pure("f", "f"),
  FloatTrunc: pure("f", "f"),
  FloatNearest: pure("f", "f"),
  /** Math.round. */
  FloatRound: pure("f", "f"),
  /** Math.fround. */
  FloatNarrow: pure("f", "f"),
  /** The same number, but never the NaN that marks a hole. */
  Quiet: pure("f", "f"),
  FloatEqual: pure("ff", "b"),
  FloatLess: pure("ff", "b"),
  FloatLessOrEqual: pure("ff", "b"),
  IsDoubleHole: pure("f", "b"),

  /** The same word. */
  Same: pure("tt", "b"),
  /** `value` is a type. */
  IsType: pure("t", "b"),
  /** `value` has the first instance type, and in its second byte the last. */
  HasInstanceType: pure("t", "b"),
  /** `value` is a ShapeFlag. */
  HasShapeFlag: pure("t", "b"),
  /** `detail` lists shapes. `value` is 1 once the input is known to be a pointer. */
  HasShape: ["t", "b", 0],
  IsSentinel: pure("t", "b"),
  /** The word as a Value. Only for what never moves. */
  AsValue: pure("i", "t"),

  /** Of a string, at an index that is in bounds. Fails when there is no room to flatten the string. */
  CodeUnit: ["ti", "i", Trait.Numbered | Trait.Guard],
  /** The string of one code unit. */
  Character: pure("i", "t"),
  /** Whether the second input is among the prototypes of the first. Fails on a proxy or a long chain. */
  InheritsFrom: ["tt", "b", Trait.Guard | Trait.Kept],

  Check: checked("b"),
  /** Fails if the code has been invalidated. */
  CheckValid: ["", "-", Trait.Guard | Trait.Kept],
  /** `value` is a type. */
  CheckType: checked("t"),
  /** As HasShape. */
  CheckShape: ["t", "-", Trait.Guard | Trait.Kept],
  /** An index and a length. */
  CheckBounds: checked("ii"),
  /** Holds the state before a loop, for the guards that move there. `value` is 1 unless that has gone wrong before. */
  Checkpoint: ["", "-", Trait.Kept],

  // `detail` is a Field. The inputs are the object, for an item its index and perhaps a byte offset, then any value.
  Load: ["ti", "t", 0],
  /** `value` is 1 while it needs the write barrier. */
  Store: ["t", "-", Trait.Kept],
  /** `detail` is an Allocation, with an input for each field. `value` is the bytes to make room for, if any. */
  Allocate: ["t", "t", 0],

  /** Calls a KernelFunction that runs no guest code. */
  Kernel: ["t", "t", 0],
  /** Calls a KernelFunction that may ask for a call, or throw. `value` is 1 if the next branch tests for a throw. */
  Operate: ["t", "t", Trait.Safepoint | Trait.Kept],
  /** The inputs are the callee, new.target, the receiver and the arguments. `detail` is a Callee; `value` as above. */
  Call: ["t", "t", Trait.Safepoint | Trait.Kept],
  /** Charges `value` to the budget, and lets the host in if that is spent. */
  Safepoint: ["", "-", Trait.Safepoint | Trait.Kept],
  /** The first node of a loop's header. It runs on the back edge only. */
  LoopSafepoint: ["", "-", Trait.Safepoint | Trait.Kept],

  Goto: control(""),
  /** The first successor is for true. */
  Branch: control("b"),
  /** The last successor is for an index past the others. */
  Switch: control("i"),
  Return: control("t"),
  /** Returns the pending exception to the caller. */
  Unwind: control(""),
  Deoptimize: ["", "-", Trait.Control | Trait.Kept | Trait.Guard],
} as const satisfies Record<string, Row>;

/** In `detail` of a checked multiplication, division or remainder: only the low 32 bits of its result matter. */
export const TRUNCATED = "truncated";

export type OpName = keyof typeof ROWS;

export const Op = Object.fromEntries(
  Object.entries(ROWS).map(([name, [inputs, letter, traits]], id): [string, Operation] => {
    const result = LETTERS[letter];
    return [name, { name, id, inputs: representations(inputs), result, type: TYPE_OF_REPRESENTATION[result], traits }];
  }),
) as Readonly<Record<OpName, Operation>>;

/** A table indexed by `op.id`: cheaper than a switch while the optimizer itself is cold. */
export function byOp<Entry>(entries: Partial<Record<OpName, Entry>>): readonly (Entry | undefined)[] {
  return (Object.keys(ROWS) as OpName[]).map((name) => entries[name]);
}
