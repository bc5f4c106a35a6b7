import { type Value as RawValue, UNDEFINED } from "@flatplane/layout";
import type { Isolate } from "../api/isolate.ts";
import { type Boundary, Held, heldValues } from "../boundary/boundary.ts";

const openScopes = new WeakMap<Boundary, HandleScope[]>();

function scopesOf(boundary: Boundary): HandleScope[] {
  if (!openScopes.has(boundary)) openScopes.set(boundary, []);
  return openScopes.get(boundary)!;
}

/** Owns the Locals that are made while it is the innermost open scope of its isolate. */
export class HandleScope {
  readonly isolate: Isolate;
  /** @internal */
  readonly owned = new Set<Held>();
  #isOpen = true;

  constructor(isolate: Isolate) {
    if (!("createContext" in Object(isolate))) throw new TypeError("A HandleScope needs an Isolate");
    isolate.boundary.runner.requireUsable();
    this.isolate = isolate;
    scopesOf(isolate.boundary).push(this);
  }

  /** Runs `action` in a new scope, and closes it. */
  static run<Result>(isolate: Isolate, action: () => Result): Result {
    const scope = new HandleScope(isolate);
    try {
      return action();
    } finally {
      scope.dispose();
    }
  }

  /** Also closes any scope that was opened inside it and is still open. */
  dispose(): void {
    if (!this.#isOpen) return;
    const { boundary } = this.isolate;
    const scopes = scopesOf(boundary);
    while (scopes.at(-1) !== this) scopes.at(-1)!.dispose();
    scopes.pop();
    this.#isOpen = false;
    for (const held of this.owned) boundary.release(held);
    this.owned.clear();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** A scope that can hand one of its Locals to the scope around it. */
export class EscapableHandleScope extends HandleScope {
  readonly #outer: HandleScope;
  #hasEscaped = false;

  constructor(isolate: Isolate) {
    const outer = innermostScope(isolate.boundary);
    super(isolate);
    this.#outer = outer;
  }

  escape<Escaping extends Local>(local: Escaping): Escaping {
    if (this.#hasEscaped) throw new Error("An EscapableHandleScope lets only one Local escape");
    const { boundary } = this.isolate;
    const { held } = local;
    // It throws for a Local that is closed, or another isolate's.
    boundary.valueOf(held);
    const scopes = scopesOf(boundary);
    const closing = scopes.includes(this) ? scopes.slice(scopes.lastIndexOf(this)) : [];
    if (closing.some((scope) => scope.owned.delete(held))) this.#outer.owned.add(held);
    this.#hasEscaped = true;
    return local;
  }
}

/** Runs `make` in a scope of its own, which only the result outlives. */
export function escaping<Made extends Local>(isolate: Isolate, make: () => Made): Made {
  const scope = new EscapableHandleScope(isolate);
  try {
    return scope.escape(make());
  } finally {
    scope.dispose();
  }
}

export function innermostScope(boundary: Boundary): HandleScope {
  const scope = scopesOf(boundary).at(-1);
  if (!scope) throw new Error("A Local needs an open HandleScope");
  return scope;
}

/** A handle that follows its value through collections, until its scope closes. */
export class Local {
  readonly isolate: Isolate;
  /** @internal */
  readonly held: Held;

  /** @internal */
  constructor(boundary: Boundary, raw: RawValue = UNDEFINED) {
    const scope = innermostScope(boundary);
    const misuse = "This Local was used after its HandleScope closed";
    this.isolate = scope.isolate;
    this.held = new Held(boundary, raw, boundary.engine.realm, misuse);
    heldValues.set(this, this.held);
    scope.owned.add(this.held);
  }

  /** @internal Good until objects move. */
  get raw(): RawValue {
    this.held.boundary.runner.requireUsable();
    return this.held.boundary.valueOf(this.held);
  }
}
