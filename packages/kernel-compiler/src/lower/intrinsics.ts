/** The instructions behind the functions of `machine.ts`, `Math` and `Number`. */
import { Access, Atomic, Instr, Simd } from "@flatplane/wasm";
import type ts from "typescript";
import { add, choose, compare, isNonNegative, splitSum, toF64, toWord } from "../ir/arithmetic.ts";
import * as ir from "../ir/nodes.ts";
import { type Node, op, special } from "../ir/nodes.ts";
import * as machine from "../machine.ts";
import { fail } from "../source/error.ts";
import { convert, negate, requireNumber, requireWord } from "./operators.ts";

/** One letter for each parameter: `w` is a word, `d` a double, `n` either. A trailing `?` is an optional word. */
type Intrinsic = readonly [
  parameters: string,
  build: (...values: Node[]) => Node,
  fold?: (...values: number[]) => unknown,
];

/** A sum whose constant part is below this is taken to have a non-negative variable part. */
const SMALL_OFFSET = 256;

/** Splits an address into what is computed and what the instruction adds. */
function addressOf(base: Node, offset: Node = ir.integer(0)): [Node, number] {
  const sum = add(base, offset);
  const [term, addend] = splitSum(sum);
  const declared = splitSum(offset)[1];
  const isSafe = addend < SMALL_OFFSET || addend <= declared || isNonNegative(term);
  if (addend >= 0 && isSafe) return [toWord(term), addend];
  return addend >= 0 && declared > 0 ? [add(term, ir.integer(addend - declared)), declared] : [sum, 0];
}

function load(type: ir.Type, instruction: number, base: Node, displacement?: Node): Node {
  const [address, offset] = addressOf(base, displacement);
  return { kind: "load", type, inputs: [address], instruction, offset };
}

function store(
  type: ir.Type,
  instruction: number,
  base: Node,
  displacement: Node | undefined,
  ...values: Node[]
): Node {
  const [address, offset] = addressOf(base, displacement);
  return { kind: "store", type, inputs: [address, ...values], instruction, offset };
}

const loading = (type: ir.Type, instruction: number): Intrinsic => ["w?", (a, b) => load(type, instruction, a, b)];
const storing = (value: "w" | "d", instruction: number): Intrinsic => [
  `ww${value}`,
  (a, b, c) => store("void", instruction, a, b, c),
];
const atomic = (parameters: string, type: ir.Type, instruction: number): Intrinsic => [
  parameters,
  (address, ...values) => store(type, instruction, address, undefined, ...values),
];
const plain = (parameters: string, type: ir.Type, instruction: number, fold?: Intrinsic[2]): Intrinsic => [
  parameters,
  (...values) => op(type, instruction, ...values),
  fold,
];
const vector = (address: Node): Node => load("v128", Access.v128Load, address);
const matching = (splat: number, test: number, bitmask: number): Intrinsic => [
  "ww",
  (address, lane) => op("i32", bitmask, op("v128", test, vector(address), op("v128", splat, lane))),
];
const rounding = (instruction: number, fold: Intrinsic[2]): Intrinsic => [
  "n",
  (value) => (value.type === "f64" ? op("f64", instruction, value) : value),
  fold,
];

const thirtyTwo = (): Node => special("i64", (code) => code.i64Const(32n));
const upperHalf = (wide: Node): Node => op("i32", Instr.i32WrapI64, op("i64", Instr.i64ShrU, wide, thirtyTwo()));
const bitsOf = (double: Node): Node => op("i64", Instr.i64ReinterpretF64, double);
const widened = (word: Node): Node => op("i64", Instr.i64ExtendI32U, word);
const joined = (high: Node, low: Node): Node =>
  op("i64", Instr.i64Or, op("i64", Instr.i64Shl, widened(high), thirtyTwo()), widened(low));

function wideProduct(left: Node, right: Node, first: Node, second: Node): Node {
  const product = op("i64", Instr.i64Mul, widened(left), widened(right));
  return op("i64", Instr.i64Add, op("i64", Instr.i64Add, product, widened(first)), widened(second));
}

function extreme(operator: "<" | ">", instruction: number, fold: Intrinsic[2]): Intrinsic {
  const build = (left: Node, right: Node): Node => {
    if (left.type !== "i32" || right.type !== "i32") return op("f64", instruction, toF64(left), toF64(right));
    return ir.sharing([left, right], (a, b) => choose("i32", compare(operator, a(), b()), a(), b()));
  };
  return ["nn", build, fold];
}

