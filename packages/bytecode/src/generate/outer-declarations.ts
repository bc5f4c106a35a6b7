/** What a script or a sloppy eval declares outside of itself: globals, or variables of the function that called eval. */

import type { FunctionDeclaration, Identifier } from "@flatplane/parser";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import type { OuterDeclarations } from "../scopes/plan.ts";
import { Hidden, Kind, nearestVarScope, type Scope, type Variable } from "../scopes/scope.ts";
import { loadConstantArray } from "./arrays.ts";
import type { Emitter } from "./emitter.ts";
import { emitDeclaredFunction } from "./environments.ts";
import { hiddenOperand, storeUnchecked } from "./variables.ts";

/** The last declaration of each name, in order. */
function functionsToInitialize(scope: Scope): Map<string, FunctionDeclaration> {
  const functions = new Map<string, FunctionDeclaration>();
  for (const node of scope.functions ?? []) {
    const { name } = node.id as Identifier;
    functions.delete(name);
    functions.set(name, node);
  }
  return functions;
}

function ownVariable(scope: Scope, name: string): Variable | undefined {
  const variable = scope.variables.get(name);
  return variable?.kind === Kind.FunctionName ? undefined : variable;
}

function evalVariables(out: Emitter, scope: Scope): number {
  return hiddenOperand(out, scope.variables.get(Hidden.object) as Variable);
}

export function declareOutside(out: Emitter, { vars, hoisted, lexicals }: OuterDeclarations): void {
  if (vars.size + hoisted.size + lexicals.size === 0) return;
  const { top } = out;
  const functions = functionsToInitialize(out.plan.scope);
  const varScope = nearestVarScope(out.plan.scope);
  if (varScope !== null) {
    for (const name of new Set([...hoisted, ...vars])) {
      if (ownVariable(varScope, name)) continue;
      out.callRuntime(Runtime.DeclareEvalVariable, evalVariables(out, varScope), out.savePrimitive(name));
      out.top = top;
    }
    for (const [name, node] of functions) {
      emitDeclaredFunction(out, node);
      storeHoistedFunction(out, name);
      out.top = top;
    }
    return;
  }

  const lists = [
    [...lexicals].flat(),
    [...functions.keys()],
    [...vars].filter((name) => !functions.has(name)),
    [...hoisted].filter((name) => !vars.has(name)),
  ];
  const deletable = out.savePrimitive(out.plan.topLevel === "eval");
  const registers = lists.map((names) => {
    loadConstantArray(out, names);
    return out.save();
  });
  out.mark(out.plan.range.start);
  out.callRuntime(Runtime.DeclareGlobals, ...registers, deletable);
  for (const [name, node] of functions) {
    out.top = deletable + 1;
    emitDeclaredFunction(out, node);
    const closure = out.save();
    out.callRuntime(Runtime.DeclareGlobalFunction, out.savePrimitive(name), closure, deletable);
  }
  out.top = top;
}

/** Stores the accumulator where a `var` of this name lives, past any scopes in between. */
export function storeHoistedFunction(out: Emitter, name: string): void {
  const varScope = nearestVarScope(out.scope);
  const variable = varScope && ownVariable(varScope, name);
  if (variable) {
    storeUnchecked(out, variable);
    return;
  }
  const value = out.save();
  if (varScope === null) out.callRuntime(Runtime.StoreHoistedGlobal, out.savePrimitive(name), value);
  else {
    const object = evalVariables(out, varScope);
    out.load(value);
    out.emit(Op.SetNamed, object, out.constant(name), 0);
  }
}
