import type { CollectionEvent, HeapStatistics } from "@flatplane/heap";
import type { DeoptEvent, TierEvent } from "@flatplane/interpreter";
import { State } from "@flatplane/layout";
import { Boundary, heldValues } from "../boundary/boundary.ts";
import { defaultBuild } from "../engine/default-build.ts";
import { Engine } from "../engine/engine.ts";
import { resolveLimits, type Usage } from "../engine/limits.ts";
import type { EngineOptions } from "../engine/options.ts";
import { checked } from "../engine/values.ts";
import { type CpuProfile, startCpuProfile } from "../inspection/cpu-profiler.ts";
import { reportFunction } from "../inspection/function-report.ts";
import { takeHeapSnapshot } from "../inspection/heap-snapshot.ts";
import type { CacheEvent, FunctionReport, ShapeEvent } from "../inspection/types.ts";
import { defineNatives } from "../natives/index.ts";
import { Context, type ContextOptions } from "./context.ts";
import type { GuestError } from "./errors.ts";
import { type Modules, settingsOf } from "./modules.ts";
import { requireOptions } from "./options.ts";
import { adoptSnapshot, requireReadable, type Snapshot, takeSnapshot } from "./snapshot.ts";

/** @internal */
const RESTORING = Symbol("restoring");

export interface IsolateOptions extends EngineOptions {
  /** @internal */
  readonly [RESTORING]?: { readonly snapshot: Snapshot; readonly globals: object | undefined };
}

export interface RestoreOptions extends IsolateOptions {
  /** Its functions take the places of those that had the same names. Its other values are not used. */
  readonly globals?: object;
  /** Takes the place of a function or a loader that gave modules. Source texts are in the snapshot. */
  readonly modules?: Modules;
}

export interface IsolateEvents {
  /** A promise was rejected, and had no handler when the queued jobs had run. */
  unhandledRejection: GuestError;
  /** Guest code that ran after a host promise settled reached a limit, and no call was there to reject. */
  error: Error;
  tier: TierEvent;
  deopt: DeoptEvent;
  gc: CollectionEvent;
  ic: CacheEvent;
  shape: ShapeEvent;
  dispose: object;
}

const EVENTS: readonly (keyof IsolateEvents)[] = [
  "unhandledRejection",
  "error",
  "tier",
  "deopt",
  "gc",
  "ic",
  "shape",
  "dispose",
];

/** A heap and its limits. Isolates share nothing, and one caller at a time may be in each. */
export class Isolate {
  /** @internal */
  readonly boundary: Boundary;
  /** @internal The contexts whose scopes are open, innermost last. */
  readonly entered: Context[] = [];
  readonly #contexts: Context[] = [];
  /** The startup image has a realm ready, which the first context takes. */
  #spareRealm: number | undefined;
  #hasBegunDisposing = false;

  constructor(options: IsolateOptions = {}) {
    requireOptions(options, "an isolate");
    const restoring = options[RESTORING];
    const engine = new Engine(defaultBuild, restoring?.snapshot.image, options);
    this.boundary = new Boundary(engine);
    if (restoring) {
      adoptSnapshot(this.boundary, restoring.snapshot, restoring.globals);
      this.#contexts.push(...restoring.snapshot.contexts.map((slot) => new Context(this, slot)));
      this.#spareRealm = restoring.snapshot.spareRealm;
    } else {
      engine.view.store32(State.hashSeed, 0, engine.world.seed());
      this.#spareRealm = this.boundary.persistents.add(engine.realm);
    }
  }

  /** A new isolate that starts where the snapshot's was, with its limits unless others are given. */
  static restore<Kind extends Isolate>(
    this: new (
      options: IsolateOptions,
    ) => Kind,
    snapshot: Snapshot,
    options: RestoreOptions = {},
  ): Kind {
    requireReadable(snapshot);
    const { globals, modules, ...own } = options;
    return new this({
      ...own,
      limits: resolveLimits(options.limits, snapshot.limits),
      deterministic: options.deterministic ?? snapshot.world !== undefined,
      [RESTORING]: { snapshot, globals: modules ? { ...globals, ...settingsOf(modules) } : globals },
    });
  }

  /** Only between calls. The host's promises, references and templates do not follow into a copy. */
  snapshot(): Snapshot {
    return takeSnapshot(
      this.boundary,
      this.#contexts.map(({ slot }) => slot),
      this.#spareRealm,
    );
  }

