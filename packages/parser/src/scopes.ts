// Finds redeclarations and free names in one pass, with no table per scope. Each name has a stack of its open
// declarations and one of its unbound references; "inside this scope" is a comparison of source offsets, so the scope
// of an arrow can be opened after its parameters were read.
import type { Name } from "./scanner/names.ts";
import { Token } from "./scanner/tokens.ts";
import { fail, type State } from "./state.ts";

export enum ScopeKind {
  Block,
  Parameters,
  /** Its lexical names may not repeat those of the scope around it. */
  CatchBody,
  // These hold `var` declarations.
  FunctionBody,
  Top,
  StaticBlock,
}

export enum BindingKind {
  Var,
  Lexical,
  /** Lexical, and may not be named `let`. */
  LetOrConst,
  Parameter,
  /** A plain function in a sloppy block, which Annex B lets another such function repeat. */
  SloppyFunction,
  /** The `e` of `catch (e)`, which Annex B lets a `var` repeat. */
  SimpleCatch,
}

export interface Scope {
  readonly kind: ScopeKind;
  readonly start: number;
  readonly parent: Scope | null;
  /** The nearest scope around this one that holds `var` declarations, or null if this one does. */
  readonly hoistTarget: Scope | null;
  bindings: Binding | null;
}

export interface Binding {
  readonly name: Name;
  readonly kind: BindingKind;
  readonly scope: Scope;
  /** The offset of the latest declaration. */
  position: number;
  readonly shadowed: Binding | null;
  readonly previousInScope: Binding | null;
}

export interface Use {
  readonly name: Name;
  readonly position: number;
  assigned: boolean;
  readonly previousOfName: Use | null;
  previous: Use | null;
}

export function createScope(kind: ScopeKind, start: number, parent: Scope | null): Scope {
  const hoistTarget = kind >= ScopeKind.FunctionBody ? null : (parent!.hoistTarget ?? parent);
  return { kind, start, parent, hoistTarget, bindings: null };
}

export function openScope(p: State, kind: ScopeKind, start: number): void {
  p.scope = createScope(kind, start, p.scope);
  p.useFloor = p.start;
}

export function closeScope(p: State): void {
  const scope = p.scope;
  for (let binding = scope.bindings; binding !== null; binding = binding.previousInScope) {
    const name = binding.name;
    if (binding.kind === BindingKind.Var) name.variable = binding.shadowed;
    else name.lexical = binding.shadowed;
    bindUses(name, scope.start);
    p.recordCount--;
  }
  p.scope = scope.parent!;
}

/** Forgets the references to `name` from `start` on. */
export function bindUses(name: Name, start: number): void {
  while (name.use !== null && name.use.position >= start) name.use = name.use.previousOfName;
}

export function recordUse(p: State, name: Name, position: number): void {
  const latest = name.use;
  if (latest !== null && latest.position >= p.useFloor) return;
  p.recordCount++;
  p.uses = name.use = { name, position, assigned: false, previousOfName: latest, previous: p.uses };
}

export function failRedeclaration(name: Name, position: number): never {
  fail(`Identifier '${name.text}' has already been declared`, position, position + name.text.length);
}

export function declare(p: State, name: Name, kind: BindingKind, position: number): void {
  const scope = p.scope;
  const varScope = scope.hoistTarget ?? scope;
  const { lexical, variable } = name;
  const hasVar = variable !== null && variable.scope === varScope;
  if (kind === BindingKind.Var) {
    for (let outer = lexical; outer !== null && outer.scope.start >= varScope.start; outer = outer.shadowed) {
      if (outer.kind !== BindingKind.SimpleCatch) failRedeclaration(name, position);
    }
    if (hasVar) variable.position = position;
    else varScope.bindings = name.variable = createBinding(p, name, kind, varScope, position, variable);
    return;
  }
  // Whether a parameter may be repeated is known only after the body's directives.
  if (kind !== BindingKind.Parameter) {
    if (name.token === Token.Let && kind === BindingKind.LetOrConst) {
      fail("let is disallowed as a lexically bound name", position, position + 3);
    }
    if (hasVar && variable.position >= scope.start) failRedeclaration(name, position);
    if (lexical !== null) {
      if (lexical.scope === scope) {
        if (kind === BindingKind.SloppyFunction && lexical.kind === kind) return;
        failRedeclaration(name, position);
      }
      const isBody = scope.kind === ScopeKind.FunctionBody || scope.kind === ScopeKind.CatchBody;
      if (isBody && lexical.scope === scope.parent) failRedeclaration(name, position);
    }
  }
  scope.bindings = name.lexical = createBinding(p, name, kind, scope, position, lexical);
}

function createBinding(
  p: State,
  name: Name,
  kind: BindingKind,
  scope: Scope,
  position: number,
  shadowed: Binding | null,
): Binding {
  p.recordCount++;
  return { name, kind, scope, position, shadowed, previousInScope: scope.bindings };
}
