import ts from "typescript";
import * as math from "../ir/arithmetic.ts";
import * as ir from "../ir/nodes.ts";
import { fail } from "../source/error.ts";
import { isAssignment, isDoubleLiteral, isUpdate, unwrap } from "../source/syntax.ts";
import { lowerCall, lowerCallInto } from "./calls.ts";
import { lookUp, member, toNode, toValue } from "./names.ts";
import { binary, convert, negate, requireCondition, requireNumber } from "./operators.ts";
import type { Binding, Destination, Scope } from "./scope.ts";

const { SyntaxKind } = ts;

/** Lowers an expression that may stand for something other than a number, such as a record or a function. */
export function lowerOperand(wrapped: ts.Expression, scope: Scope): Binding {
  const node = unwrap(wrapped);
  if (ts.isIdentifier(node)) return lookUp(node, scope);
  if (ts.isPropertyAccessExpression(node)) {
    return member(lowerOperand(node.expression, scope), node.name.text, node, scope.program);
  }
  if (ts.isElementAccessExpression(node)) {
    const key = toValue(lowerOperand(node.argumentExpression, scope), node.argumentExpression);
    return member(lowerOperand(node.expression, scope), String(key), node, scope.program);
  }
  if (ts.isStringLiteralLike(node)) return { kind: "static", value: node.text };
  if (ts.isCallExpression(node)) return lowerCall(node, scope);
  return { kind: "value", node: lowerComputation(node, scope) };
}

export function lowerValue(node: ts.Expression, scope: Scope): ir.Node {
  return toNode(lowerOperand(node, scope), node);
}

export function lowerEffect(wrapped: ts.Expression, scope: Scope): ir.Node {
  const node = unwrap(wrapped);
  return ir.discard(isUpdate(node) ? lowerUpdate(node, scope, false) : lowerValue(node, scope));
}

function lowerComputation(node: ts.Expression, scope: Scope): ir.Node {
  if (ts.isNumericLiteral(node)) {
    const value = Number(node.getText().replaceAll("_", ""));
    return isDoubleLiteral(node) ? ir.constant("f64", value) : ir.numberConstant(value);
  }
  if (node.kind === SyntaxKind.TrueKeyword) return ir.truth(true);
  if (node.kind === SyntaxKind.FalseKeyword) return ir.truth(false);
  if (isUpdate(node)) return lowerUpdate(node, scope, ts.isPostfixUnaryExpression(node));
  if (ts.isPrefixUnaryExpression(node)) return lowerUnary(node, scope);
  if (ts.isBinaryExpression(node)) return lowerBinary(node, scope, false);
  if (ts.isConditionalExpression(node)) return lowerConditional(node, scope);
  if (ts.isVoidExpression(node)) return lowerEffect(node.expression, scope);
  return fail(node, "this kind of expression is not in the kernel language");
}

function lowerUnary(node: ts.PrefixUnaryExpression, scope: Scope): ir.Node {
  const operand = lowerValue(node.operand, scope);
  if (node.operator === SyntaxKind.ExclamationToken) return math.not(requireCondition(operand, node));
  if (node.operator === SyntaxKind.TildeToken) return binary("^", operand, ir.integer(-1), node);
  if (node.operator === SyntaxKind.MinusToken) return negate(requireNumber(operand, node));
  return operand.type === "boolean" ? math.toWord(operand) : operand;
}

function lowerTarget(node: ts.Expression, scope: Scope): ir.Local {
  const target = lowerOperand(node, scope);
  return target.kind === "local" && target.local.mutable ? target.local : fail(node, "this cannot be assigned to");
}

function lowerUpdate(node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression, scope: Scope, old: boolean): ir.Node {
  const local = lowerTarget(node.operand, scope);
  const step = ir.integer(node.operator === SyntaxKind.PlusPlusToken ? 1 : -1);
  const updated = convert(binary("+", ir.get(local), step, node), local.type, node);
  if (!old) return ir.tee(local, updated);
  const before = new ir.Local(local.type);
  return ir.sequence(ir.set(before, ir.get(local)), ir.set(local, updated), ir.get(before));
}

function lowerBinary(node: ts.BinaryExpression, scope: Scope, truncated: boolean): ir.Node {
  const operator = ts.tokenToString(node.operatorToken.kind)!;
  if (operator === ",") return ir.sequence(lowerEffect(node.left, scope), lowerValue(node.right, scope));
  if (operator === "&&" || operator === "||") return lowerLogical(operator, node, scope);
  if (isAssignment(node.operatorToken)) {
    const local = lowerTarget(node.left, scope);
    const value = operator === "=" ? lowerValue(node.right, scope) : lowerOperator(operator.slice(0, -1), node, scope);
    return ir.tee(local, convert(value, local.type, node));
  }
  return lowerOperator(operator, node, scope, truncated);
}