  /** What the latest call has spent, with the jobs that it queued. */
  get usage(): Usage {
    const { cpuMs = 0, fuel = 0 } = this.boundary.runner.lastAllowance ?? {};
    return { cpuMs, fuel };
  }

  heapStatistics(): HeapStatistics {
    return this.boundary.engine.heap.statistics();
  }

  /** The tier, bytecode and feedback of a guest's function, or of a reference to one. */
  inspect(fn: object): FunctionReport {
    const { boundary } = this;
    const held = heldValues.get(fn);
    if (!held) throw new TypeError("Only a guest's function can be inspected");
    return boundary.runner.with(boundary.engine.realm, () => reportFunction(boundary.engine, boundary.valueOf(held)));
  }

  /** Gives a function that stops it. As JSON, the profile is a `.cpuprofile` file. */
  startCpuProfile({ intervalUs = 500 }: { intervalUs?: number } = {}): () => CpuProfile {
    return startCpuProfile(this.boundary.engine, intervalUs);
  }

  /** Collects, and gives the text of a `.heapsnapshot` file in pieces. */
  heapSnapshot(): Iterable<string> {
    const { engine, runner } = this.boundary;
    const realms = this.#contexts.map(({ realm }) => realm);
    return runner.with(engine.realm, () => takeHeapSnapshot(engine, realms));
  }

  /** Frees all that is unreachable. */
  collectGarbage(): void {
    const { engine, runner } = this.boundary;
    runner.setUp(engine.realm, () => {
      engine.heap.collect();
      this.boundary.releaseDropped();
    });
  }

  /** Spends up to about `ms` on collection that would otherwise pause the guest later. Says whether more is left. */
  idle(ms: number): boolean {
    return !this.isDisposed && !this.isBusy && this.boundary.engine.heap.idle(ms);
  }

  /** Whether a call is running or paused. */
  get isBusy(): boolean {
    return this.boundary.runner.task !== undefined;
  }

  get contexts(): readonly Context[] {
    return this.#contexts;
  }

  get isDisposed(): boolean {
    return this.boundary.runner.isDisposed;
  }

  /** Whether the host has ever been given a function, a promise or a reference that leads back into it. */
  get isReferenced(): boolean {
    return this.boundary.isReferenced;
  }

  /** The context whose code is running, or else the one that was entered last. */
  get currentContext(): Context | undefined {
    const { engine } = this.boundary;
    const running = engine.depth > 0 ? this.#contexts.find((context) => context.realm === engine.realm) : undefined;
    return this.entered.at(-1) ?? running;
  }

  createContext(options: ContextOptions = {}): Context {
    const { engine, persistents, runner } = this.boundary;
    requireOptions(options, "a context");
    const { globals, modules } = options;
    return runner.setUp(engine.realm, () => {
      const slot = this.#spareRealm ?? persistents.add(checked(engine.createRealm()));
      this.#spareRealm = undefined;
      const context = new Context(this, slot);
      this.#contexts.push(context);
      engine.realm = context.realm;
      try {
        if (engine.flags["allow-natives-syntax"]) defineNatives(this.boundary);
        if (globals !== undefined) context.copyGlobals(globals);
        if (modules !== undefined) context.installModules(modules);
      } catch (error) {
        context.dispose();
        throw error;
      }
      return context;
    });
  }

  /** Gives a function that stops listening. */
  on<Name extends keyof IsolateEvents>(event: Name, listener: (data: IsolateEvents[Name]) => void): () => void {
    if (!EVENTS.includes(event)) throw new TypeError(`There is no event "${event}". Use ${EVENTS.join(", ")}.`);
    if (typeof listener !== "function") throw new TypeError("The listener must be a function");
    return this.boundary.engine.on(event, listener);
  }

  /** As a limit would, stops the call that is running or paused, or else all that wait. Their callers get `reason`. */
  terminate(reason: unknown = new Error("The guest was terminated")): void {
    if (this.isBusy) this.boundary.runner.interrupt(reason);
    else if (!this.isDisposed) this.boundary.runner.failWaiting(reason);
  }

  /** Rejects the calls in progress, and frees the memory. An isolate that is simply dropped is freed too. */
  dispose(): void {
    if (this.#hasBegunDisposing) return;
    this.#hasBegunDisposing = true;
    try {
      this.boundary.engine.events.emit("dispose", {});
    } finally {
      this.boundary.runner.dispose();
    }
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  forgetContext(context: Context): void {
    this.#contexts.splice(this.#contexts.indexOf(context), 1);
    if (!this.isDisposed) this.boundary.persistents.remove(context.slot);
  }
}
