/** Reads and writes of variables whose place is known: in a register, a slot, a cell, the library or the globals. */

import { type Identifier, ParseError } from "@flatplane/parser";
import { FunctionFlag } from "../compiled.ts";
import { Op, Register } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import { DYNAMIC, Hidden, Kind, lookUp, nearestWithEnvironment, type Scope, type Variable } from "../scopes/scope.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { mirrorExport } from "./modules.ts";

/** A name's variable; null for a global; or undefined if a `with` or an eval may bind it first. */
export function resolve(out: Emitter, name: string): Variable | null | undefined {
  for (let scope: Scope | null = out.scope; scope !== null; scope = scope.parent) {
    const variable = scope.variables.get(name);
    if (scope.flags & DYNAMIC && (variable === undefined || variable.kind === Kind.FunctionName)) return undefined;
    if (variable !== undefined) return variable;
  }
  return null;
}

export function hiddenVariable(out: Emitter, name: string): Variable {
  return lookUp(out.scope, name) as Variable;
}

/** The register that can stand for a variable here, if one can. */
export function registerOf(out: Emitter, variable: Variable | null | undefined): number {
  return variable?.scope.owner === out.plan && variable.ready ? variable.register : NO_REGISTER;
}

/** The register that an assignment to a variable can simply overwrite, if there is one. */
export function writableRegisterOf(out: Emitter, variable: Variable | null | undefined): number {
  if (!variable || variable.slot >= 0 || isReadOnly(variable)) return NO_REGISTER;
  return registerOf(out, variable);
}

function isReadOnly({ kind }: Variable): boolean {
  return kind === Kind.Const || kind === Kind.FunctionName;
}

/** Whether an expression in this part of the source assigns to the variable. */
export function isWrittenWithin({ hazards }: Variable, start: number, end: number): boolean {
  if (hazards === null) return false;
  let low = 0;
  for (let high = hazards.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (hazards[middle] < start) low = middle + 1;
    else high = middle;
  }
  return low < hazards.length && hazards[low] < end;
}

function accessSlot(out: Emitter, op: number, variable: Variable, name = 0): void {
  const { scope, slot } = variable;
  const immutable = variable.writes <= 1 || variable.inCell ? 1 : 0;
  if (scope.owner === out.plan) out.emit(op, scope.register, 0, slot, immutable, name);
  else {
    const depth = (nearestWithEnvironment(out.plan.scope.parent) as Scope).level - scope.level;
    out.emit(op, Register.environment, depth, slot, immutable, name);
  }
}

export function storeSlot(out: Emitter, variable: Variable): void {
  accessSlot(out, Op.StaSlot, variable);
}

/** Loads the variable as it is, even if that is the hole. */
export function loadUnchecked(out: Emitter, variable: Variable): void {
  if (variable.scope.owner === out.plan && variable.register !== NO_REGISTER) out.load(variable.register);
  else {
    accessSlot(out, Op.LdaSlot, variable);
    if (variable.inCell) out.emit(Op.LdaCell);
  }
}

function mayBeUninitialized(out: Emitter, variable: Variable): boolean {
  return variable.scope.owner === out.plan ? !variable.ready && out.unit.library === null : variable.checked;
}

export function loadVariable(out: Emitter, variable: Variable, position: number): void {
  if (!mayBeUninitialized(out, variable)) {
    loadUnchecked(out, variable);
    return;
  }
  const name = out.constant(variable.name);
  out.mark(position);
  if (variable.checked && variable.slot >= 0 && !variable.inCell) accessSlot(out, Op.LdaLexicalSlot, variable, name);
  else {
    // One that is not checked can only be used too early by code that comes before it, which always fails.
    if (variable.checked) loadUnchecked(out, variable);
    else out.emit(Op.LdaHole);
    out.emit(Op.ThrowIfHole, name);
  }
}

/** The register that holds a hidden variable, which may be a new one. */
export function hiddenOperand(out: Emitter, variable: Variable, position = 0): number {
  const register = registerOf(out, variable);
  if (register !== NO_REGISTER) return register;
  loadVariable(out, variable, position);
  return out.save();
}

export function thisOperand(out: Emitter, position: number): number {
  return hiddenOperand(out, hiddenVariable(out, Hidden.this), position);
}

/** Stores the accumulator, and leaves it as it is. */
export function storeUnchecked(out: Emitter, variable: Variable): void {
  if (variable.slot < 0) out.store(variable.register);
  else if (variable.inCell) {
    const value = out.save();
    accessSlot(out, Op.LdaSlot, variable);
    const cell = out.save();
    out.load(value);
    out.emit(Op.StaCell, cell);
    out.top = value;
  } else storeSlot(out, variable);
}

export function initializeVariable(out: Emitter, variable: Variable): void {
  storeUnchecked(out, variable);
  variable.ready = true;
  if (variable.scope === out.plan.scope && out.mirroredExports?.has(variable.name)) mirrorExport(out, variable);
}

/** Initializes a name that the current scope declares. */
export function initializeBinding(out: Emitter, name: string): void {
  const variable = out.scope.variables.get(name);
  if (variable !== undefined) initializeVariable(out, variable);
  else {
    const value = out.save();
    out.callRuntime(Runtime.InitializeGlobalLexical, out.savePrimitive(name), value);
    out.top = value;
  }
}

/** Assigns the accumulator, and leaves it as it is. */
export function assignVariable(out: Emitter, variable: Variable, position: number): void {
  if (mayBeUninitialized(out, variable)) {
    const value = out.save();
    loadVariable(out, variable, position);
    out.load(value);
    out.top = value;
  }
  if (!isReadOnly(variable)) storeUnchecked(out, variable);
  else if (variable.kind === Kind.Const || out.strict) {
    out.mark(position);
    out.throwFromRuntime(Runtime.ThrowConstAssignment);
  }
}

export function librarySlot(out: Emitter, { name, start, end }: Identifier): number {
  const slot = out.unit.library?.slotOf(name);
  if (slot === undefined) throw new ParseError(`The library has no ${name}`, start, end);
  return slot;
}

/** The globals that nothing can change or shadow at the top level. */
export const CONSTANT_GLOBALS: ReadonlyMap<string, unknown> = new Map([
  ["undefined", undefined],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
]);

export function loadGlobal(out: Emitter, node: Identifier, orUndefined: boolean): void {
  const { name } = node;
  if (CONSTANT_GLOBALS.has(name)) out.loadPrimitive(CONSTANT_GLOBALS.get(name));
  else if (out.inherited & FunctionFlag.Native) out.emit(Op.LdaLibrary, librarySlot(out, node));
  else if (out.reachable) {
    out.mark(node.start);
    out.globalSlots ??= new Map();
    const shared = orUndefined ? undefined : out.globalSlots.get(name);
    if (shared !== undefined) out.emitSharing(shared, Op.LdaGlobal, out.constant(name));
    else {
      if (!orUndefined) out.globalSlots.set(name, out.feedbackWords);
      out.emit(orUndefined ? Op.LdaGlobalOrUndefined : Op.LdaGlobal, out.constant(name));
    }
  }
}

/** Clobbers the accumulator. */
export function storeGlobal(out: Emitter, node: Identifier): void {
  if (out.inherited & FunctionFlag.Native) out.emit(Op.StaLibrary, librarySlot(out, node));
  else out.emit(Op.StaGlobal, out.constant(node.name), out.strict);
}