function absolute(value: Node): Node {
  if (value.type === "f64") return op("f64", Instr.f64Abs, value);
  if (value.type === "u32") return value;
  return ir.sharing([value], (read) => choose("i32", compare("<", read(), ir.integer(0)), negate(read()), read()));
}

const isFiniteDouble = (value: Node): Node =>
  compare("<", absolute(value), ir.numberConstant(Number.POSITIVE_INFINITY));

const INTRINSICS: Record<string, Intrinsic> = {
  load32: loading("i32", Access.i32Load),
  loadU16: loading("i32", Access.i32Load16U),
  loadS16: loading("i32", Access.i32Load16S),
  loadU8: loading("i32", Access.i32Load8U),
  loadS8: loading("i32", Access.i32Load8S),
  loadF32: ["w?", (a, b) => op("f64", Instr.f64PromoteF32, load("f64", Access.f32Load, a, b))],
  loadF64: loading("f64", Access.f64Load),
  store32: storing("w", Access.i32Store),
  store16: storing("w", Access.i32Store16),
  store8: storing("w", Access.i32Store8),
  storeF32: ["wwd", (a, b, c) => store("void", Access.f32Store, a, b, op("f64", Instr.f32DemoteF64, c))],
  storeF64: storing("d", Access.f64Store),
  copyBytes: ["www", (...values) => special("void", (code) => code.memoryCopy(), ...values)],
  fillBytes: ["www", (...values) => special("void", (code) => code.memoryFill(), ...values)],
  copy8: ["ww", (to, from) => store("void", Access.i64Store, to, undefined, load("i64", Access.i64Load, from))],
  copy16: ["ww", (to, from) => store("void", Access.v128Store, to, undefined, vector(from))],
  fill16: ["ww", (to, word) => store("void", Access.v128Store, to, undefined, op("v128", Simd.i32x4Splat, word))],
  matchBytes: matching(Simd.i8x16Splat, Simd.i8x16Eq, Simd.i8x16Bitmask),
  matchBytesBelow: matching(Simd.i8x16Splat, Simd.i8x16LtU, Simd.i8x16Bitmask),
  matchUnits: matching(Simd.i16x8Splat, Simd.i16x8Eq, Simd.i16x8Bitmask),
  matchWords: matching(Simd.i32x4Splat, Simd.i32x4Eq, Simd.i32x4Bitmask),
  matchBlocks: ["ww", (a, b) => op("i32", Simd.i8x16Bitmask, op("v128", Simd.i8x16Eq, vector(a), vector(b)))],
  memorySize: ["", () => special("i32", (code) => code.memorySize())],
  memoryGrow: ["w", (pages) => special("i32", (code) => code.memoryGrow(), pages)],
  atomicLoad: atomic("w", "i32", Atomic.i32Load),
  atomicStore: atomic("ww", "void", Atomic.i32Store),
  atomicAdd: atomic("ww", "i32", Atomic.i32RmwAdd),
  atomicOr: atomic("ww", "i32", Atomic.i32RmwOr),
  atomicAnd: atomic("ww", "i32", Atomic.i32RmwAnd),
  atomicExchange: atomic("ww", "i32", Atomic.i32RmwXchg),
  atomicCompareExchange: atomic("www", "i32", Atomic.i32RmwCmpxchg),
  atomicNotify: ["w", (address) => ir.discard(store("i32", Atomic.memoryNotify, address, undefined, ir.integer(-1)))],
  threadId: ["", () => special("i32", (code) => code.globalGet(0))],
  setThreadId: ["w", (id) => special("void", (code) => code.globalSet(0), id)],
  lessUnsigned: plain("ww", "boolean", Instr.i32LtU, machine.lessUnsigned),
  divideUnsigned: plain("ww", "i32", Instr.i32DivU, machine.divideUnsigned),
  rotateLeft: plain("ww", "i32", Instr.i32Rotl, machine.rotateLeft),
  countTrailingZeros: plain("w", "i32", Instr.i32Ctz, machine.countTrailingZeros),
  countOnes: plain("w", "i32", Instr.i32Popcnt, machine.countOnes),
  multiplyAddHigh: ["wwww", (left, right, first, second) => upperHalf(wideProduct(left, right, first, second))],
  storeProduct: [
    "wwwww",
    (address, left, right, first, second) => {
      const whole = new ir.Local("i64");
      const lower = op("i32", Instr.i32WrapI64, ir.tee(whole, wideProduct(left, right, first, second)));
      return ir.sequence(store("void", Access.i32Store, address, undefined, lower), upperHalf(ir.get(whole)));
    },
  ],
  divideWide: [
    "www",
    (high, low, divisor) => op("i32", Instr.i32WrapI64, op("i64", Instr.i64DivU, joined(high, low), widened(divisor))),
  ],
  toF64: ["d", (value) => value],
  unsignedToF64: plain("w", "f64", Instr.f64ConvertI32U, machine.unsignedToF64),
  saturateToI32: plain("d", "i32", Instr.i32TruncSatF64S, machine.saturateToI32),
  wrapToI32: ["d", (value) => op("i32", Instr.i32WrapI64, op("i64", Instr.i64TruncSatF64S, value)), machine.wrapToI32],
  roundToEven: plain("d", "f64", Instr.f64Nearest),
  highWord: ["d", (value) => upperHalf(bitsOf(value))],
  lowWord: ["d", (value) => op("i32", Instr.i32WrapI64, bitsOf(value))],
  fromWords: [
    "ww",
    (high, low) => {
      const bits = joined(high, low);
      return op("f64", Instr.f64ReinterpretI64, bits);
    },
  ],
  trap: ["", ir.unreachable],
  callCompiled: [
    "www",
    (...values) =>
      ir.sharing(values, (index, a, b) => ({ kind: "callCompiled", type: "i32", inputs: [a(), b(), index()] })),
  ],
  "Math.imul": plain("ww", "i32", Instr.i32Mul, Math.imul),
  "Math.clz32": plain("w", "i32", Instr.i32Clz, Math.clz32),
  "Math.abs": ["n", absolute, Math.abs],
  "Math.min": extreme("<", Instr.f64Min, Math.min),
  "Math.max": extreme(">", Instr.f64Max, Math.max),
  "Math.sqrt": plain("d", "f64", Instr.f64Sqrt, Math.sqrt),
  "Math.floor": rounding(Instr.f64Floor, Math.floor),
  "Math.ceil": rounding(Instr.f64Ceil, Math.ceil),
  "Math.trunc": rounding(Instr.f64Trunc, Math.trunc),
  "Math.fround": ["d", (value) => op("f64", Instr.f64PromoteF32, op("f64", Instr.f32DemoteF64, value)), Math.fround],
  "Number.isNaN": ["d", (value) => ir.sharing([value], (read) => compare("!==", read(), read())), Number.isNaN],
  "Number.isFinite": ["d", isFiniteDouble, Number.isFinite],
  "Number.isInteger": [
    "d",
    (value) =>
      ir.sharing([value], (read) => {
        const fraction = op("f64", Instr.f64Sub, read(), op("f64", Instr.f64Trunc, read()));
        return compare("===", fraction, ir.constant("f64", 0));
      }),
    Number.isInteger,
  ],
};

