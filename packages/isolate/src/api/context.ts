import { Realm, UNDEFINED, type Value } from "@flatplane/layout";
import type { Boundary } from "../boundary/boundary.ts";
import { copyAllIn } from "../boundary/copy-in.ts";
import { copyOut } from "../boundary/copy-out.ts";
import { callJob } from "../boundary/guest-functions.ts";
import type { CallOptions, GuestCall, Job } from "../boundary/job.ts";
import { promiseOut } from "../boundary/promises.ts";
import type { CompileOptions } from "../engine/front-end.ts";
import { createInternals } from "./internals.ts";
import type { Isolate } from "./isolate.ts";
import { type Modules, settingsOf } from "./modules.ts";
import { requireOptions, requireRecord } from "./options.ts";
import { Reference } from "./reference.ts";

export interface ContextOptions {
  /** Copied into the global object. Functions stay on the host, and the guest calls them there. */
  readonly globals?: object;
  /** What `import` can load. Without this, nothing. */
  readonly modules?: Modules;
}

export interface EvalOptions extends CallOptions {
  /** What stack traces call the source. */
  readonly filename?: string;
}

export interface FunctionOptions {
  readonly filename?: string;
  /** With these the source is a function's body. Without them it is a script, which gives its completion value. */
  readonly parameters?: readonly string[];
  /** The script may use `await`, and gives a promise. */
  readonly awaits?: boolean;
  /** @internal For the runtime's own modules: what `createCodeCache` made of the source, in this build. */
  readonly codeCache?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: only the embedder knows what its guest returns, as with JSON.parse.
export type Copied = any;

export const DEFAULT_FILENAME = "evalmachine";

/** It is lax beyond ASCII, since a Unicode class would slow every start. */
const IDENTIFIER = /^(?!\d)[\w$\x80-\uffff]+$/;

export function requireSource(source: unknown): void {
  if (typeof source !== "string") throw new TypeError(`The source must be a string, not ${typeof source}`);
}

/** One global object, with its own built-ins. */
export class Context {
  readonly isolate: Isolate;
  /** @internal */
  readonly boundary: Boundary;
  /** @internal The persistent slot that keeps the realm. */
  readonly slot: number;
  /** @internal What is disposed of with it. */
  readonly owned: Disposable[] = [];
  #realm: Value | undefined;

  /** @internal */
  constructor(isolate: Isolate, slot: number) {
    this.isolate = isolate;
    this.boundary = isolate.boundary;
    this.slot = slot;
    this.#realm = this.boundary.persistents.get(slot);
  }

