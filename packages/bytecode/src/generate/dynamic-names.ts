/** Names that a `with` or a sloppy eval may bind. Each such scope's object is asked, before the static binding. */

import type { Identifier } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { DYNAMIC, Hidden, Kind, lookUp, type Scope, ScopeFlag, type Variable } from "../scopes/scope.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { assignVariable, loadGlobal, loadUnchecked, loadVariable, storeGlobal } from "./variables.ts";

/**
 * Returns a new register with the object that has the name, or undefined if none does. `receiver`, if there is one,
 * gets the `this` of a call by that name.
 */
export function findHolder(out: Emitter, node: Identifier, receiver = NO_REGISTER): number {
  const holder = out.temporary();
  const name = out.savePrimitive(node.name);
  const found = new Label();
  const foundWithoutReceiver = new Label();
  out.mark(node.start);
  for (let scope: Scope | null = out.scope; scope !== null; scope = scope.parent) {
    const variable = scope.variables.get(node.name);
    if (variable !== undefined && variable.kind !== Kind.FunctionName) break;
    if (scope.flags & DYNAMIC) {
      const isWith = (scope.flags & ScopeFlag.With) !== 0;
      loadUnchecked(out, scope.variables.get(Hidden.object) as Variable);
      out.store(holder);
      if (isWith && receiver !== NO_REGISTER) out.store(receiver);
      if (isWith) out.callRuntime(Runtime.HasWithBinding, holder, name);
      else out.emit(Op.TestIn, name);
      out.jump(Op.JumpIfTruthy, isWith ? found : foundWithoutReceiver);
    }
    if (variable !== undefined) break;
  }
  out.emit(Op.LdaUndefined);
  out.store(holder);
  out.bind(foundWithoutReceiver);
  if (receiver !== NO_REGISTER) {
    out.emit(Op.LdaUndefined);
    out.store(receiver);
  }
  out.bind(found);
  out.top = name;
  return holder;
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

export function loadDynamic(out: Emitter, node: Identifier, holder: number, orUndefined: boolean): void {
  const variable = lookUp(out.scope, node.name);
  branchOnHolder(
    out,
    holder,
    () =>
      out.callRuntime(Runtime.GetObjectBinding, holder, out.savePrimitive(node.name), out.savePrimitive(out.strict)),
    () => (variable ? loadVariable(out, variable, node.start) : loadGlobal(out, node, orUndefined)),
  );
}

export function storeDynamic(out: Emitter, node: Identifier, holder: number, value: number): void {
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
