import type { AssignmentExpression, AssignmentTarget, Expression, UpdateExpression } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { shortCircuitOp } from "./conditions.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { emitInto, emitNamed, operand, operandDuring } from "./expressions.ts";
import { applyOperator, operatorOf } from "./operators.ts";
import { emitDestructuring, inferredName } from "./patterns.ts";
import { Reference } from "./references.ts";
import { resolve, writableRegisterOf } from "./variables.ts";

function localRegister(out: Emitter, target: AssignmentTarget): number {
  return target.type === "Identifier" ? writableRegisterOf(out, resolve(out, target.name)) : NO_REGISTER;
}

/** `target = value`, where the target is not a pattern. */
export function emitSimpleAssignment(
  out: Emitter,
  target: AssignmentTarget,
  value: Expression,
  name: string,
  needsValue: boolean,
): void {
  const register = localRegister(out, target);
  if (register !== NO_REGISTER) {
    emitInto(out, value, register, name);
    if (needsValue) out.load(register);
    return;
  }
  const reference = new Reference(out, target, value.end, false);
  emitNamed(out, value, name);
  reference.store(needsValue);
}

export function emitAssignment(out: Emitter, node: AssignmentExpression, needsValue: boolean): void {
  const { left, right, operator } = node;
  if (left.type === "ObjectPattern" || left.type === "ArrayPattern") {
    const value = operandDuring(out, right, left.start, left.end);
    emitDestructuring(out, left, value, false, right);
    if (needsValue) out.load(value);
  } else if (operator === "=") emitSimpleAssignment(out, left, right, inferredName(left, node), needsValue);
  else if (operator === "&&=" || operator === "||=" || operator === "??=") {
    const reference = new Reference(out, left, node.end, true);
    const end = new Label();
    reference.load();
    out.jump(shortCircuitOp(operator.slice(0, -1)), end);
    emitNamed(out, right, inferredName(left, node));
    reference.store(needsValue);
    out.bind(end);
  } else {
    const arithmetic = operatorOf(operator);
    const register = localRegister(out, left);
    if (register !== NO_REGISTER) {
      applyOperator(out, arithmetic, operand(out, left as Expression, node.end), left, right);
      out.store(register);
      return;
    }
    const reference = new Reference(out, left, node.end, true);
    reference.load();
    applyOperator(out, arithmetic, NO_REGISTER, left, right);
    reference.store(needsValue);
  }
}

export function emitUpdate(out: Emitter, node: UpdateExpression, needsValue: boolean): void {
  const reference = new Reference(out, node.argument as AssignmentTarget, node.end, true);
  const givesOldValue = needsValue && !node.prefix;
  reference.load();
  out.mark(node.start);
  if (givesOldValue) out.emit(Op.ToNumeric);
  const oldValue = givesOldValue ? out.save() : NO_REGISTER;
  out.emit(node.operator === "++" ? Op.Increment : Op.Decrement);
  reference.store(needsValue && node.prefix);
  if (givesOldValue) out.load(oldValue);
}