function lowerOperator(operator: string, node: ts.BinaryExpression, scope: Scope, truncated = false): ir.Node {
  if (operator === "&&" || operator === "||") return lowerLogical(operator, node, scope);
  const [left, right] = [node.left, node.right].map((wrapped) => {
    const side = unwrap(wrapped);
    if (!ts.isBinaryExpression(side)) return lowerValue(side, scope);
    const isSum = side.operatorToken.kind === SyntaxKind.PlusToken || side.operatorToken.kind === SyntaxKind.MinusToken;
    return lowerBinary(side, scope, math.isBitwise(operator) || (truncated && isSum && "+-".includes(operator)));
  });
  return binary(operator, left, right, node, truncated);
}

function lowerLogical(operator: "&&" | "||", node: ts.BinaryExpression, scope: Scope): ir.Node {
  const left = convert(lowerValue(node.left, scope), "boolean", node.left);
  if (left.kind === "constant" && (left.value === 0) === (operator === "&&")) return left;
  const right = lowerValue(node.right, scope);
  if (right.type !== "never") convert(right, "boolean", node.right);
  if (operator === "&&") return math.choose("boolean", left, right, ir.truth(false));
  return math.choose("boolean", left, ir.truth(true), right);
}

function lowerConditional(node: ts.ConditionalExpression, scope: Scope): ir.Node {
  const condition = requireCondition(lowerValue(node.condition, scope), node.condition);
  if (condition.kind === "constant") return lowerValue(condition.value === 0 ? node.whenFalse : node.whenTrue, scope);
  const [whenTrue, whenFalse] = [lowerValue(node.whenTrue, scope), lowerValue(node.whenFalse, scope)];
  let type = whenTrue.type === "never" ? whenFalse.type : whenTrue.type;
  if (ir.hasValue(whenFalse.type) && whenFalse.type !== type) type = math.commonType(whenTrue, whenFalse);
  return math.choose(type, condition, convert(whenTrue, type, node), convert(whenFalse, type, node));
}

/** Lowers a condition to jumps, so that no boolean is made. */
export function lowerBranch(wrapped: ts.Expression, scope: Scope, whenTrue: ir.Label, whenFalse: ir.Label): ir.Node {
  const node = unwrap(wrapped);
  if (ts.isPrefixUnaryExpression(node) && node.operator === SyntaxKind.ExclamationToken) {
    return lowerBranch(node.operand, scope, whenFalse, whenTrue);
  }
  const operator = ts.isBinaryExpression(node) ? node.operatorToken.kind : undefined;
  if (operator === SyntaxKind.AmpersandAmpersandToken || operator === SyntaxKind.BarBarToken) {
    const { left, right } = node as ts.BinaryExpression;
    const undecided = new ir.Label();
    const [ifTrue, ifFalse] = operator === SyntaxKind.BarBarToken ? [whenTrue, undecided] : [undecided, whenFalse];
    const first = ir.block(undecided, lowerBranch(left, scope, ifTrue, ifFalse));
    return first.type === "never" ? first : ir.sequence(first, lowerBranch(right, scope, whenTrue, whenFalse));
  }
  return lowerInto(node, scope, "boolean", { kind: "branch", whenTrue, whenFalse }, true);
}

/** Runs one of two pieces of code, and lowers only those that the condition can lead to. */
export function lowerChoice(test: ts.Expression, scope: Scope, then: () => ir.Node, otherwise: () => ir.Node): ir.Node {
  const [whenTrue, whenFalse, end] = [new ir.Label(), new ir.Label(), new ir.Label()];
  let first = ir.block(whenTrue, lowerBranch(test, scope, whenTrue, whenFalse));
  if (first.type !== "never") first = ir.sequence(first, then());
  if (first.type !== "never") first = ir.sequence(first, ir.jump(end));
  first = ir.block(whenFalse, first);
  return ir.block(end, first.type === "never" ? first : ir.sequence(first, otherwise()));
}

/** Computes a value of the given type and leaves for the destination with it. */
export function lowerInto(
  wrapped: ts.Expression,
  scope: Scope,
  type: ir.Type,
  destination: Destination,
  isTest = false,
): ir.Node {
  const node = unwrap(wrapped);
  if (destination.kind === "branch") {
    if (!isTest && type === "boolean") return lowerBranch(node, scope, destination.whenTrue, destination.whenFalse);
    if (ts.isConditionalExpression(node)) {
      const arm = (value: ts.Expression) => () => lowerInto(value, scope, type, destination);
      return lowerChoice(node.condition, scope, arm(node.whenTrue), arm(node.whenFalse));
    }
  }
  const direct = ts.isCallExpression(node) ? lowerCallInto(node, scope, type, destination) : undefined;
  if (direct) return direct;
  const value = lowerValue(node, scope);
  return leave(isTest ? requireCondition(value, node) : convert(value, type, node), destination);
}

/** Leaves for the destination with a value of its type, or with none. */
export function leave(value: ir.Node, destination: Destination): ir.Node {
  if (destination.kind === "branch") return ir.branch(value, destination.whenTrue, destination.whenFalse);
  const carried = ir.hasValue(value.type) ? [value] : [];
  const exit: ir.Node =
    destination.kind === "block"
      ? ir.jump(destination.label, carried[0])
      : { kind: "return", type: "never", inputs: carried };
  return carried.length > 0 ? exit : ir.sequence(value, exit);
}