export function lowerIntrinsic(name: string, given: Node[], at: ts.CallExpression, shared: boolean | "either"): Node {
  if (name === "isShared")
    return shared === "either" ? special("boolean", (code) => code.globalGet(0)) : ir.truth(shared);
  if (name === "threadId" && shared !== true) return ir.integer(0);
  if (name === "setThreadId" && shared !== true) return ir.discard(given[0]);
  if (name === "Number" && given.length === 1) return given[0].type === "boolean" ? toWord(given[0]) : given[0];
  if ((name === "Math.min" || name === "Math.max") && given.length > 2) {
    return given.reduce((left, right) => lowerIntrinsic(name, [left, right], at, shared));
  }
  const [parameters, build, fold] = INTRINSICS[name] ?? fail(at, `wasm has no instruction for ${name}`);
  if (given.length > parameters.length || given.length < parameters.replace("?", "").length) {
    fail(at, `${name} takes ${parameters.length} arguments`);
  }
  const values = given.map((value, index) => {
    const argument = at.arguments[index];
    if (parameters[index] === "d") return convert(value, "f64", argument);
    return parameters[index] === "n" ? requireNumber(value, argument) : requireWord(value, argument);
  });
  const node = build(...values);
  if (!fold || !values.every((value) => value.kind === "constant")) return node;
  return ir.constant(node.type, Number(fold(...values.map(({ value }) => value))));
}
