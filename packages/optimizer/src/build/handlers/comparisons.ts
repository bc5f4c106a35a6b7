/** Equality, order and tests of type. */

import { Op as Bytecode, TYPE_NAMES } from "@flatplane/bytecode";
import { NULL, OperandFeedback } from "@flatplane/layout";
import type { Node } from "../../hir/graph.ts";
import { kernelFunction } from "../../hir/memory.ts";
import { Op } from "../../hir/ops.ts";
import { INT32, Kind, NULLISH, NUMBER, ODDBALL, STRING, UNIQUE, within } from "../../hir/types.ts";
import type { Builder, Handler, Handlers } from "../builder.ts";
import { integerLimit, NUMBERS, operandsSeen, PLAIN_NUMERICS, STRINGS } from "../operands.ts";
import { soleUnit } from "../strings.ts";

const BOOLEAN = { type: Kind.Boolean };
const STRINGS_EQUAL = kernelFunction("stringsEqual", "tt>t", BOOLEAN);
const STRICT_EQUALS = kernelFunction("strictEquals", "tt>t", BOOLEAN);
const TEST_EQUAL = kernelFunction("testEqual", "tti>t", BOOLEAN);
const COMPARE = kernelFunction("compare", "itti>t", BOOLEAN);
const TYPE_NAME = kernelFunction("typeName", "t>t", { pure: true, type: Kind.InternedString });

const UNIQUES = OperandFeedback.Receiver | OperandFeedback.Oddball | OperandFeedback.Symbol;
/** Two of these are equal only if they are the same word. */
const CANONICAL = UNIQUE | Kind.Smi | Kind.InternedString;

const TYPES_BY_NAME: Record<string, number> = {
  undefined: Kind.Undefined,
  boolean: Kind.Boolean,
  number: NUMBER,
  bigint: Kind.BigInt,
  string: STRING,
  symbol: Kind.Symbol,
};

const FOR_FLOATS = { Equal: Op.FloatEqual, Less: Op.FloatLess, LessOrEqual: Op.FloatLessOrEqual };

function compareNumbers(b: Builder, test: keyof typeof FOR_FLOATS, left: Node, right: Node, seen: number): Node {
  const limit = within(left.type | right.type, INT32) ? INT32 : integerLimit(seen);
  if (limit !== 0) return b.add(Op[test], [b.int32(left, limit), b.int32(right, limit)]);
  const accepted = seen & OperandFeedback.Oddball ? NUMBER | ODDBALL : NUMBER;
  return b.add(FOR_FLOATS[test], [b.float64(left, accepted), b.float64(right, accepted)]);
}

/** Null unless both are strings of one code unit. */
function compareUnits(b: Builder, test: keyof typeof FOR_FLOATS, left: Node, right: Node): Node | null {
  const units = [soleUnit(b, left), soleUnit(b, right)];
  return units.includes(null) ? null : b.add(Op[test], units as Node[]);
}

/** Whether it equals no other word than its own. Zero has a twin in -0. */
const isIdentity = (value: Node): boolean =>
  within(value.type, UNIQUE) || (value.op === Op.Number && value.type === Kind.Smi && value.value !== 0);

/** The kind comes first: the collector may put its interned twin in another string's place, so that their words agree. */
function equalsInterned(b: Builder, interned: Node, other: Node): Node | null {
  return b.choose(
    b.is(other, Kind.OtherString),
    () => b.attempt(STRINGS_EQUAL, other, interned),
    () => b.same(other, interned),
  );
}

function strictEqual(b: Builder, left: Node, right: Node, seen: number): Node | null {
  if (within(left.type, UNIQUE) || within(right.type, UNIQUE)) return b.same(left, right);
  const areNumbers = within(seen, NUMBERS) || within(left.type | right.type, NUMBER);
  if (areNumbers) return compareNumbers(b, "Equal", left, right, seen & NUMBERS);
  if (isIdentity(left) || isIdentity(right)) return b.same(left, right);
  if (within(seen, UNIQUES) && !b.failed("type")) return b.same(b.checkType(left, UNIQUE), right);
  if (within(seen, UNIQUES | OperandFeedback.MixedSmi | OperandFeedback.InternedString)) {
    const type = seen === OperandFeedback.InternedString && !b.failed("type") ? Kind.InternedString : CANONICAL;
    return b.same(b.checkType(left, type), b.checkType(right, type));
  }
  if (left.type === Kind.InternedString) return equalsInterned(b, left, right);
  if (right.type === Kind.InternedString) return equalsInterned(b, right, left);
  if (within(seen, STRINGS)) return b.attempt(STRINGS_EQUAL, b.checkType(left, STRING), b.checkType(right, STRING));
  return b.choose(
    b.is(left, UNIQUE),
    () => b.same(left, right),
    () => b.attempt(STRICT_EQUALS, left, right),
  );
}

