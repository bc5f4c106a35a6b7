import type { Bytecode, Constant, FunctionCode, Primitive, ScopeInfo } from "@flatplane/bytecode";
import {
  CompiledBody,
  EMPTY_ARRAY,
  EMPTY_BYTES,
  FunctionInfo,
  type MemoryView,
  NULL,
  Script,
  Shapes,
  State,
  StoredScope,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import type { Kernel } from "./build.ts";
import { checked, smi, type Values } from "./values.ts";

/** The scopes that the host remembers, so that the generator need not decode them again. */
const MAX_CACHED_CHARACTERS = 2_000_000;
/** What even an empty scope counts as. */
const ENTRY_CHARACTERS = 50;

/** Copies a generator's output into the heap, and reads back what a lazy compilation needs. */
export class Installer {
  /** Whatever else holds the scopes that it has given out must let go of them too. */
  onScopesDropped: (() => void) | undefined;
  private readonly view: MemoryView;
  private readonly kernel: Kernel;
  private readonly values: Values;
  private readonly scopesById = new Map<number, ScopeInfo>();
  private cachedCharacters = 0;
  /** The scopes that are in the heap, for the installation in progress. Nothing moves during one. */
  private stored: Map<ScopeInfo, Value> | undefined;
  /** The scope that it began within. */
  private outer = UNDEFINED;
  private outerScope: ScopeInfo | null = null;

  constructor(view: MemoryView, kernel: Kernel, values: Values) {
    this.view = view;
    this.kernel = kernel;
    this.values = values;
  }

  createScript(source: Value, name: Value): Value {
    const script = this.kernel.allocate(Shapes.Script, Script.SIZE);
    this.view.store32(script, Script.id, this.nextId(State.nextScriptId));
    this.view.store32(script, Script.callerOffset, 0);
    this.view.store32(script, Script.caller, UNDEFINED);
    this.view.store32(script, Script.source, source);
    this.view.store32(script, Script.name, name);
    this.view.store32(script, Script.module, UNDEFINED);
    return script;
  }

  /** Begins an installation, within a StoredScope or undefined, and gives that scope as the generator knows it. */
  begin(storedScope: Value): ScopeInfo | null {
    this.stored = undefined;
    this.outer = storedScope;
    this.outerScope = this.readScope(storedScope);
    return this.outerScope;
  }

  readFunction(info: Value, outerScope: ScopeInfo | null): FunctionCode {
    const { view } = this;
    return {
      name: this.values.readString(view.load(info, FunctionInfo.name)),
      length: view.loadU16(info, FunctionInfo.length),
      flags: view.load32(info, FunctionInfo.flags),
      start: view.load32(info, FunctionInfo.start),
      end: view.load32(info, FunctionInfo.end),
      parseStart: view.load32(info, FunctionInfo.parseStart),
      outerScope,
    };
  }

  /** Gives its FunctionInfo. */
  installFunction(code: FunctionCode, script: Value): Value {
    const { view, kernel } = this;
    const info = checked(kernel.tryAllocateFixed(Shapes.FunctionInfo, FunctionInfo.SIZE));
    view.store32(info, FunctionInfo.flags, code.flags);
    view.store32(info, FunctionInfo.start, code.start);
    view.store32(info, FunctionInfo.end, code.end);
    view.store32(info, FunctionInfo.parseStart, code.parseStart);
    view.units[(info + FunctionInfo.length) >> 1] = code.length;
    view.units[(info + FunctionInfo.entry) >> 1] = code.entry ?? 0;
    view.store32(info, FunctionInfo.body, UNDEFINED);
    kernel.store(info, FunctionInfo.name, this.values.name(code.name));
    kernel.store(info, FunctionInfo.script, script);
    kernel.store(info, FunctionInfo.outerScope, code.bytecode ? NULL : this.storeScope(code.outerScope));
    if (code.bytecode) this.installBody(info, code.bytecode, script);
    return info;
  }

  installBody(info: Value, bytecode: Bytecode, script: Value): void {
    const { view, kernel, values } = this;
    const constants = this.list(bytecode.constants.map((constant) => this.installConstant(constant, script)));
    const body = checked(kernel.tryAllocateFixed(Shapes.CompiledBody, CompiledBody.SIZE));
    view.store32(body, CompiledBody.flags, bytecode.flags);
    view.store32(body, CompiledBody.feedbackWords, bytecode.feedbackWords);
    view.units[(body + CompiledBody.parameterCount) >> 1] = bytecode.parameterCount;
    view.units[(body + CompiledBody.registerCount) >> 1] = bytecode.registerCount;
    view.store32(body, CompiledBody.places, UNDEFINED);
    kernel.store(body, CompiledBody.constants, constants);
    kernel.store(body, CompiledBody.code, values.bytes(bytecode.code, true));
    kernel.store(body, CompiledBody.handlers, this.list(bytecode.handlers.map(smi)));
    kernel.store(
      body,
      CompiledBody.positions,
      bytecode.positions.length ? values.bytes(bytecode.positions) : EMPTY_BYTES,
    );
    kernel.store(info, FunctionInfo.body, body);
  }

  private list(items: readonly Value[]): Value {
    return items.length === 0 ? EMPTY_ARRAY : this.values.fixedArray(items);
  }

  private installPrimitive(value: Primitive): Value {
    return typeof value === "string" ? this.values.name(value) : this.values.write(value);
  }

  private installConstant(constant: Constant, script: Value): Value {
    if (typeof constant !== "object") return this.installPrimitive(constant);
    switch (constant.kind) {
      case "function":
        return this.installFunction(constant.function, script);
      case "keys":
        return this.list(constant.keys.map((key) => this.values.name(key)));
      case "elements":
        return this.list(constant.elements.map((element) => this.installPrimitive(element)));
      case "scope":
        return this.storeScope(constant.scope);
    }
  }

  private readScope(innermost: Value): ScopeInfo | null {
    const { view } = this;
    const missing: Value[] = [];
    let scope: ScopeInfo | null = null;
    for (let at = innermost; at !== UNDEFINED && scope === null; at = view.load(at, StoredScope.parent)) {
      scope = this.scopesById.get(view.load32(at, StoredScope.id)) ?? null;
      if (scope === null) missing.push(at);
    }
    for (let index = missing.length - 1; index >= 0; index--) {
      scope = { parent: scope, encoded: this.values.readString(view.load(missing[index], StoredScope.encoded)) };
      this.remember(view.load32(missing[index], StoredScope.id), scope);
    }
    return scope;
  }

  private outerScopes(): Map<ScopeInfo, Value> {
    const found = new Map<ScopeInfo, Value>();
    let at = this.outer;
    for (let scope = this.outerScope; scope !== null; scope = scope.parent) {
      found.set(scope, at);
      at = this.view.load(at, StoredScope.parent);
    }
    return found;
  }

  private storeScope(scope: ScopeInfo | null): Value {
    if (!scope) return UNDEFINED;
    this.stored ??= this.outerScopes();
    const known = this.stored.get(scope);
    if (known) return known;
    const parent = this.storeScope(scope.parent);
    const encoded = this.values.string(scope.encoded);
    const id = this.nextId(State.nextScopeId);
    const stored = this.kernel.allocate(Shapes.StoredScope, StoredScope.SIZE);
    this.view.store32(stored, StoredScope.id, id);
    this.view.store32(stored, StoredScope.parent, parent);
    this.view.store32(stored, StoredScope.encoded, encoded);
    this.stored.set(scope, stored);
    this.remember(id, scope);
    return stored;
  }

  private remember(id: number, scope: ScopeInfo): void {
    if (this.cachedCharacters > MAX_CACHED_CHARACTERS) {
      this.scopesById.clear();
      this.onScopesDropped?.();
      this.cachedCharacters = 0;
    }
    this.cachedCharacters += ENTRY_CHARACTERS + scope.encoded.length;
    this.scopesById.set(id, scope);
  }

  private nextId(counter: number): number {
    const id = (this.view.load32(counter) + 1) | 0;
    this.view.store32(counter, 0, id);
    return id;
  }
}
