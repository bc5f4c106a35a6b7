/** Folds expressions of literals. */

import type { Expression, Literal, Node } from "@flatplane/parser";
import type { Emitter } from "./emitter.ts";
import { CONSTANT_GLOBALS, resolve } from "./variables.ts";

export const NOT_CONSTANT: unique symbol = Symbol("not constant");

/** Looking no deeper than this keeps the cost linear, however often a chain's links are asked. */
const MAX_DEPTH = 4;

export function literalValue(node: Literal): unknown {
  return node.regex ? NOT_CONSTANT : node.value;
}

/** The primitive that an expression always gives, or NOT_CONSTANT. */
export function constantOf(out: Emitter, node: Node, depth = MAX_DEPTH): unknown {
  switch (node.type) {
    case "Literal":
      return literalValue(node);
    case "Identifier": {
      const { name } = node;
      return CONSTANT_GLOBALS.has(name) && resolve(out, name) === null ? CONSTANT_GLOBALS.get(name) : NOT_CONSTANT;
    }
    case "UnaryExpression":
      return depth === 0 ? NOT_CONSTANT : foldUnary(node.operator, constantOf(out, node.argument, depth - 1));
    case "BinaryExpression": {
      const left = depth === 0 ? NOT_CONSTANT : constantOf(out, node.left, depth - 1);
      return left === NOT_CONSTANT ? left : foldBinary(node.operator, left, constantOf(out, node.right, depth - 1));
    }
    case "TemplateLiteral":
      return node.expressions.length === 0 ? node.quasis[0].value.cooked : NOT_CONSTANT;
    default:
      return NOT_CONSTANT;
  }
}

function foldUnary(operator: string, value: unknown): unknown {
  if (value === NOT_CONSTANT) return value;
  if (operator === "!") return !value;
  if (operator === "void") return undefined;
  if (typeof value === "bigint") return operator === "-" ? -value : NOT_CONSTANT;
  if (typeof value !== "number") return NOT_CONSTANT;
  return operator === "-" ? -value : operator === "~" ? ~value : operator === "+" ? value : NOT_CONSTANT;
}

export function foldBinary(operator: string, left: unknown, right: unknown): unknown {
  if (operator === "+" && typeof left === "string" && typeof right === "string") return left + right;
  if (typeof left !== "number" || typeof right !== "number") return NOT_CONSTANT;
  switch (operator) {
    case "+":
      return left + right;
    case "-":
      return left - right;
    case "*":
      return left * right;
    case "/":
      return left / right;
    case "%":
      return left % right;
    case "**":
      return left ** right;
    case "|":
      return left | right;
    case "&":
      return left & right;
    case "^":
      return left ^ right;
    case "<<":
      return left << right;
    case ">>":
      return left >> right;
    case ">>>":
      return left >>> right;
    default:
      return NOT_CONSTANT;
  }
}

/** Whether an expression can never give an object. */
export function isPrimitive(node: Expression): boolean {
  const { type } = node;
  if (type === "Literal") return !node.regex;
  return (
    type === "BinaryExpression" ||
    type === "UnaryExpression" ||
    type === "UpdateExpression" ||
    type === "TemplateLiteral"
  );
}