function looseEqual(b: Builder, left: Node, right: Node, seen: number): Node | null {
  const checkBoth = (type: number): void => void [left, right].map((value) => b.checkType(value, type));
  if (within(left.type, NULLISH)) return b.is(right, NULLISH);
  if (within(right.type, NULLISH)) return b.is(left, NULLISH);
  if (within(seen, NUMBERS)) return compareNumbers(b, "Equal", left, right, seen);
  if (within(seen, STRINGS) && !b.failed("type")) {
    checkBoth(seen === OperandFeedback.InternedString ? Kind.InternedString : STRING);
    return strictEqual(b, left, right, seen);
  }
  if (seen === OperandFeedback.Receiver && !b.failed("type")) {
    checkBoth(Kind.Receiver);
    return b.same(left, right);
  }
  if (seen === (OperandFeedback.Receiver | OperandFeedback.Oddball) && !b.failed("type")) {
    checkBoth(Kind.Receiver | NULLISH);
    return b.choose(
      b.is(left, NULLISH),
      () => b.is(right, NULLISH),
      () => b.same(left, right),
    );
  }
  const general = (): Node => b.attempt(TEST_EQUAL, left, right, b.site());
  const withSmi = (): Node | null => b.choose(b.is(right, Kind.Smi), () => b.same(left, right), general);
  return b.choose(b.is(left, Kind.Smi), withSmi, general);
}

function equality(test: typeof strictEqual): Handler {
  return (b) => {
    const [left, right] = [b.register("left"), b.accumulator];
    return compareUnits(b, "Equal", left, right) ?? test(b, left, right, operandsSeen(b));
  };
}

function order(opcode: number, test: "Less" | "LessOrEqual", isReversed: boolean): Handler {
  return (b) => {
    const [left, right] = [b.register("left"), b.accumulator];
    const [lower, upper] = isReversed ? [right, left] : [left, right];
    const seen = operandsSeen(b);
    const byUnits = compareUnits(b, test, lower, upper);
    if (byUnits !== null) return byUnits;
    if (within(seen, PLAIN_NUMERICS)) return compareNumbers(b, test, lower, upper, seen);
    const inputs = [b.number(opcode), left, right, b.site()];
    return within(seen, STRINGS) ? b.attempt(COMPARE, ...inputs) : b.operate(COMPARE, ...inputs);
  };
}

export const COMPARISONS = {
  TestEqual: equality(looseEqual),
  TestStrictEqual: equality(strictEqual),
  TestLess: order(Bytecode.TestLess, "Less", false),
  TestLessOrEqual: order(Bytecode.TestLessOrEqual, "LessOrEqual", false),
  TestGreater: order(Bytecode.TestGreater, "Less", true),
  TestGreaterOrEqual: order(Bytecode.TestGreaterOrEqual, "LessOrEqual", true),
  TestNullish: (b) => b.is(b.accumulator, NULLISH),
  LogicalNot: (b) => b.not(b.add(Op.Truthy, [b.accumulator])),
  TypeOf: (b) => b.kernel(TYPE_NAME, b.accumulator),
  TestTypeOf(b) {
    const value = b.accumulator;
    const name = TYPE_NAMES[b.operand("type")];
    if (name === "function") return b.isCallable(value);
    if (name !== "object") return b.is(value, TYPES_BY_NAME[name]);
    return b.choose(
      b.is(value, Kind.Receiver),
      () => b.not(b.isCallable(value)),
      () => b.same(value, b.constant(NULL)),
    );
  },
} satisfies Handlers;
