/** The start of a function: its receiver, its arguments object and its parameters. */

import type { Identifier } from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import { Op, Register } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { ArgumentsUse, type FunctionPlan } from "../scopes/plan.ts";
import { Hidden, Kind, lookUp, ScopeFlag, type Variable } from "../scopes/scope.ts";
import { homeName } from "../scopes/uses.ts";
import { PrivateFlag } from "../syntax.ts";
import { loadConstantArray } from "./arrays.ts";
import { onlyCountsArguments } from "./chains.ts";
import { constantOf } from "./constants.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { openScope } from "./environments.ts";
import { emitDestructuring, emitElement } from "./patterns.ts";
import { hiddenOperand, initializeVariable, loadUnchecked, storeSlot, storeUnchecked } from "./variables.ts";

function parameterVariable(plan: FunctionPlan, index: number): Variable {
  return plan.scope.variables.get((plan.parameters[index] as Identifier).name) as Variable;
}

/** Whether the arguments object must follow the parameters: only if something could write to one or the other. */
function needsMapping(plan: FunctionPlan): boolean {
  const { argumentsUse, parameters } = plan;
  if (argumentsUse < ArgumentsUse.Elements || plan.flags & FunctionFlag.Strict || !plan.simpleParameters) return false;
  return parameters.some((_, index) => argumentsUse === ArgumentsUse.Any || parameterVariable(plan, index).writes > 1);
}

/** Opens the function's scope, and fills the variables that the call itself provides. */
export function openFunctionScope(out: Emitter): void {
  const { plan } = out;
  const { scope, flags } = plan;
  const isMapped = needsMapping(plan);
  for (let index = 0; isMapped && index < plan.parameters.length; index++) {
    const variable = parameterVariable(plan, index);
    variable.captured = true;
    variable.writes = 2;
  }
  if (!(flags & (FunctionFlag.Strict | FunctionFlag.TopLevel)) || (plan.topLevel === "commonjs" && !out.strict)) {
    if (scope.variables.has(Hidden.this)) {
      out.load(Register.receiver);
      out.emit(Op.CoerceThis);
      out.store(Register.receiver);
    }
  }
  openScope(out, scope);
  copyRegistersToSlots(out);

  if (plan.argumentsUse !== ArgumentsUse.None && !onlyCountsArguments(out)) createArguments(out, isMapped);
  if (!(flags & (FunctionFlag.Method | FunctionFlag.ClassConstructor))) return;
  copyFromClass(out, homeName(flags), Hidden.super);
  if (!(flags & PrivateFlag.HasFields)) return;
  if (flags & FunctionFlag.DerivedConstructor) copyFromClass(out, Hidden.fields, Hidden.initializer);
  else {
    const { top } = out;
    out.emitWithList(
      Op.CallMethod,
      [],
      hiddenOperand(out, lookUp(scope, Hidden.fields) as Variable),
      Register.receiver,
    );
    out.top = top;
  }
}

export function copyRegistersToSlots(out: Emitter): void {
  const { scope, simpleParameters } = out.plan;
  const { slots } = scope;
  if (slots === null) return;
  for (let index = 0; index < slots.length; index++) {
    const variable = slots[index];
    if (variable.register === NO_REGISTER) continue;
    const hasArrived = variable.ready && (simpleParameters || variable.kind !== Kind.Parameter);
    if (hasArrived) {
      out.load(variable.register);
      storeSlot(out, variable);
    }
    // The function can go on reading the register of one that never changes.
    if (!hasArrived || variable.writes > 1) variable.register = NO_REGISTER;
  }
}

function copyFromClass(out: Emitter, source: string, destination: string): void {
  const variable = out.scope.variables.get(destination);
  if (variable === undefined) return;
  loadUnchecked(out, lookUp(out.scope, source) as Variable);
  initializeVariable(out, variable);
}

function createArguments(out: Emitter, isMapped: boolean): void {
  const { plan, top } = out;
  out.keepsArguments = true;
  out.emit(Op.CreateArguments, out.strict || !plan.simpleParameters ? 1 : 0);
  if (isMapped) {
    const object = out.save();
    // Of parameters with the same name, only the last is mapped.
    const lastIndexes = new Map(plan.parameters.map((_, index) => [parameterVariable(plan, index), index]));
    const slots = plan.parameters.map((_, index) => {
      const variable = parameterVariable(plan, index);
      return lastIndexes.get(variable) === index ? variable.slot : -1;
    });
    loadConstantArray(out, slots);
    out.callRuntime(Runtime.MapArguments, object, plan.scope.register, out.save());
  }
  storeUnchecked(out, plan.scope.variables.get("arguments") as Variable);
  out.top = top;
}

/** Defaults, patterns and the rest parameter. */
export function bindParameters(out: Emitter): void {
  const { parameters, scope, bodyScope } = out.plan;
  for (const [index, parameter] of parameters.entries()) {
    const register = Register.firstParameter + index;
    const target =
      parameter.type === "AssignmentPattern" && constantOf(out, parameter.right) === undefined
        ? parameter.left
        : parameter;
    const variable = target.type === "Identifier" ? scope.variables.get(target.name) : undefined;
    if (variable?.register === register) variable.ready = true;
    else if (parameter.type === "ObjectPattern" || parameter.type === "ArrayPattern") {
      emitDestructuring(out, parameter, register, true, null);
    } else if (parameter.type !== "RestElement") emitElement(out, parameter, true, () => out.load(register));
    else {
      out.keepsArguments = true;
      emitElement(out, parameter.argument, true, () => out.emit(Op.CreateRest, index));
    }
  }
  if (!(scope.flags & ScopeFlag.Parameters)) return;

  openScope(out, bodyScope);
  for (const variable of bodyScope.variables.values()) {
    const parameter = variable.kind === Kind.Var ? scope.variables.get(variable.name) : undefined;
    if (parameter === undefined || parameter.kind === Kind.FunctionName) continue;
    loadUnchecked(out, parameter);
    storeUnchecked(out, variable);
  }
}
