import type { BinaryExpression, Expression, MemberExpression, Node, UnaryExpression } from "@flatplane/parser";
import { Op, TYPE_NAMES } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { nameOf } from "../syntax.ts";
import { emitChain, emitOptionalChain, skipIfNullish } from "./chains.ts";
import { constantOf, foldBinary, NOT_CONSTANT } from "./constants.ts";
import { deleteName } from "./dynamic-names.ts";
import { type Emitter, isSmallInteger, NO_REGISTER } from "./emitter.ts";
import { emitEffect, emitValue, loadName, operand } from "./expressions.ts";
import { hiddenOperand, hiddenVariable, resolve, thisOperand } from "./variables.ts";

interface Operator {
  readonly op: number;
  /** The form for a small integer on the right, or -1. */
  readonly smiOp: number;
  /** A small integer on the left may be moved to the right. */
  readonly commutes: boolean;
  readonly isEquality: boolean;
  /** It gives the opposite of `op`. */
  readonly negated: boolean;
}

function arithmetic(op: number, smiOp = -1, commutes = false): Operator {
  return { op, smiOp, commutes, isEquality: false, negated: false };
}

function equality(op: number, negated: boolean): Operator {
  return { op, smiOp: -1, commutes: false, isEquality: true, negated };
}

const OPERATORS = new Map<string, Operator>([
  ["+", arithmetic(Op.Add, Op.AddSmi)],
  ["-", arithmetic(Op.Subtract, Op.SubtractSmi)],
  ["*", arithmetic(Op.Multiply, Op.MultiplySmi, true)],
  ["/", arithmetic(Op.Divide)],
  ["%", arithmetic(Op.Remainder)],
  ["**", arithmetic(Op.Exponentiate)],
  ["&", arithmetic(Op.BitAnd, Op.BitAndSmi, true)],
  ["|", arithmetic(Op.BitOr, Op.BitOrSmi, true)],
  ["^", arithmetic(Op.BitXor)],
  ["<<", arithmetic(Op.ShiftLeft, Op.ShiftLeftSmi)],
  [">>", arithmetic(Op.ShiftRight, Op.ShiftRightSmi)],
  [">>>", arithmetic(Op.ShiftRightUnsigned, Op.ShiftRightUnsignedSmi)],
  ["<", arithmetic(Op.TestLess)],
  ["<=", arithmetic(Op.TestLessOrEqual)],
  [">", arithmetic(Op.TestGreater)],
  [">=", arithmetic(Op.TestGreaterOrEqual)],
  ["instanceof", arithmetic(Op.TestInstanceOf)],
  ["in", arithmetic(Op.TestIn)],
  ["==", equality(Op.TestEqual, false)],
  ["!=", equality(Op.TestEqual, true)],
  ["===", equality(Op.TestStrictEqual, false)],
  ["!==", equality(Op.TestStrictEqual, true)],
]);

for (const [text, operator] of [...OPERATORS]) if (operator.op < Op.TestEqual) OPERATORS.set(`${text}=`, operator);

/** Takes a binary operator, or the assignment that applies it. */
export function operatorOf(text: string): Operator {
  return OPERATORS.get(text) as Operator;
}

/** Applies an operator, but not its negation, to a register or else the accumulator, and an expression. */
export function applyOperator(out: Emitter, operator: Operator, left: number, leftNode: Node, right: Expression): void {
  const constant = operator.smiOp < 0 ? NOT_CONSTANT : constantOf(out, right);
  if (isSmallInteger(constant)) {
    if (left !== NO_REGISTER) out.load(left);
    out.markAfter(leftNode);
    out.emit(operator.smiOp, constant);
    return;
  }
  const { top } = out;
  const register = left === NO_REGISTER ? out.save() : left;
  emitValue(out, right);
  if (operator.op !== Op.TestStrictEqual) out.markAfter(leftNode);
  out.emit(operator.op, register);
  out.top = top;
}

export function emitBinary(out: Emitter, node: BinaryExpression): void {
  if (emitBinaryUnnegated(out, node)) out.emit(Op.LogicalNot);
}

/** Returns true if the accumulator holds the opposite of the expression's value. */
export function emitBinaryUnnegated(out: Emitter, node: BinaryExpression): boolean {
  const { spine } = out.unit;
  const bottom = spine.length;
  let link = node;
  for (; link.left.type === "BinaryExpression"; link = link.left) spine.push(link);

  let negated = false;
  let folded = foldLink(out, link, constantOf(out, link.left));
  if (folded === NOT_CONSTANT) negated = emitFirstLink(out, link);
  while (spine.length > bottom) {
    link = spine.pop() as BinaryExpression;
    if (folded !== NOT_CONSTANT) {
      const left = folded;
      folded = foldLink(out, link, left);
      if (folded !== NOT_CONSTANT) continue;
      out.loadPrimitive(left);
    }
    if (negated) out.emit(Op.LogicalNot);
    const operator = operatorOf(link.operator);
    applyOperator(out, operator, NO_REGISTER, link.left, link.right);
    negated = operator.negated;
  }
  if (folded !== NOT_CONSTANT) out.loadPrimitive(folded);
  return negated;
}

