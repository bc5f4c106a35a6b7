import { EXCEPTION, Library, PAUSED, RETRY, Roots, State, UNDEFINED, type Value } from "@flatplane/layout";
import { LimitError } from "../api/errors.ts";
import { Allowance, type Limits, resolveLimits } from "../engine/limits.ts";
import { Refusal } from "../engine/values.ts";
import type { Boundary } from "./boundary.ts";
import { ThrownValues } from "./thrown.ts";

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

/** One call in, with the work that it leads to after host promises settle. */
export class Task {
  readonly allowance: Allowance;
  /** Why it was stopped, once it has been. */
  failure: { readonly reason: unknown } | undefined;
  private listeners: Set<(reason: unknown) => void> | undefined;

  constructor(limits: Limits) {
    this.allowance = new Allowance(limits);
  }

  /** Gives a function that stops listening. */
  onFailure(listener: (reason: unknown) => void): () => void {
    this.listeners ??= new Set();
    this.listeners.add(listener);
    return () => void this.listeners!.delete(listener);
  }

  fail(reason: unknown): void {
    if (this.failure) return;
    this.failure = { reason };
    for (const listener of this.listeners ?? []) listener(reason);
  }
}

/** What a paused guest waits for. It gives a function that makes the value to go on with. */
export type Wait = Promise<() => Value>;

const SLICE_MS = 4;
/** A deterministic isolate pauses by this count instead of the clock, since a pause changes which tier runs. */
const SLICE_SAFEPOINTS = 50;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Lets timers and I/O run, without a timer's least delay. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Admits one caller at a time, counts its limits, runs the jobs that it queues, and pauses it when it may be. */
export class Runner {
  isDisposed = false;
  /** The task that is running or paused. */
  task: Task | undefined;
  readonly thrown: ThrownValues;
  private readonly boundary: Boundary;
  private isPaused = false;
  private wait: Wait | undefined;
  private readonly queue: (() => void)[] = [];
  private readonly openTasks = new Set<Task>();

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
  pauseFor(wait: Wait): Value {
    this.wait = wait;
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
  with<Result>(realm: Value, action: () => Result): Result {
    let result: Result;
    const prepare = (): Value => {
      result = action();
      return UNDEFINED;
    };
    return this.run({ realm, prepare, finish: () => result });
  }

  run<Result>(job: Job<Result>, options?: CallOptions): Result {
    this.requireUsable();
    if (this.isPaused) {
      throw new Error("The isolate is in the middle of an asynchronous call. Await it, or use an asynchronous call.");
    }
    options?.signal?.throwIfAborted();
    if (this.task) return this.runNested(job);
    return this.steps(job, this.createTask(options), false).next().value as Result;
  }

  /** As `run`, but it waits its turn, yields to the host's loop, and awaits a promise that the job gives. */
  async runAsync<Result>(job: Job<Result>, options?: CallOptions): Promise<Awaited<Result>> {
    this.requireUsable();
    const signal = options?.signal;
    signal?.throwIfAborted();
    const task = this.createTask(options);
    const abort = (): void => (this.task === task ? this.interrupt(signal!.reason) : task.fail(signal!.reason));
    const wallMs = task.allowance.wallDeadline - performance.now();
    const timer = wallMs <= MAX_TIMER_MS ? setTimeout(() => task.fail(new LimitError("wall")), wallMs) : undefined;
    signal?.addEventListener("abort", abort);
    this.openTasks.add(task);
    try {
      // Wrapped, so that the isolate is free again before a promise result is awaited.
      const { result } = await this.continueTask({ ...job, finish: (value) => ({ result: job.finish(value) }) }, task);
      return await this.unlessFailed(task, result);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      this.openTasks.delete(task);
    }
  }

  /** Runs more of a task, when its turn comes. */
  async continueTask<Result>(job: Job<Result>, task: Task): Promise<Result> {
    while (this.task) await this.unlessFailed(task, new Promise<void>((resolve) => this.queue.push(resolve)));
    if (task.failure) throw task.failure.reason;
    this.requireUsable();
    const steps = this.steps(job, task, true);
    for (let step = steps.next(); ; ) {
      if (step.done) return step.value;
      this.isPaused = true;
      const proceed = await this.unlessFailed(task, step.value ?? nextTurn()).catch(() => undefined);
      this.isPaused = false;
      step = steps.next(proceed ?? undefined);
    }
  }

  private unlessFailed<Result>(task: Task, awaited: Result): Promise<Awaited<Result>> {
    return new Promise((resolve, reject) => {
      if (task.failure) return reject(task.failure.reason);
      const stopListening = task.onFailure(reject);
      Promise.resolve(awaited).then(resolve, reject).finally(stopListening);
    });
  }

  private createTask(options: CallOptions | undefined): Task {
    return new Task(resolveLimits(options?.limits, this.boundary.engine.limits.limits));
  }

  /** A call from a host function shares its caller's limits, and leaves queued jobs to it. */
  private runNested<Result>(job: Job<Result>): Result {
    const { engine } = this.boundary;
    const { realm } = engine;
    const mark = engine.handles.mark;
    engine.realm = job.realm;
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
    this.task = task;
    engine.limits.start(task.allowance);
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
      this.boundary.rejections.report();
      engine.checkpoint();
      return finished;
    } catch (error) {
      engine.shouldPause = undefined;
      throw this.toHostError(error);
    } finally {
      if (engine.limits.reached && !engine.poisoned) engine.cleanUpAfterTermination();
      engine.limits.check();
      engine.handles.release(mark);
      engine.view.store32(Roots.accumulator, 0, UNDEFINED);
      this.task = undefined;
      for (const wake of this.queue.splice(0)) wake();
      if (this.isDisposed) this.boundary.free();
    }
  }

  private hasJobs(): boolean {
    const { engine } = this.boundary;
    const has = (root: number): boolean => engine.view.loadAt(root) !== UNDEFINED;
    // Draining the queue also lets go of what WeakRefs kept, and runs finalizers.
    return !engine.limits.reached && (has(Roots.microtasks) || has(Roots.keptObjects) || has(Roots.clearedWeakCells));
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
    return world.isVirtual ? () => ++safepoints >= SLICE_SAFEPOINTS : () => limits.now >= end;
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
      if (task.failure) engine.limits.terminate("interrupt");
      let delivered = engine.view.loadAt(Roots.accumulator);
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
