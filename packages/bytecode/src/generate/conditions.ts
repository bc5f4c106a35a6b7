/** Expressions that decide where control goes. */

import type { BinaryExpression, ConditionalExpression, Expression, LogicalExpression } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { constantOf, literalValue, NOT_CONSTANT } from "./constants.ts";
import type { Emitter } from "./emitter.ts";
import { emitEffect, emitValue } from "./expressions.ts";
import { isHoleMacro } from "./library.ts";
import { emitBinaryUnnegated, operatorOf } from "./operators.ts";

/** The jump that skips a logical operator's right side. */
export function shortCircuitOp(operator: string): number {
  return operator === "&&" ? Op.JumpIfFalsy : operator === "||" ? Op.JumpIfTruthy : Op.JumpIfNotNullish;
}

/** Jumps if the expression's truth is `truth`, and otherwise falls through. */
export function emitBranch(out: Emitter, node: Expression, truth: boolean, target: Label): void {
  const { type } = node;
  if (type === "UnaryExpression" && node.operator === "!") emitBranch(out, node.argument, !truth, target);
  else if (type === "LogicalExpression" && node.operator !== "??") branchOnLogical(out, node, truth, target);
  else if (type === "BinaryExpression") branchOnBinary(out, node, truth, target);
  else if (type === "Literal" && literalValue(node) !== NOT_CONSTANT) {
    if (Boolean(node.value) === truth) out.jump(Op.Jump, target);
  } else if (type === "SequenceExpression") {
    const last = node.expressions.length - 1;
    for (let index = 0; index < last; index++) emitEffect(out, node.expressions[index]);
    emitBranch(out, node.expressions[last], truth, target);
  } else {
    emitValue(out, node);
    out.jump(truth ? Op.JumpIfTruthy : Op.JumpIfFalsy, target);
  }
}

/** Pushes the right operands of a run of one operator, last first, and returns the first operand. */
function pushOperands(out: Emitter, node: LogicalExpression): Expression {
  let rest: Expression = node;
  for (; rest.type === "LogicalExpression" && rest.operator === node.operator; rest = rest.left) {
    out.unit.spine.push(rest.right);
  }
  return rest;
}

function branchOnLogical(out: Emitter, node: LogicalExpression, truth: boolean, target: Label): void {
  const { spine } = out.unit;
  const bottom = spine.length;
  const deciding = node.operator === "||";
  const decided = deciding === truth ? target : new Label();
  let operand = pushOperands(out, node);
  for (; spine.length > bottom; operand = spine.pop() as Expression) emitBranch(out, operand, deciding, decided);
  emitBranch(out, operand, truth, target);
  if (decided !== target) out.bind(decided);
}

function branchOnBinary(out: Emitter, node: BinaryExpression, truth: boolean, target: Label): void {
  const operator = operatorOf(node.operator);
  if (operator.isEquality) {
    let subject = node.left as Expression;
    if (isHoleMacro(node.right)) {
      emitValue(out, subject);
      out.jump(truth !== operator.negated ? Op.JumpIfHole : Op.JumpIfNotHole, target);
      return;
    }
    let constant = constantOf(out, node.right);
    if (constant === NOT_CONSTANT) {
      subject = node.right;
      constant = constantOf(out, node.left);
    }
    if (constant === null || constant === undefined) {
      const ifEqual = truth !== operator.negated;
      emitValue(out, subject);
      if (operator.op === Op.TestEqual) out.jump(ifEqual ? Op.JumpIfNullish : Op.JumpIfNotNullish, target);
      else if (constant === null) out.jump(ifEqual ? Op.JumpIfNull : Op.JumpIfNotNull, target);
      else out.jump(ifEqual ? Op.JumpIfUndefined : Op.JumpIfNotUndefined, target);
      return;
    }
  }
  out.jump(emitBinaryUnnegated(out, node) === truth ? Op.JumpIfFalsy : Op.JumpIfTruthy, target);
}

export function emitLogical(out: Emitter, node: LogicalExpression, needsValue: boolean): void {
  const { spine } = out.unit;
  const bottom = spine.length;
  const end = new Label();
  let operand = pushOperands(out, node);
  for (; spine.length > bottom; operand = spine.pop() as Expression) {
    if (needsValue || node.operator === "??") {
      emitValue(out, operand);
      out.jump(shortCircuitOp(node.operator), end);
    } else emitBranch(out, operand, node.operator === "||", end);
  }
  (needsValue ? emitValue : emitEffect)(out, operand);
  out.bind(end);
}

export function emitConditional(out: Emitter, node: ConditionalExpression, needsValue: boolean): void {
  const emitArm = needsValue ? emitValue : emitEffect;
  const end = new Label();
  let rest: Expression = node;
  for (; rest.type === "ConditionalExpression"; rest = rest.alternate) {
    const otherwise = new Label();
    emitBranch(out, rest.test, false, otherwise);
    emitArm(out, rest.consequent);
    out.jump(Op.Jump, end);
    out.bind(otherwise);
  }
  emitArm(out, rest);
  out.bind(end);
}
