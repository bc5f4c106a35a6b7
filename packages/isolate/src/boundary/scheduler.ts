import type { Value } from "@flatplane/layout";
import type { Engine } from "../engine/engine.ts";
import { type CallOptions, type GuestCall, type Job, requireReady } from "./job.ts";
import type { Runner } from "./runner.ts";
import type { Task } from "./task.ts";
import { Line, nextTurn, SLICE_MS } from "./turns.ts";

/** Gives asynchronous calls their turns in the isolate, and the host's event loop its turns between them. */
export class Scheduler {
  private readonly line = new Line();
  /** The asynchronous calls that have not settled, oldest first. */
  private readonly openTasks = new Map<Task, Job<unknown>>();
  /** How long asynchronous work has run since the host's loop was last given a turn. */
  private busyMs = 0;

  constructor(
    private readonly runner: Runner,
    private readonly events: Engine["events"],
  ) {}

  failAll(reason: unknown, realm?: Value): void {
    for (const [task, job] of this.openTasks) if ((realm ?? job.realm) === job.realm) task.fail(reason);
  }

  /** As `Runner.run`, but it waits its turn, yields to the host's loop, and awaits a promise that the job gives. */
  async run<Result>(job: Job<Result>, options?: CallOptions): Promise<Awaited<Result>> {
    this.runner.requireUsable();
    requireReady(job, options);
    const signal = options?.signal;
    const task = this.runner.createTask("asynchronous", options);
    const abort = (): void =>
      this.runner.task === task ? this.runner.interrupt(signal!.reason) : task.fail(signal!.reason);
    signal?.addEventListener("abort", abort);
    this.openTasks.set(task, job);
    try {
      // Wrapped, so that the isolate is free again before a promise result is awaited.
      const { result } = await this.takeTurn(
        { ...job, finish: (value) => ({ result: job.finish(value) }) },
        task,
        true,
      );
      return await task.unlessFailed(result);
    } finally {
      signal?.removeEventListener("abort", abort);
      this.openTasks.delete(task);
      if (task.failure) this.takeOverImports(job);
    }
  }

  /** Imports may have been waiting for a module that a stopped call was loading. Asking again starts that anew. */
  private takeOverImports({ realm, specifier }: Job<unknown>): void {
    for (const [task, job] of this.openTasks) {
      if (job.realm !== realm || job.specifier === undefined) continue;
      if (job.specifier === specifier || task.owed === 0) void this.continueTask(job, task);
      else task.onPaid = () => void this.continueTask(job, task);
    }
  }

  /** Runs what a host promise leads to. `starter` is the task that gave the guest that promise. */
  async continueTask(job: Job<unknown>, starter: Task): Promise<void> {
    if (starter.failure || this.runner.isDisposed) return;
    const task = this.payerFor(starter);
    let hasBegun = false;
    const prepare = (): GuestCall | Value => {
      hasBegun = true;
      return job.prepare();
    };
    try {
      await this.takeTurn({ ...job, prepare }, task, false);
    } catch (error) {
      // Its payer was stopped as it waited in line.
      if (!hasBegun && task !== starter && task.failure) return this.continueTask(job, starter);
      const isHeard = this.runner.isDisposed || this.openTasks.has(task) || task.awaited > 0;
      task.fail(error);
      if (!isHeard) this.events.emit("error", error as Error);
    }
  }

  /** A call that has returned leaves its promises to the newest open one, which may be waiting for them. */
  private payerFor(starter: Task): Task {
    if (this.openTasks.has(starter) || starter.awaited > 0) return starter;
    return (
      [...this.openTasks.keys()].findLast(({ failure }) => !failure) ??
      (starter.kind === "set-up" ? this.runner.createTask("synchronous") : starter)
    );
  }

  private async takeTurn<Result>(job: Job<Result>, task: Task, isFirst: boolean): Promise<Result> {
    const place = this.line.join();
    try {
      // A synchronous call that is running now will have returned by the next microtask.
      if (place.ready || this.runner.task) await (isFirst ? task.unlessFailed(place.ready) : place.ready);
      // Promises that are settled already would otherwise keep the host in its microtasks.
      if (!isFirst && this.busyMs >= SLICE_MS) await this.yieldToHost();
      if (task.failure) throw task.failure.reason;
      this.runner.requireUsable();
      const steps = this.runner.steps(job, task, task.kind === "asynchronous");
      for (let proceed: (() => Value) | undefined; ; ) {
        const start = performance.now();
        const step = steps.next(proceed);
        this.busyMs += performance.now() - start;
        if (step.done) return step.value;
        this.runner.isPaused = true;
        proceed = step.value && (await task.unlessFailed(step.value).catch(() => undefined));
        this.runner.lent = undefined;
        if (!task.failure && (!step.value || this.busyMs >= SLICE_MS)) await this.yieldToHost();
        this.runner.isPaused = false;
      }
    } finally {
      place.leave();
    }
  }

  private yieldToHost(): Promise<void> {
    this.busyMs = 0;
    return nextTurn();
  }
}
