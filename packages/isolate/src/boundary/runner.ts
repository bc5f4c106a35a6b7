import { EXCEPTION, Library, PAUSED, RETRY, Roots, State, UNDEFINED, type Value } from "@flatplane/layout";
import { LimitError } from "../api/errors.ts";
import { requireOptions } from "../api/options.ts";
import { type Allowance, type Limits, limitsOfCall, UNTIMED } from "../engine/limits.ts";
import { Refusal } from "../engine/values.ts";
import type { Boundary } from "./boundary.ts";
import { Task, type TaskKind } from "./task.ts";
import { ThrownValues } from "./thrown.ts";
import { Line, nextTurn } from "./turns.ts";

/** A call whose parts are ready. Nothing may move between making one and making the call. */
export interface GuestCall {
  readonly callee: Value;
  readonly receiver: Value;
  readonly values: readonly Value[];
  readonly newTarget?: Value;
}

/** One entry into the isolate. */
export interface Job<Result> {
  readonly realm: Value;
  /** The host's stand-in for the guest function that it calls, if there is one. */
  readonly wrapper?: object;
  /** Gives the call to make, which can be paused; or a value, if there is nothing more to run. */
  prepare(): GuestCall | Value;
  /** Runs after the guest's queued jobs. */
  finish(result: Value): Result;
}

export interface CallOptions {
  /** Stops the guest, and rejects with its reason. */
  readonly signal?: AbortSignal;
  /** For this call, in place of the isolate's. */
  readonly limits?: Partial<Pick<Limits, "cpuMs" | "wallMs" | "fuel">>;
}

/** What a paused guest waits for. It gives a function that makes the value to go on with. */
export type Wait = Promise<() => Value>;

const SLICE_MS = 4;
/** A deterministic isolate pauses by this count instead of the clock, since a pause changes which tier runs. */
const SLICE_SAFEPOINTS = 50;
const MAX_TIMER_MS = 2 ** 31 - 1;

function requireReady({ realm }: Job<unknown>, options: CallOptions | undefined): void {
  if (typeof realm !== "number") throw new TypeError("A Context is needed here");
  if (options === undefined) return;
  requireOptions(options, "a call");
  const { signal } = options;
  if (signal && typeof signal.throwIfAborted !== "function") throw new TypeError("The signal must be an AbortSignal");
  signal?.throwIfAborted();
}

/** Admits one caller at a time, counts its limits, runs the jobs that it queues, and pauses it when it may be. */
export class Runner {
  isDisposed = false;
  /** The task that is running or paused. */
  task: Task | undefined;
  /** Of the task that ran last. */
  lastAllowance: Allowance | undefined;
  readonly thrown: ThrownValues;
  private readonly boundary: Boundary;
  private isPaused = false;
  private wait: Wait | undefined;
  /** The guest functions that a blocking host function was given, and so may call while the guest waits for it. */
  private lent: ReadonlySet<object> | undefined;
  private readonly line = new Line();
  /** The asynchronous calls that have not settled, oldest first. */
  private readonly openTasks = new Set<Task>();
  /** How long asynchronous work has run since the host's loop was last given a turn. */
  private busyMs = 0;

  constructor(boundary: Boundary) {
    this.boundary = boundary;
    this.thrown = new ThrownValues(boundary);
  }

  /** Whether a host function that is running now may pause the guest. */
  get canPause(): boolean {
    const { engine } = this.boundary;
    return engine.shouldPause !== undefined && engine.depth === 1;
  }

  /** For a host function to return: the guest waits, and then goes on with the value. */
  pauseFor(wait: Wait, lent: ReadonlySet<object>): Value {
    this.wait = wait;
    this.lent = lent;
    return PAUSED;
  }

  requireUsable(): void {
    if (this.isDisposed) throw new Error("The isolate has been disposed");
    if (this.boundary.engine.poisoned) throw new Error("The isolate cannot be used after an internal fault");
    this.boundary.engine.events.requireNoInterruption();
  }

  dispose(): void {
    this.isDisposed = true;
    if (this.task) this.boundary.engine.limits.terminate("interrupt");
    const reason = new Error("The isolate has been disposed");
    for (const task of [...this.openTasks, ...(this.task ? [this.task] : [])]) task.fail(reason);
    if (!this.task) this.boundary.free();
  }

  /** Stops the running guest as a limit would, with this for its caller to catch. */
  interrupt(reason: unknown): void {
    if (!this.task) return;
    this.task.fail(reason);
    this.boundary.engine.limits.terminate("interrupt");
  }

  /** Runs host code that uses the heap. */
  with<Result>(realm: Value, action: () => Result, task?: Task): Result {
    let result: Result;
    const prepare = (): Value => {
      result = action();
      return UNDEFINED;
    };
    return this.run({ realm, prepare, finish: () => result }, undefined, task);
  }

  /** As `with`, for work that runs no code of a guest's. Only the memory limit applies. */
  setUp<Result>(realm: Value, action: () => Result): Result {
    this.requireUsable();
    return this.with(realm, action, new Task("set-up", UNTIMED));
  }

