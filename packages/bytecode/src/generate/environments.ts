/** Entering a scope: gives its variables their registers and slots, and makes its environment. */

import type { FunctionDeclaration } from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import { Op, Register } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { Hidden, Kind, nearestWithEnvironment, type Scope, ScopeFlag, type Variable } from "../scopes/scope.ts";
import { PrivateFlag } from "../syntax.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { emitClosure } from "./functions.ts";
import { initializeVariable } from "./variables.ts";

/** Further variables live in slots, which leaves registers for temporaries. */
const MAX_VARIABLE_REGISTERS = 8192;

/** The register that holds the innermost environment of a scope. */
export function environmentOf(out: Emitter, from: Scope | null): number {
  const scope = nearestWithEnvironment(from);
  return scope?.owner === out.plan ? scope.register : Register.environment;
}

/** Makes the scope's environment, but not its functions. Its registers are the caller's to free. */
export function openScope(out: Emitter, scope: Scope): void {
  out.scope = scope;
  if (scope.variables.size === 0) return;
  placeVariables(out, scope);
  if (scope.slots === null) return;
  scope.level = (nearestWithEnvironment(scope.parent)?.level ?? 0) + 1;
  out.emit(Op.CreateEnvironment, environmentOf(out, scope.parent), scope.slots.length, scope.holes);
  scope.register = out.save();
  if (scope.flags & ScopeFlag.EvalVariables) {
    out.callRuntime(Runtime.createKeySet);
    initializeVariable(out, scope.variables.get(Hidden.object) as Variable);
  }
}

export function enterScope(out: Emitter, scope: Scope | undefined): void {
  if (scope === undefined) return;
  openScope(out, scope);
  instantiateFunctions(out, scope);
}

export function emitDeclaredFunction(out: Emitter, node: FunctionDeclaration): void {
  emitClosure(out, node, node.id?.name ?? "default", PrivateFlag.Declaration, node);
}

export function instantiateFunctions(out: Emitter, scope: Scope): void {
  const { functions } = scope;
  if (functions === null) return;
  for (let index = 0; index < functions.length; index++) {
    const node = functions[index];
    emitDeclaredFunction(out, node);
    initializeVariable(out, scope.variables.get(node.id?.name ?? Hidden.defaultExport) as Variable);
  }
}

function ascending(first: number, second: number): number {
  return first - second;
}

function placeVariables(out: Emitter, scope: Scope): void {
  const seenByEval = (scope.flags & ScopeFlag.SeenByEval) !== 0;
  const isLibrary = (out.inherited & FunctionFlag.Native) !== 0;
  let slots: Variable[] | null = null;
  let holes = 0;
  for (const variable of scope.variables.values()) {
    const { kind } = variable;
    if (seenByEval) exposeToEval(variable);
    if (isLibrary) variable.checked = false;
    if (kind === Kind.Const || kind === Kind.Hidden || kind === Kind.FunctionName) variable.writes = 1;
    if (variable.captured || (variable.register === NO_REGISTER && out.top >= MAX_VARIABLE_REGISTERS)) {
      slots ??= [];
      slots.push(variable);
      if (!variable.checked || variable.inCell) continue;
      // Those that start as the hole come first.
      slots[slots.length - 1] = slots[holes];
      slots[holes++] = variable;
      continue;
    }
    if (variable.register === NO_REGISTER) variable.register = out.temporary();
    if (variable.hazards !== null && variable.hazards.length > 1) variable.hazards.sort(ascending);
    // Only the outermost scope's registers are sure to be undefined.
    if (variable.checked || (kind === Kind.Var && scope !== out.plan.scope)) {
      out.emit(variable.checked ? Op.LdaHole : Op.LdaUndefined);
      out.store(variable.register);
    }
  }
  if (slots === null) return;
  for (let slot = 0; slot < slots.length; slot++) slots[slot].slot = slot;
  scope.slots = slots;
  scope.holes = holes;
}

function exposeToEval(variable: Variable): void {
  variable.captured = variable.assigned = true;
  variable.writes = 2;
  if (variable.kind === Kind.Let || variable.kind === Kind.Const) variable.checked = true;
}
