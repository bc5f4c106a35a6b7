/** What the operators' opcodes call when an operand must be converted, or is a BigInt. */

import { Op } from "@flatplane/bytecode";
import { compareEntry, numericOperationEntry, unaryOperationEntry } from "../../kernel/bigint/operators.ts";
import { looselyEqualEntry } from "../../kernel/conversions.ts";
import { bigIntOperation } from "../bigint/arithmetic.ts";
import { StringToBigInt } from "../bigint/text.ts";
import { fastEntry, type GuestValue, IsObject, kernel } from "../macros.ts";
import { ToNumeric, ToPrimitive, ToString } from "./conversions.ts";
import { typeError } from "./errors.ts";

/** https://tc39.es/ecma262/#sec-applystringornumericbinaryoperator */
export function AddSlow(first: unknown, second: unknown): unknown {
  const left = IsObject(first) ? ToPrimitive(first) : first;
  const right = IsObject(second) ? ToPrimitive(second) : second;
  if (typeof left === "string" || typeof right === "string") return ToString(left) + ToString(right);
  if (typeof left === "number" && typeof right === "number") return left + right;
  return NumericOperationSlow(left, right, Op.Add);
}

export function NumericOperationSlow(first: unknown, second: unknown, operator: number): unknown {
  fastEntry(numericOperationEntry);
  const left = ToNumeric(first);
  const right = ToNumeric(second);
  if (typeof left === "number" && typeof right === "number") return numberOperation(left, right, operator);
  if (typeof left === "bigint" && typeof right === "bigint") return bigIntOperation(left, right, operator);
  throw typeError("Cannot mix BigInt and other types, use explicit conversions");
}

function numberOperation(left: number, right: number, operator: number): number {
  switch (operator) {
    case Op.Add:
      return left + right;
    case Op.Subtract:
      return left - right;
    case Op.Multiply:
      return left * right;
    case Op.Divide:
      return left / right;
    case Op.Remainder:
      return left % right;
    case Op.Exponentiate:
      return left ** right;
    case Op.BitAnd:
      return left & right;
    case Op.BitOr:
      return left | right;
    case Op.BitXor:
      return left ^ right;
    case Op.ShiftLeft:
      return left << right;
    case Op.ShiftRight:
      return left >> right;
    default:
      return left >>> right;
  }
}

export function UnaryOperationSlow(operand: unknown, operator: number): unknown {
  fastEntry(unaryOperationEntry);
  const value = ToNumeric(operand);
  if (typeof value === "number") {
    if (operator === Op.Negate) return -value;
    if (operator === Op.BitNot) return ~value;
    return operator === Op.Increment ? value + 1 : value - 1;
  }
  if (operator === Op.Negate) return 0n - value;
  if (operator === Op.BitNot) return 0n - value - 1n;
  return operator === Op.Increment ? value + 1n : value - 1n;
}

/** https://tc39.es/ecma262/#sec-islessthan */
export function CompareSlow(first: unknown, second: unknown, operator: number): boolean {
  fastEntry(compareEntry);
  let left = ToPrimitive(first, "number");
  let right = ToPrimitive(second, "number");
  if (typeof left === "bigint" || typeof right === "bigint") {
    left = compareWithBigInt(left, right);
    right = 0;
  } else if (typeof left !== "string" || typeof right !== "string") {
    left = +left;
    right = +right;
  }
  if (operator === Op.TestLess) return left < right;
  if (operator === Op.TestLessOrEqual) return left <= right;
  return operator === Op.TestGreater ? left > right : left >= right;
}

/** The sign of the difference of two primitives, one of them a BigInt; NaN when they have no order. */
function compareWithBigInt(left: unknown, right: unknown): number {
  if (typeof left !== "bigint") return -compareWithBigInt(right, left);
  const other = typeof right === "string" ? (StringToBigInt(right) ?? NaN) : ToNumeric(right);
  return typeof other === "bigint" ? kernel.compareBigInts(left, other) : kernel.compareBigIntToNumber(left, other);
}

/** https://tc39.es/ecma262/#sec-islooselyequal */
export function IsLooselyEqual(first: GuestValue, second: GuestValue): boolean {
  fastEntry(looselyEqualEntry);
  if (first === undefined || first === null) return second === undefined || second === null;
  if (second === undefined || second === null) return false;
  if (IsObject(first) && IsObject(second)) return first === second;
  const left = ToPrimitive(first);
  const right = ToPrimitive(second);
  if (left === undefined || left === null || right === undefined || right === null) return false;
  if (typeof left === typeof right || typeof left === "symbol" || typeof right === "symbol") return left === right;
  if (typeof left === "bigint" || typeof right === "bigint") return compareWithBigInt(left, right) === 0;
  return +left === +right;
}