  /** With a `task`, the job is more of that, and has no limits of its own. */
  run<Result>(job: Job<Result>, options?: CallOptions, task?: Task): Result {
    this.requireUsable();
    requireReady(job, options);
    if (this.isPaused) return this.runWhilePaused(job);
    if (this.task) return this.runNested(job);
    if (task?.failure) throw task.failure.reason;
    return this.steps(job, task ?? this.createTask("synchronous", options), false).next().value as Result;
  }

  /** As `run`, but it waits its turn, yields to the host's loop, and awaits a promise that the job gives. */
  async runAsync<Result>(job: Job<Result>, options?: CallOptions): Promise<Awaited<Result>> {
    this.requireUsable();
    requireReady(job, options);
    const signal = options?.signal;
    const task = this.createTask("asynchronous", options);
    const abort = (): void => (this.task === task ? this.interrupt(signal!.reason) : task.fail(signal!.reason));
    const wallMs = task.allowance.wallDeadline - performance.now();
    const timer = wallMs <= MAX_TIMER_MS ? setTimeout(() => task.fail(new LimitError("wall")), wallMs) : undefined;
    signal?.addEventListener("abort", abort);
    this.openTasks.add(task);
    try {
      // Wrapped, so that the isolate is free again before a promise result is awaited.
      const { result } = await this.takeTurn(
        { ...job, finish: (value) => ({ result: job.finish(value) }) },
        task,
        true,
      );
      return await task.unlessFailed(result);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      this.openTasks.delete(task);
    }
  }

  /** Runs what a host promise leads to. `starter` is the task that gave the guest that promise. */
  async continueTask(job: Job<void>, starter: Task): Promise<void> {
    if (starter.failure || this.isDisposed) return;
    const task = this.payerFor(starter);
    try {
      await this.takeTurn(job, task, false);
    } catch (error) {
      const isHeard = this.isDisposed || this.openTasks.has(task) || task.awaited > 0;
      task.fail(error);
      if (!isHeard) this.boundary.engine.events.emit("error", error as Error);
    }
  }

  /** A call that has returned leaves its promises to the newest open one, which may be waiting for them. */
  private payerFor(starter: Task): Task {
    if (this.openTasks.has(starter) || starter.awaited > 0) return starter;
    return [...this.openTasks].at(-1) ?? (starter.kind === "set-up" ? this.createTask("synchronous") : starter);
  }

  private async takeTurn<Result>(job: Job<Result>, task: Task, isFirst: boolean): Promise<Result> {
    const place = this.line.join();
    try {
      // A synchronous call that is running now will have returned by the next microtask.
      if (place.ready || this.task) await (isFirst ? task.unlessFailed(place.ready) : place.ready);
      // Promises that are settled already would otherwise keep the host in its microtasks.
      if (!isFirst && this.busyMs >= SLICE_MS) await this.yieldToHost();
      if (task.failure) throw task.failure.reason;
      this.requireUsable();
      const steps = this.steps(job, task, task.kind === "asynchronous");
      for (let proceed: (() => Value) | undefined; ; ) {
        const start = performance.now();
        const step = steps.next(proceed);
        this.busyMs += performance.now() - start;
        if (step.done) return step.value;
        this.isPaused = true;
        proceed = step.value && (await task.unlessFailed(step.value).catch(() => undefined));
        this.lent = undefined;
        if (!task.failure && (!step.value || this.busyMs >= SLICE_MS)) await this.yieldToHost();
        this.isPaused = false;
      }
    } finally {
      place.leave();
    }
  }

  private yieldToHost(): Promise<void> {
    this.busyMs = 0;
    return nextTurn();
  }

  private createTask(kind: TaskKind, options?: CallOptions): Task {
    return new Task(kind, limitsOfCall(options, this.boundary.engine.limits.limits));
  }

  private runWhilePaused<Result>(job: Job<Result>): Result {
    if (!job.wrapper || !this.lent?.has(job.wrapper)) {
      throw new Error("The isolate is in the middle of an asynchronous call. Await it, or use an asynchronous call.");
    }
    const { failure, allowance } = this.task!;
    if (failure) throw failure.reason;
    const { limits } = this.boundary.engine;
    limits.start(allowance);
    this.isPaused = false;
    try {
      return this.runNested(job);
    } finally {
      this.isPaused = true;
      limits.check();
    }
  }

  /** A call from a host function shares its caller's limits, and leaves queued jobs to it. */
  private runNested<Result>(job: Job<Result>): Result {
    const { engine } = this.boundary;
    const { realm } = engine;
    const mark = engine.handles.mark;
    engine.realm = job.realm;
    if (this.task!.kind === "set-up" && !engine.limits.reached)
      engine.limits.start(this.createTask("synchronous").allowance);
    try {
      if (engine.limits.reached) throw new Refusal(EXCEPTION);
      const result = this.begin(job);
      if (result === EXCEPTION) throw new Refusal(EXCEPTION);
      return job.finish(result);
    } catch (error) {
      throw this.toHostError(error);
    } finally {
      engine.handles.release(mark);
      engine.realm = realm;
    }
  }

