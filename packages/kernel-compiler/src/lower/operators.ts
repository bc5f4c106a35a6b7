/** The typing rules: which operands an operator takes, and which values convert to which types. */
import { Instr } from "@flatplane/wasm";
import type ts from "typescript";
import * as math from "../ir/arithmetic.ts";
import { constant, discard, hasValue, integer, type Node, numberConstant, op, type Type } from "../ir/nodes.ts";
import { fail } from "../source/error.ts";

export function convert(node: Node, type: Type, at: ts.Node): Node {
  if (node.type === type || node.type === "never") return node;
  if (!hasValue(type)) return discard(node);
  if (!hasValue(node.type) || node.type === "boolean" || type === "boolean") {
    fail(at, `expected ${type}, found ${node.type}`);
  }
  if (type === "f64") return math.toF64(node);
  if (node.kind === "constant") {
    if (Object.is(node.value, type === "u32" ? node.value >>> 0 : node.value | 0)) return constant(type, node.value);
    fail(at, `${node.value} does not fit an ${type}; write \`| 0\` for its low 32 bits`);
  }
  if (node.type === "f64") fail(at, "an f64 narrows only through saturateToI32 or wrapToI32");
  if (node.type === "i32" && math.isNonNegative(node)) return math.toWord(node, type);
  return fail(at, `expected ${type}, found ${node.type}: \`>>> 0\` is unsigned in JavaScript, and \`| 0\` is signed`);
}

export function requireNumber(node: Node, at: ts.Node): Node {
  return node.type === "boolean" || node.type === "void" ? fail(at, `expected a number, found ${node.type}`) : node;
}

/** An operand of which JavaScript, too, takes only the low 32 bits. */
export function requireWord(node: Node, at: ts.Node): Node {
  const isWord = node.kind === "constant" || node.type === "u32";
  return isWord ? math.toWord(requireNumber(node, at)) : convert(node, "i32", at);
}

export function requireCondition(node: Node, at: ts.Node): Node {
  return node.type === "f64" || node.type === "void" ? fail(at, `expected a condition, found ${node.type}`) : node;
}

export function negate(node: Node): Node {
  if (node.kind === "constant") return node.type === "f64" ? constant("f64", -node.value) : numberConstant(-node.value);
  if (node.type === "f64" || node.type === "u32") return op("f64", Instr.f64Neg, math.toF64(node));
  return math.arithmetic("-", integer(0), node);
}

/** `truncated` says that the result goes straight into a bitwise operator. */
export function binary(operator: string, left: Node, right: Node, at: ts.Node, truncated = false): Node {
  const strict = operator === "==" || operator === "!=" ? `${operator}=` : operator;
  if (math.isComparison(strict)) {
    const isOfBooleans = left.type === "boolean" && right.type === "boolean";
    if (isOfBooleans) return math.compare(strict, left, right);
    return math.compare(strict, requireNumber(left, at), requireNumber(right, at));
  }
  if (math.isBitwise(operator)) return math.bitwise(operator, requireWord(left, at), requireWord(right, at));
  requireNumber(left, at);
  requireNumber(right, at);
  if (math.isArithmetic(operator)) {
    const wraps = (node: Node): boolean => node.type !== "f64" || (node.kind === "constant" && isWordSized(node.value));
    if (truncated && wraps(left) && wraps(right) && operator !== "*") {
      return math.arithmetic(operator, math.toWord(left), math.toWord(right));
    }
    // An unsigned operand makes a result that only a double holds.
    const isWide = left.type === "u32" || right.type === "u32";
    return math.arithmetic(operator, isWide ? math.toF64(left) : left, right);
  }
  if (operator === "/" || operator === "%" || operator === "**") return divide(operator, left, right, at, truncated);
  return fail(at, `the operator ${operator} is not in the kernel language`);
}

const isWordSized = (value: number): boolean => Number.isInteger(value) && Math.abs(value) <= 2 ** 32;

function divide(operator: "/" | "%" | "**", left: Node, right: Node, at: ts.Node, truncated: boolean): Node {
  const type = left.type === "f64" || right.type === "f64" ? "f64" : math.commonType(left, right);
  if (left.kind === "constant" && right.kind === "constant") {
    const [a, b] = [left.value, right.value];
    const value = { "/": a / b, "%": a % b, "**": a ** b }[operator];
    return type === "f64" ? constant("f64", value) : numberConstant(value + 0);
  }
  if (operator === "**") fail(at, "`**` takes constants only");
  if (type === "f64") {
    if (operator === "%") fail(at, "wasm has no remainder of doubles");
    return op("f64", Instr.f64Div, math.toF64(left), math.toF64(right));
  }
  if (operator === "/" && !truncated) fail(at, "an integer division needs `| 0`, or toF64 on an operand");
  const [signed, unsigned] = operator === "/" ? [Instr.i32DivS, Instr.i32DivU] : [Instr.i32RemS, Instr.i32RemU];
  const isSmall = right.kind === "constant" && right.value <= 0x7fffffff;
  return op(isSmall ? "i32" : type, type === "u32" ? unsigned : signed, math.toWord(left), math.toWord(right));
}
