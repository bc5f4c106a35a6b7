/** Records how variables are used, which decides where they live and what must be checked. */

import type { FunctionSummary } from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import { Register } from "../opcodes.ts";
import { PrivateFlag } from "../syntax.ts";
import { ArgumentsUse, type FunctionPlan } from "./plan.ts";
import { Hidden, Kind, lookUp, nearestVarScope, type Scope, ScopeFlag, type Variable } from "./scope.ts";

const FIXED_REGISTERS = new Map<string, number>([
  [Hidden.this, Register.receiver],
  [Hidden.newTarget, Register.newTarget],
  [Hidden.callee, Register.callee],
]);

export function capture(variable: Variable): void {
  if (variable.scope.owner === null) return;
  variable.captured = true;
  if (!variable.analyzed) variable.checked = true;
}

export function addHazard(variable: Variable, position: number): void {
  variable.hazards ??= [];
  variable.hazards.push(position);
}

/** The function that `this` belongs to in a scope, or null if that was compiled earlier. */
function receiverOwner(from: Scope): FunctionPlan | null {
  let plan = from.owner;
  while (plan && (plan.flags & FunctionFlag.Arrow || (plan.topLevel === "eval" && plan.scope.parent))) {
    plan = plan.scope.parent?.owner ?? null;
  }
  return plan;
}

/** Declares `this` or one of its kin on first use. `inner` says that the use is in a function inside the scope. */
export function useHidden(from: Scope, name: string, inner: boolean): void {
  const plan = receiverOwner(from);
  if (plan === null) return;
  let variable = plan.scope.variables.get(name);
  if (variable === undefined) {
    variable = plan.scope.declare(name, Kind.Hidden);
    variable.register = FIXED_REGISTERS.get(name) ?? -1;
    if (name === Hidden.super) shareHome(plan.scope.parent as Scope, plan.flags);
    if (name === Hidden.this && plan.flags & FunctionFlag.DerivedConstructor) {
      variable.checked = true;
      variable.ready = false;
    }
  }
  if (inner || plan !== from.owner) variable.captured = true;
}

export function useSuperCall(from: Scope, inner: boolean): void {
  for (const name of [Hidden.this, Hidden.newTarget, Hidden.callee, Hidden.initializer]) useHidden(from, name, inner);
}

export function homeName(methodFlags: number): string {
  return methodFlags & PrivateFlag.Static ? Hidden.staticHome : Hidden.home;
}

function shareHome(aroundMethod: Scope, methodFlags: number): void {
  if (aroundMethod.owner !== null) aroundMethod.share(homeName(methodFlags));
}

/** Declares `arguments` if that is what the name means here. */
export function useArguments(from: Scope, use: number): void {
  const plan = receiverOwner(from);
  if (plan === null || (plan.topLevel !== null && plan.topLevel !== "commonjs")) return;
  if (plan.flags & PrivateFlag.Initializer) return;
  let isPlain = plan === from.owner;
  for (let scope = from; scope !== plan.scope; scope = scope.parent as Scope) {
    if (scope.variables.has("arguments")) return;
    if (scope.flags & ScopeFlag.With) isPlain = false;
  }
  const kind = plan.scope.variables.get("arguments")?.kind;
  if (kind === undefined || kind === Kind.FunctionName) plan.scope.declare("arguments", Kind.Var).writes = 1;
  else if (kind !== Kind.Var) return;
  else if (plan.argumentsUse === ArgumentsUse.None) {
    // The function declares the name too.
    (plan.scope.variables.get("arguments") as Variable).writes = 2;
    isPlain = false;
  }
  plan.argumentsUse = Math.max(plan.argumentsUse, isPlain ? use : ArgumentsUse.Any);
}

function exposeScopes(from: Scope): void {
  for (let scope: Scope | null = from; scope?.owner && !(scope.flags & ScopeFlag.SeenByEval); scope = scope.parent) {
    scope.flags |= ScopeFlag.SeenByEval;
  }
}

function exposeReceiver(from: Scope): void {
  const plan = receiverOwner(from);
  if (plan === null) return;
  useHidden(from, Hidden.this, true);
  useArguments(from, ArgumentsUse.Any);
  if (plan.topLevel === null || plan.topLevel === "commonjs") useHidden(from, Hidden.newTarget, true);
  if (plan.flags & (FunctionFlag.Method | FunctionFlag.ClassConstructor)) useHidden(from, Hidden.super, true);
  if (plan.flags & FunctionFlag.DerivedConstructor) useSuperCall(from, true);
}

export function useDirectEval(from: Scope, strict: boolean): void {
  exposeScopes(from);
  exposeReceiver(from);
  const varScope = strict ? null : nearestVarScope(from);
  if (!varScope?.owner) return;
  varScope.flags |= ScopeFlag.EvalVariables;
  varScope.share(Hidden.object);
}

/** Records what a function that was only preparsed needs of the scopes around it. */
export function useSummary(from: Scope, summary: FunctionSummary, flags: number): void {
  const { freeNames, assignedNames } = summary;
  if (flags & FunctionFlag.Arrow) {
    if (summary.usesThis) useHidden(from, Hidden.this, true);
    if (summary.usesNewTarget) useHidden(from, Hidden.newTarget, true);
    if (summary.usesSuperProperty) useHidden(from, Hidden.super, true);
    if (summary.usesSuperCall) useSuperCall(from, true);
    if (summary.usesArguments) useArguments(from, ArgumentsUse.Any);
    if (summary.usesEval) exposeReceiver(from);
  } else if (flags & (FunctionFlag.Method | FunctionFlag.ClassConstructor)) {
    if (summary.usesSuperProperty || summary.usesEval) shareHome(from, flags);
  }
  if (summary.usesEval) exposeScopes(from);
  for (let index = 0; index < freeNames.length; index++) {
    const variable = lookUp(from, freeNames[index]);
    if (variable !== null) capture(variable);
  }
  for (let index = 0; index < assignedNames.length; index++) {
    const variable = lookUp(from, assignedNames[index]);
    if (!variable?.scope.owner) continue;
    variable.writes += 2;
    variable.assigned = true;
  }
}