  private begin(job: Job<unknown>, shouldPause?: () => boolean): Value {
    const { engine } = this.boundary;
    const call = job.prepare();
    if (typeof call === "number") return call;
    if (shouldPause) engine.shouldPause = shouldPause;
    return engine.call(call.callee, call.receiver, call.values, call.newTarget);
  }

  private *steps<Result>(job: Job<Result>, task: Task, pauses: boolean): Steps<Result> {
    const { engine } = this.boundary;
    const mark = engine.handles.mark;
    const bottom = engine.view.load32(State.frame);
    engine.begin(task.allowance);
    this.task = task;
    engine.realm = job.realm;
    try {
      this.thrown.forget();
      this.boundary.releaseDropped();
      let result = this.begin(job, pauses ? this.createSlice() : undefined);
      if (result === PAUSED) result = yield* this.waitAndResume(task, bottom);
      engine.shouldPause = undefined;
      if (result === EXCEPTION) {
        const error = this.toHostError(new Refusal(EXCEPTION));
        if (this.hasJobs()) yield* this.runJobs(task, bottom, pauses);
        throw error;
      }
      const handle = engine.handles.add(result);
      if (this.hasJobs()) yield* this.runJobs(task, bottom, pauses);
      const finished = job.finish(engine.handles.get(handle));
      if (this.hasJobs()) yield* this.runJobs(task, bottom, pauses);
      if (task.kind !== "set-up") this.boundary.rejections.report();
      engine.checkpoint();
      return finished;
    } catch (error) {
      engine.shouldPause = undefined;
      throw this.toHostError(error);
    } finally {
      if (engine.limits.reached && !engine.poisoned) {
        engine.cleanUpAfterTermination();
        this.boundary.rejections.forget();
      }
      engine.limits.check();
      engine.handles.release(mark);
      engine.view.store32(Roots.accumulator, 0, UNDEFINED);
      if (task.kind !== "set-up") this.lastAllowance = task.allowance;
      this.task = undefined;
      if (this.isDisposed) this.boundary.free();
    }
  }

  private hasJobs(): boolean {
    const { engine } = this.boundary;
    if (engine.limits.reached || this.task!.kind === "set-up") return false;
    const has = (root: number): boolean => engine.view.loadAt(root) !== UNDEFINED;
    // Draining the queue also lets go of what WeakRefs kept, and runs finalizers.
    return has(Roots.microtasks) || has(Roots.keptObjects) || has(Roots.clearedWeakCells);
  }

  private *runJobs(task: Task, bottom: number, pauses: boolean): Steps<void> {
    const { engine } = this.boundary;
    engine.shouldPause = pauses ? this.createSlice() : undefined;
    let result = engine.call(engine.library(Library.RunMicrotasks), UNDEFINED, []);
    if (result === PAUSED) result = yield* this.waitAndResume(task, bottom);
    engine.shouldPause = undefined;
    if (result === EXCEPTION) throw new Refusal(EXCEPTION);
  }

  private createSlice(): () => boolean {
    const { limits, world } = this.boundary.engine;
    const end = limits.now + SLICE_MS;
    let safepoints = 0;
    return world.virtual ? () => ++safepoints >= SLICE_SAFEPOINTS : () => limits.now >= end;
  }

  private *waitAndResume(task: Task, bottom: number): Steps<Value> {
    const { engine } = this.boundary;
    for (;;) {
      const { wait } = this;
      this.wait = undefined;
      engine.shouldPause = undefined;
      engine.limits.check();
      const proceed = yield wait;
      engine.limits.start(task.allowance);
      this.boundary.releaseDropped();
      if (task.failure) engine.limits.terminate("interrupt");
      let delivered = engine.view.loadAt(Roots.pausedAccumulator);
      engine.view.store32(Roots.pausedAccumulator, 0, UNDEFINED);
      if (engine.limits.check()) delivered = EXCEPTION;
      else if (proceed) delivered = proceed();
      engine.shouldPause = this.createSlice();
      const result = engine.resume(bottom, delivered);
      if (result !== PAUSED) return result;
    }
  }

  /** What the embedder should catch, for what the engine's host code threw. */
  toHostError(error: unknown): unknown {
    const { engine } = this.boundary;
    if (engine.poisoned) return error;
    try {
      if (error instanceof Refusal && error.sentinel === RETRY) engine.limits.terminate("memory");
      if (!engine.limits.reached) return this.thrown.toHostError(error);
    } catch (further) {
      if (!(further instanceof Refusal)) throw further;
      if (further.sentinel === RETRY) engine.limits.terminate("memory");
    }
    const { reached } = engine.limits;
    if (reached && reached !== "interrupt") this.task!.fail(new LimitError(reached));
    return this.task!.failure ? this.task!.failure.reason : new RangeError("Maximum call stack size exceeded");
  }
}

type Steps<Result> = Generator<Wait | undefined, Result, (() => Value) | undefined>;
