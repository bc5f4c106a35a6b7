import { EXCEPTION, Library, PAUSED, RETRY, Roots, State, UNDEFINED, type Value } from "@flatplane/layout";
import { LimitError } from "../api/errors.ts";
import { type Allowance, limitsOfCall, UNTIMED } from "../engine/limits.ts";
import { Refusal } from "../engine/values.ts";
import type { Boundary } from "./boundary.ts";
import { type CallOptions, type Job, requireReady } from "./job.ts";
import { PromiseWatcher } from "./promises.ts";
import { Task, type TaskKind } from "./task.ts";
import { ThrownValues } from "./thrown.ts";
import { SLICE_MS } from "./turns.ts";

/** What a paused guest waits for. It gives a function that makes the value to go on with. */
export type Wait = Promise<() => Value>;

/** A deterministic isolate pauses by this count instead of the clock, since a pause changes which tier runs. */
const SLICE_SAFEPOINTS = 50;

/** Runs one call into the guest, with the jobs that it queues, under its limits. */
export class Runner {
  isDisposed = false;
  /** The task that is running or paused. */
  task: Task | undefined;
  /** Of the task that ran last. */
  lastAllowance: Allowance | undefined;
  readonly thrown: ThrownValues;
  private readonly boundary: Boundary;
  isPaused = false;
  private wait: Wait | undefined;
  /** The guest functions that a blocking host function was given, and so may call while the guest waits for it. */
  lent: ReadonlySet<object> | undefined;
  /** The calls that were stopped as they waited for the host, until the isolate is free to clean up after them. */
  private readonly stranded: Task[] = [];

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
    this.failWaiting(reason);
    if (this.task) this.task.fail(reason);
    else this.boundary.free();
  }

  /** Rejects the asynchronous calls, and the promises that any call has given the host: all, or those of one realm. */
  failWaiting(reason: unknown, realm?: Value): void {
    const { scheduler, attachments } = this.boundary;
    scheduler.failAll(reason, realm);
    for (const [, item] of attachments.entries())
      if (item instanceof PromiseWatcher && (realm ?? item.realm) === item.realm) item.abandon(reason);
  }

  /** A module that a stopped call was loading is loaded again, and one that it was evaluating fails. */
  private readonly onStranded = (task: Task): void => {
    const { boundary } = this;
    boundary.owed.announce();
    if (this.task) this.stranded.push(task);
    else if (!this.isDisposed && !boundary.engine.poisoned) {
      boundary.losses.recordStranded(task);
      boundary.engine.kernel.abandonRunningWork();
    }
  };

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

  createTask(kind: TaskKind, options?: CallOptions): Task {
    return new Task(kind, limitsOfCall(options, this.boundary.engine.limits.limits), this.onStranded);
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

  /** Yields at each pause, with what the guest waits for, if anything. */
  *steps<Result>(job: Job<Result>, task: Task, pauses: boolean): Steps<Result> {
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
        if (!this.isDisposed) this.boundary.losses.recordTermination(task.failure?.reason);
        engine.cleanUpAfterTermination();
        this.boundary.rejections.forget();
      }
      engine.limits.check();
      engine.handles.release(mark);
      engine.view.store32(Roots.accumulator, 0, UNDEFINED);
      if (task.kind !== "set-up") this.lastAllowance = task.allowance;
      this.task = undefined;
      if (this.stranded.length > 0) this.stranded.splice(0).forEach(this.onStranded);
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