function foldLink(out: Emitter, link: BinaryExpression, left: unknown): unknown {
  return left === NOT_CONSTANT ? left : foldBinary(link.operator, left, constantOf(out, link.right));
}

function emitFirstLink(out: Emitter, node: BinaryExpression): boolean {
  const { top } = out;
  const operator = operatorOf(node.operator);
  let { left, right } = node;
  if (left.type === "PrivateIdentifier") {
    applyOperator(out, operator, hiddenOperand(out, hiddenVariable(out, nameOf(left))), left, right);
  } else {
    if (operator.isEquality || operator.commutes) {
      const constant = constantOf(out, left);
      if (operator.isEquality ? constant !== NOT_CONSTANT : isSmallInteger(constant)) [left, right] = [right, left];
    }
    if (!operator.isEquality || !emitSpecialEquality(out, operator, left, right)) {
      const usesAccumulator = operator.smiOp >= 0 && isSmallInteger(constantOf(out, right));
      if (usesAccumulator) emitValue(out, left);
      applyOperator(out, operator, usesAccumulator ? NO_REGISTER : operand(out, left, node.end), node.left, right);
    }
  }
  out.top = top;
  return operator.negated;
}

function emitSpecialEquality(out: Emitter, operator: Operator, left: Expression, right: Expression): boolean {
  const constant = constantOf(out, right);
  if (operator.op === Op.TestEqual && (constant === null || constant === undefined)) {
    emitValue(out, left);
    out.emit(Op.TestNullish);
    return true;
  }
  if (left.type !== "UnaryExpression" || left.operator !== "typeof") return false;
  const type = (TYPE_NAMES as readonly unknown[]).indexOf(constant);
  if (type < 0) return false;
  emitTypeOfOperand(out, left.argument);
  out.emit(Op.TestTypeOf, type);
  return true;
}

function emitTypeOfOperand(out: Emitter, node: Expression): void {
  if (node.type === "Identifier") loadName(out, node, resolve(out, node.name), true);
  else emitValue(out, node);
}

export function emitUnary(out: Emitter, node: UnaryExpression): void {
  const { operator, argument } = node;
  const constant = constantOf(out, node);
  if (constant !== NOT_CONSTANT) out.loadPrimitive(constant);
  else if (operator === "!") {
    if (argument.type !== "BinaryExpression") emitValue(out, argument);
    else if (emitBinaryUnnegated(out, argument)) return;
    out.emit(Op.LogicalNot);
  } else if (operator === "typeof") {
    emitTypeOfOperand(out, argument);
    out.emit(Op.TypeOf);
  } else if (operator === "void") {
    emitEffect(out, argument);
    out.emit(Op.LdaUndefined);
  } else if (operator === "delete") emitDelete(out, argument, node.start);
  else {
    emitValue(out, argument);
    out.mark(node.start);
    out.emit(operator === "-" ? Op.Negate : operator === "+" ? Op.ToNumber : Op.BitNot);
  }
}

function emitDelete(out: Emitter, node: Expression, position: number): void {
  if (node.type === "Identifier") deleteName(out, node);
  else if (node.type === "MemberExpression") emitDeleteMember(out, node, position);
  else if (node.type === "ChainExpression")
    emitOptionalChain(out, true, () => deleteInChain(out, node.expression, position));
  else {
    emitEffect(out, node);
    out.emit(Op.LdaTrue);
  }
}

function deleteInChain(out: Emitter, node: Expression, position: number): void {
  if (node.type === "MemberExpression") emitDeleteMember(out, node, position);
  else {
    emitChain(out, node);
    out.emit(Op.LdaTrue);
  }
}

function emitDeleteMember(out: Emitter, node: MemberExpression, position: number): void {
  const object = node.object.type === "Super" ? thisOperand(out, position) : operand(out, node.object, node.end);
  if (node.optional) skipIfNullish(out, object);
  const key = node.computed ? operand(out, node.property as Expression, 0) : out.savePrimitive(nameOf(node.property));
  const strict = out.savePrimitive(out.strict);
  out.mark(position);
  out.callRuntime(
    node.object.type === "Super" ? Runtime.ThrowSuperDelete : Runtime.DeleteOperator,
    object,
    key,
    strict,
  );
}
