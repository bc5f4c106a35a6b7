/** Operators on numbers and strings, and conversions. */

import { Op as Bytecode } from "@flatplane/bytecode";
import { Library, OperandFeedback } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { type KernelFunction, kernelFunction } from "../../hir/memory.ts";
import { Op, type Operation } from "../../hir/ops.ts";
import { ANY, Kind, NUMBER, ODDBALL, STRING, within } from "../../hir/types.ts";
import type { Builder, Handler, Handlers } from "../builder.ts";
import { callLibrary } from "../calls.ts";
import { integerLimit, NUMBERS, operandsSeen, PLAIN_NUMERICS, STRINGS, truncated } from "../operands.ts";

const NUMERIC = NUMBER | Kind.BigInt;

const REMAINDER = kernelFunction("doubleRemainder", "ff>f", { pure: true });
const POWER = kernelFunction("doublePower", "ff>f", { pure: true });
const CONCATENATE = kernelFunction("concatenate", "tt>t", { type: STRING });
const NUMBER_TO_STRING = kernelFunction("numberToString", "t>t", { type: STRING });
const TO_STRING = kernelFunction("convertToString", "ti>t", { type: STRING });
const UNARY = kernelFunction("unaryOperation", "iti>t", { type: NUMERIC });
const ADD_TO_STRING = kernelFunction("add", "tti>t", { type: STRING });

/** Builds an operator for operands that were all numbers or oddballs. */
type Numeric = (b: Builder, left: Node, right: Node, seen: number) => Node;

const asFloat = (b: Builder, value: Node, seen: number): Node =>
  b.float64(value, seen & OperandFeedback.Oddball ? NUMBER | ODDBALL : NUMBER);

export function power(b: Builder, base: Node, exponent: Node): Node {
  return exponent === b.number(2) ? b.add(Op.FloatMultiply, [base, base]) : b.kernel(POWER, base, exponent);
}

function exact(checked: Operation, float: Operation | KernelFunction): Numeric {
  return (b, left, right, seen) => {
    const limit = integerLimit(seen);
    if (limit !== 0) {
      return b.guard(checked, [b.int32(left, limit), b.int32(right, limit)], "overflow", limit, null, limit);
    }
    const inputs = [asFloat(b, left, seen), asFloat(b, right, seen)];
    return "id" in float ? b.add(float, inputs) : b.kernel(float, ...inputs);
  };
}

function asBits(b: Builder, value: Node, seen: number): Node {
  if (within(value.type, NUMBER)) return b.add(Op.Truncate, [value]);
  const limit = integerLimit(seen);
  if (limit !== 0) return b.int32(value, limit);
  return seen & OperandFeedback.Oddball ? b.add(Op.Truncate, [asFloat(b, value, seen)]) : truncated(b, value);
}

function bitwise(op: Operation): Numeric {
  return (b, left, right, seen) => b.add(op, [asBits(b, left, seen), asBits(b, right, seen)]);
}

const add = exact(Op.CheckedAdd, Op.FloatAdd);
const subtract = exact(Op.CheckedSubtract, Op.FloatSubtract);
const multiply = exact(Op.CheckedMultiply, Op.FloatMultiply);

type Operator = (b: Builder, left: Node, right: Node) => Node;

function operator(name: string, numeric: Numeric, type: number = NUMERIC): Operator {
  const general = kernelFunction(name, "tti>t", { type });
  return (b, left, right) => {
    const seen = operandsSeen(b);
    return within(seen, PLAIN_NUMERICS) ? numeric(b, left, right, seen) : b.operate(general, left, right, b.site());
  };
}

const addAnything = operator("add", add, NUMERIC | STRING);

const addOrJoin: Operator = (b, left, right) => {
  const seen = operandsSeen(b);
  if ((seen & STRINGS) === 0 || !within(seen, STRINGS | PLAIN_NUMERICS)) return addAnything(b, left, right);
  if (within(seen, STRINGS)) return b.attempt(CONCATENATE, b.checkType(left, STRING), b.checkType(right, STRING));
  const joins = within(left.type, STRING) || within(right.type, STRING);
  return b.attempt(joins ? ADD_TO_STRING : { ...ADD_TO_STRING, type: NUMERIC | STRING }, left, right, b.site());
};