  /** @internal */
  get realm(): Value {
    if (this.#realm === undefined) throw new Error("The context has been disposed");
    return this.#realm;
  }

  /** The global object. */
  get global(): Reference {
    return this.boundary.runner.with(this.realm, () => new Reference(this.boundary, this.globalObject));
  }

  /** @internal */
  get globalObject(): Value {
    return this.boundary.engine.view.load(this.realm, Realm.globalObject);
  }

  /** Copies the properties of `globals` into the global object. */
  setGlobals(globals: object): void {
    this.boundary.runner.with(this.realm, () => this.copyGlobals(globals));
  }

  /** @internal */
  copyGlobals(globals: object): void {
    requireRecord(globals, "globals");
    const { boundary } = this;
    const [copy] = copyAllIn(boundary, [globals ?? {}], true);
    boundary.perform("assignGlobals", this.globalObject, copy);
  }

  /** Says where imports come from. Modules that are loaded already stay. */
  setModules(modules: Modules): void {
    this.boundary.runner.with(this.realm, () => this.installModules(modules));
  }

  /** @internal */
  installModules(modules: Modules): void {
    this.boundary.perform("setModules", copyAllIn(this.boundary, [settingsOf(modules)], true)[0]);
  }

  /** Loads and runs a module, unless that is done already, and gives a copy of its exports. */
  async import(specifier: string, options?: CallOptions): Promise<Copied> {
    if (typeof specifier !== "string") throw new TypeError(`The specifier must be a string, not ${typeof specifier}`);
    const { boundary } = this;
    const prepare = (): GuestCall => {
      const values = [boundary.engine.write(specifier)];
      return { callee: boundary.operation("importModule"), receiver: UNDEFINED, values };
    };
    const finish = (promise: Value) =>
      promiseOut(boundary, promise, (exports) => copyOut(boundary, exports, "exports"));
    return boundary.scheduler.run({ realm: this.realm, specifier, prepare, finish }, options);
  }

  /** Runs a script, and gives a copy of its completion value. */
  evalSync(source: string, options?: EvalOptions): Copied {
    return this.boundary.runner.run(this.#scriptJob(source, options, this.#copy), options);
  }

  /** As `evalSync`, but it lets the host's event loop run meanwhile, and awaits a promise result. */
  async eval(source: string, options?: EvalOptions): Promise<Copied> {
    return this.boundary.scheduler.run(this.#scriptJob(source, options, this.#copy), options);
  }

  /** As `evalSync`, but the value stays in the guest. */
  evalRef(source: string, options?: EvalOptions): Reference {
    const job = this.#scriptJob(source, options, (value) => new Reference(this.boundary, value));
    return this.boundary.runner.run(job, options);
  }

  /** Compiles source without running it. A call of the result runs it. */
  compileFunction(source: string, given: FunctionOptions = {}): Reference {
    requireOptions(given, "a function");
    const { filename = DEFAULT_FILENAME, parameters, awaits, codeCache } = given;
    requireSource(source);
    if (parameters && !(Array.isArray(parameters) && parameters.every((name) => IDENTIFIER.test(name))))
      throw new TypeError("The parameters must be an array of identifiers");
    const options = {
      kind: parameters ? "commonjs" : "script",
      name: filename,
      parameters,
      async: awaits,
      codeCache,
    } as const;
    return this.boundary.runner.with(
      this.realm,
      () => new Reference(this.boundary, this.compile(source, options).callee),
    );
  }

  /** The guest object that `Internals` describes. */
  createInternals(): Reference {
    return this.boundary.runner.with(this.realm, () => new Reference(this.boundary, createInternals(this.boundary)));
  }

  /** Calls a guest's function, or a reference to one, as `eval` runs a script. */
  async call(callee: object, values: readonly unknown[] = [], options?: CallOptions): Promise<Copied> {
    return this.boundary.scheduler.run(callJob(this.boundary, callee, values), options);
  }

  /** For an event loop. Undefined unless the guest waits for a promise of the host's; resolves when that may have changed. */
  awaitHost(): Promise<void> | undefined {
    return this.#realm === undefined ? undefined : this.boundary.owed.nextChange(this.#realm);
  }

  /** For an event loop that has ended. Stops this context's asynchronous calls, and rejects its promises that came out. */
  rejectWaiting(reason: unknown): void {
    if (this.#realm !== undefined && !this.isolate.isDisposed) this.boundary.runner.failWaiting(reason, this.#realm);
  }

  /** Makes this the isolate's current context while `action` runs. */
  enter<Result>(action: () => Result): Result {
    const { entered } = this.isolate;
    entered.push(this);
    try {
      return action();
    } finally {
      entered.pop();
    }
  }

  /** Lets the collector have what only this context holds. */
  dispose(): void {
    if (this.#realm === undefined) return;
    this.#realm = undefined;
    for (const each of this.owned.splice(0)) each[Symbol.dispose]();
    this.isolate.forgetContext(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal Compiles a top level, and gives the call that runs it. */
  compile(source: string, options: CompileOptions): GuestCall {
    const { engine } = this.boundary;
    const info = engine.withRoom(() => engine.frontEnd.compile(source, options));
    return { callee: engine.kernel.instantiate(info, UNDEFINED), receiver: this.globalObject, values: [] };
  }

  readonly #copy = (value: Value): unknown => copyOut(this.boundary, value);

  #scriptJob<Result>(source: string, options: EvalOptions | undefined, finish: (value: Value) => Result): Job<Result> {
    requireSource(source);
    const prepare = () => this.compile(source, { kind: "script", name: options?.filename ?? DEFAULT_FILENAME });
    return { realm: this.realm, prepare, finish };
  }
}
