/** Names that a `with` or a sloppy eval may bind. Each such scope's object is asked, before the static binding. */

import type { Identifier } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { DYNAMIC, Hidden, Kind, lookUp, type Scope, ScopeFlag, type Variable } from "../scopes/scope.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { assignVariable, loadGlobal, loadUnchecked, loadVariable, storeGlobal } from "./variables.ts";

/** Asks each dynamic scope's object in turn, and falls through if none has the name. */
function searchScopes(
  out: Emitter,
  node: Identifier,
  holder: number,
  name: number,
  inWith: Label,
  inEval: Label,
): void {
  out.mark(node.start);
  for (let scope: Scope | null = out.scope; scope !== null; scope = scope.parent) {
    const variable = scope.variables.get(node.name);
    if (variable !== undefined && variable.kind !== Kind.FunctionName) break;
    if (scope.flags & DYNAMIC) {
      const isWith = (scope.flags & ScopeFlag.With) !== 0;
      loadUnchecked(out, scope.variables.get(Hidden.object) as Variable);
      out.store(holder);
      if (isWith) out.callRuntime(Runtime.HasWithBinding, holder, name);
      else out.emit(Op.TestIn, name);
      out.jump(Op.JumpIfTruthy, isWith ? inWith : inEval);
    }
    if (variable !== undefined) break;
  }
}

/** Returns a new register with the object that has the name, or undefined if none does. */
export function findHolder(out: Emitter, node: Identifier): number {
  const holder = out.temporary();
  const name = out.savePrimitive(node.name);
  const found = new Label();
  searchScopes(out, node, holder, name, found, found);
  out.emit(Op.LdaUndefined);
  out.store(holder);
  out.bind(found);
  out.top = name;
  return holder;
}

function loadStatic(out: Emitter, node: Identifier, orUndefined: boolean): void {
  const variable = lookUp(out.scope, node.name);
  if (variable) loadVariable(out, variable, node.start);
  else loadGlobal(out, node, orUndefined);
}

/** Finds a name and reads it at once. `receiver`, if there is one, gets the `this` of a call by that name. */
export function loadDynamic(out: Emitter, node: Identifier, orUndefined: boolean, receiver = NO_REGISTER): void {
  const holder = out.temporary();
  const found = new Label();
  const foundReceiver = receiver === NO_REGISTER ? found : new Label();
  const end = new Label();
  if (receiver !== NO_REGISTER) {
    out.emit(Op.LdaUndefined);
    out.store(receiver);
  }
  const name = out.savePrimitive(node.name);
  searchScopes(out, node, holder, name, foundReceiver, found);
  loadStatic(out, node, orUndefined);
  out.jump(Op.Jump, end);
  if (receiver !== NO_REGISTER) {
    out.bind(foundReceiver);
    out.move(holder, receiver);
  }
  out.bind(found);
  out.callRuntime(Runtime.GetObjectBinding, holder, name, out.savePrimitive(out.strict));
  out.bind(end);
  out.top = holder;
}

function branchOnHolder(out: Emitter, holder: number, withHolder: () => void, without: () => void): void {
  const { top } = out;
  const unbound = new Label();
  const end = new Label();
  out.load(holder);
  out.jump(Op.JumpIfUndefined, unbound);
  withHolder();
  out.jump(Op.Jump, end);
  out.bind(unbound);
  without();
  out.bind(end);
  out.top = top;
}

export function loadFromHolder(out: Emitter, node: Identifier, holder: number): void {
  branchOnHolder(
    out,
    holder,
    () =>
      out.callRuntime(Runtime.GetObjectBinding, holder, out.savePrimitive(node.name), out.savePrimitive(out.strict)),
    () => loadStatic(out, node, false),
  );
}

export function storeInHolder(out: Emitter, node: Identifier, holder: number, value: number): void {
  const variable = lookUp(out.scope, node.name);
  branchOnHolder(
    out,
    holder,
    () => {
      const name = out.savePrimitive(node.name);
      out.callRuntime(Runtime.SetObjectBinding, holder, name, value, out.savePrimitive(out.strict));
    },
    () => {
      out.load(value);
      if (variable) assignVariable(out, variable, node.start);
      else storeGlobal(out, node);
    },
  );
}

export function deleteName(out: Emitter, node: Identifier): void {
  const holder = findHolder(out, node);
  const name = out.savePrimitive(node.name);
  branchOnHolder(
    out,
    holder,
    () => out.callRuntime(Runtime.DeleteOperator, holder, name),
    () => (lookUp(out.scope, node.name) ? out.emit(Op.LdaFalse) : out.callRuntime(Runtime.DeleteGlobal, name)),
  );
}
