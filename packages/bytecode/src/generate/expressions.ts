/** The ways to ask for an expression: for its value in the accumulator or a register, or for its effect alone. */

import type { Expression, Identifier, Literal, SpreadElement } from "@flatplane/parser";
import { Op, Register } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { Hidden, type Variable } from "../scopes/scope.ts";
import { isAnonymousFunction } from "../syntax.ts";
import { emitArray } from "./arrays.ts";
import { emitAssignment, emitUpdate } from "./assignments.ts";
import { emitNew } from "./calls.ts";
import { emitChain, emitOptionalChain } from "./chains.ts";
import { emitClass } from "./classes.ts";
import { emitConditional, emitLogical } from "./conditions.ts";
import { loadDynamic } from "./dynamic-names.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { emitFunctionExpression } from "./functions.ts";
import { emitObject } from "./objects.ts";
import { emitBinary, emitUnary } from "./operators.ts";
import { emitAwait, emitYield } from "./suspension.ts";
import { emitTemplate } from "./templates.ts";
import { hiddenVariable, isWrittenWithin, loadGlobal, loadVariable, registerOf, resolve } from "./variables.ts";

export function loadName(
  out: Emitter,
  node: Identifier,
  variable: Variable | null | undefined,
  orUndefined: boolean,
): void {
  if (variable) loadVariable(out, variable, node.start);
  else if (variable === null) loadGlobal(out, node, orUndefined);
  else loadDynamic(out, node, orUndefined);
}

export function emitValue(out: Emitter, node: Expression): void {
  const { type } = node;
  if (type === "Identifier") loadName(out, node, resolve(out, node.name), false);
  else if (type === "Literal" && !node.regex) out.loadPrimitive(node.value);
  else emitCompound(out, node, true);
}

export function emitEffect(out: Emitter, node: Expression): void {
  if (node.type === "Identifier") emitValue(out, node);
  else if (node.type !== "Literal") emitCompound(out, node, false);
}

function emitCompound(out: Emitter, node: Expression, needsValue: boolean): void {
  const { top } = out;
  switch (node.type) {
    case "MemberExpression":
    case "CallExpression":
    case "TaggedTemplateExpression":
      emitChain(out, node);
      break;
    case "BinaryExpression":
      emitBinary(out, node);
      break;
    case "AssignmentExpression":
      emitAssignment(out, node, needsValue);
      break;
    case "ThisExpression":
      loadVariable(out, hiddenVariable(out, Hidden.this), node.start);
      break;
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      emitFunctionExpression(out, node, "");
      break;
    case "LogicalExpression":
      emitLogical(out, node, needsValue);
      break;
    case "ConditionalExpression":
      emitConditional(out, node, needsValue);
      break;
    case "UnaryExpression":
      emitUnary(out, node);
      break;
    case "UpdateExpression":
      emitUpdate(out, node, needsValue);
      break;
    case "ObjectExpression":
      emitObject(out, node);
      break;
    case "ArrayExpression":
      emitArray(out, node.elements, node.end);
      break;
    case "NewExpression":
      emitNew(out, node);
      break;
    case "SequenceExpression": {
      const { expressions } = node;
      const effects = needsValue ? expressions.length - 1 : expressions.length;
      for (let index = 0; index < effects; index++) emitEffect(out, expressions[index]);
      if (needsValue) emitValue(out, expressions[effects]);
      break;
    }
    case "TemplateLiteral":
      emitTemplate(out, node);
      break;
    case "Literal":
      emitRegExp(out, node);
      break;
    case "ChainExpression":
      emitOptionalChain(out, undefined, () => emitChain(out, node.expression));
      break;
    case "AwaitExpression":
      emitAwait(out, operand(out, node.argument, 0), node.start);
      break;
    case "YieldExpression":
      emitYield(out, node);
      break;
    case "ClassExpression":
      emitClass(out, node, "");
      break;
    case "MetaProperty":
      if (node.meta.name === "new") loadVariable(out, hiddenVariable(out, Hidden.newTarget), node.start);
      else out.callRuntime(Runtime.GetImportMeta, Register.callee);
      break;
    case "ImportExpression": {
      const values = operands(out, node.options ? [node.source, node.options] : [node.source], node.end);
      out.mark(node.start);
      out.callRuntime(Runtime.DynamicImport, Register.callee, ...values);
      break;
    }
  }
  out.top = top;
}

function emitRegExp(out: Emitter, node: Literal): void {
  const { pattern, flags } = node.regex as NonNullable<Literal["regex"]>;
  const values = [out.savePrimitive(pattern), out.savePrimitive(flags)];
  out.mark(node.start);
  out.callRuntime(Runtime.CreateRegExpLiteral, ...values);
}

/** https://tc39.es/ecma262/#sec-runtime-semantics-namedevaluation, with a name or the register of a property key. */
export function emitNamed(out: Emitter, node: Expression, name: string | number): void {
  if (!isAnonymousFunction(node)) {
    emitValue(out, node);
    return;
  }
  const { top } = out;
  if (node.type === "ClassExpression") emitClass(out, node, name);
  else {
    emitFunctionExpression(out, node, typeof name === "string" ? name : "");
    if (typeof name === "number") out.callRuntime(Runtime.NameFunction, out.save(), name);
  }
  out.top = top;
}

/**
 * The register in which an expression's value can be found. It is a variable's own, unless that is assigned to in the
 * source between the expression and the offset `until`; otherwise it is a new one.
 */
export function operand(out: Emitter, node: Expression, until: number): number {
  return operandDuring(out, node, node.end, until);
}

export function operandDuring(out: Emitter, node: Expression, start: number, end: number): number {
  const { type } = node;
  if (type !== "Identifier" && type !== "ThisExpression") {
    emitValue(out, node);
    return out.save();
  }
  const variable = type === "Identifier" ? resolve(out, node.name) : hiddenVariable(out, Hidden.this);
  const register = registerOf(out, variable);
  if (register === NO_REGISTER) {
    loadName(out, node as Identifier, variable, false);
    return out.save();
  }
  if (!isWrittenWithin(variable as Variable, start, end)) return register;
  const copy = out.temporary();
  out.emit(Op.Mov, register, copy);
  return copy;
}

/** None may be a spread. */
export function operands(out: Emitter, nodes: readonly (Expression | SpreadElement)[], until: number): number[] {
  const registers: number[] = [];
  for (let index = 0; index < nodes.length; index++) registers.push(operand(out, nodes[index] as Expression, until));
  return registers;
}

/** Writes the register as the last step, so the expression may read it. `name` is for an anonymous function. */
export function emitInto(out: Emitter, node: Expression, register: number, name = ""): void {
  if (node.type === "Identifier") {
    const variable = resolve(out, node.name);
    const source = registerOf(out, variable);
    if (source !== NO_REGISTER) {
      out.move(source, register);
      return;
    }
    loadName(out, node, variable, false);
  } else emitNamed(out, node, name);
  out.store(register);
}