const OPERATORS = {
  Add: addOrJoin,
  Subtract: operator("subtract", subtract),
  Multiply: operator("multiply", multiply),
  Divide: operator("divide", exact(Op.CheckedDivide, Op.FloatDivide)),
  Remainder: operator("remainder", exact(Op.CheckedRemainder, REMAINDER)),
  Exponentiate: operator("exponentiate", (b, left, right, seen) =>
    power(b, asFloat(b, left, seen), asFloat(b, right, seen)),
  ),
  BitAnd: operator("bitAnd", bitwise(Op.And)),
  BitOr: operator("bitOr", bitwise(Op.Or)),
  BitXor: operator("bitXor", bitwise(Op.Xor)),
  ShiftLeft: operator("shiftLeft", bitwise(Op.ShiftLeft)),
  ShiftRight: operator("shiftRight", bitwise(Op.ShiftRight)),
  ShiftRightUnsigned: operator("shiftRightUnsigned", bitwise(Op.ShiftRightUnsigned), NUMBER),
};

type OperatorName = keyof typeof OPERATORS;

const binary =
  (name: OperatorName): Handler =>
  (b) =>
    OPERATORS[name](b, b.register("left"), b.accumulator);

const withSmi =
  (name: OperatorName): Handler =>
  (b) =>
    OPERATORS[name](b, b.accumulator, b.number(b.operand("right")));

function unary(opcode: number, numeric: (b: Builder, value: Node, seen: number) => Node): Handler {
  return (b) => {
    const seen = operandsSeen(b);
    if (within(seen, PLAIN_NUMERICS)) return numeric(b, b.accumulator, seen);
    return b.operate(UNARY, b.number(opcode), b.accumulator, b.site());
  };
}

function toNumber(b: Builder, value: Node, seen: number): Node {
  if (within(value.type, NUMBER)) return value;
  return integerLimit(seen) === 0 ? asFloat(b, value, seen) : b.int32(value, integerLimit(seen));
}

export const ARITHMETIC = {
  ...(Object.fromEntries(Object.keys(OPERATORS).map((name) => [name, binary(name as OperatorName)])) as Record<
    OperatorName,
    Handler
  >),
  AddSmi: withSmi("Add"),
  SubtractSmi: withSmi("Subtract"),
  MultiplySmi: withSmi("Multiply"),
  BitAndSmi: withSmi("BitAnd"),
  BitOrSmi: withSmi("BitOr"),
  ShiftLeftSmi: withSmi("ShiftLeft"),
  ShiftRightSmi: withSmi("ShiftRight"),
  ShiftRightUnsignedSmi: withSmi("ShiftRightUnsigned"),

  Increment: unary(Bytecode.Increment, (b, value, seen) => add(b, value, b.number(1), seen)),
  Decrement: unary(Bytecode.Decrement, (b, value, seen) => subtract(b, value, b.number(1), seen)),
  Negate: unary(Bytecode.Negate, (b, value, seen) =>
    integerLimit(seen) === 0
      ? b.add(Op.FloatNegate, [asFloat(b, value, seen)])
      : multiply(b, value, b.number(-1), seen),
  ),
  BitNot: unary(Bytecode.BitNot, (b, value, seen) => b.add(Op.Xor, [asBits(b, value, seen), b.number(-1)])),
  ToNumber: unary(Bytecode.ToNumber, toNumber),
  ToNumeric: unary(Bytecode.ToNumeric, toNumber),

  ToString(b) {
    const value = b.accumulator;
    if (within(value.type, STRING)) return value;
    const seen = operandsSeen(b);
    if (b.prunes(seen === 0)) return null;
    if (within(seen, STRINGS)) return b.checkType(value, STRING);
    if (within(seen, NUMBERS | OperandFeedback.MixedSmi)) return b.kernel(NUMBER_TO_STRING, b.checkType(value, NUMBER));
    const isPlain = within(seen, STRINGS | PLAIN_NUMERICS);
    return isPlain ? b.attempt(TO_STRING, value, b.site()) : b.operate(TO_STRING, value, b.site());
  },
  ToPropertyKey(b) {
    const key = b.accumulator;
    if (!b.failed("type")) return b.checkType(key, ANY & ~Kind.Receiver);
    const convert = (): Node | null => callLibrary(b, Library.ToPropertyKey, [key]);
    return b.choose(b.is(key, Kind.Receiver), convert, () => key);
  },
} satisfies Handlers;
