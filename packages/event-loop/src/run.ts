import type { Poller } from "./backend.ts";
import type { Requests } from "./requests.ts";
import type { Scheduler } from "./scheduler.ts";

/** `default` runs until nothing holds the loop; `once` runs one iteration, which may wait; `nowait` one that does not. */
export type RunMode = "default" | "once" | "nowait";

export function isAlive({ holds, tasks }: Scheduler): boolean {
  return holds > 0 || !tasks.pending.isEmpty() || !tasks.close.isEmpty();
}

/** How many iterations in a row may leave out the host's turn, all within one millisecond. */
const MOST_SKIPPED_POLLS = 100;

/** One call of `EventLoop.run`. JavaScript cannot block, so an iteration has two halves, with the host's poll between. */
export class Run implements Poller {
  stopRequested = false;
  /** When the current poll should end. */
  private deadline = 0;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly requests: Requests,
    private readonly mode: RunMode,
    private readonly end: (failure?: { error: unknown }) => void,
  ) {}

  begin(): void {
    try {
      if (isAlive(this.scheduler)) this.iterate();
      else this.end();
    } catch (error) {
      this.end({ error });
    }
  }

  resume(): void {
    const { scheduler } = this;
    const remaining = this.deadline - scheduler.updateTime();
    // Hosts' timers can be early.
    if (scheduler.waiting && remaining > 0) {
      scheduler.backend.poll(remaining, this);
      return;
    }
    scheduler.waiting = false;
    try {
      this.runAfterPoll();
      if (this.mode === "once") this.runTimers();
      if (this.goesOn) this.iterate();
      else this.end();
    } catch (error) {
      this.end({ error });
    }
  }

  isPoolBusy(): boolean {
    return this.requests.isPoolBusy;
  }

  private get goesOn(): boolean {
    return this.mode === "default" && !this.stopRequested && isAlive(this.scheduler);
  }

  /** A turn of the host costs more than an iteration, and brings nothing to a busy loop that expects no I/O. */
  private iterate(): void {
    const { scheduler } = this;
    const { time } = scheduler;
    for (let skipped = 0; ; skipped++) {
      const timeout = this.runUntilPoll();
      const expectsIo = scheduler.openHandles.size > 0 || this.requests.isBusy;
      if (timeout > 0 || expectsIo || !this.goesOn || scheduler.time !== time || skipped === MOST_SKIPPED_POLLS) {
        scheduler.backend.poll(timeout, this);
        return;
      }
      this.runAfterPoll();
      if (!this.goesOn) break;
    }
    this.end();
  }

  /** Gives how long to poll for. */
  private runUntilPoll(): number {
    const { scheduler } = this;
    scheduler.iteration++;
    const ranTimers = this.runTimers();
    scheduler.enter("pending");
    const ranPending = this.runTasks("pending");
    scheduler.enter("idle");
    this.runWatchers("idle");
    scheduler.enter("prepare");
    this.runWatchers("prepare");
    scheduler.enter("poll");

    const madeProgress = this.mode === "once" && (ranTimers || ranPending);
    let timeout = madeProgress ? 0 : this.pollTimeout();
    if (timeout > 0 && scheduler.hooks.beforeWait?.(timeout)) timeout = 0;
    this.deadline = scheduler.time + timeout;
    scheduler.waiting = timeout > 0;
    if (timeout > 0)
      scheduler.hooks.trace?.({
        type: "wait",
        iteration: scheduler.iteration,
        phase: "poll",
        time: scheduler.time,
        timeout,
      });
    return timeout;
  }

  private runAfterPoll(): void {
    const { scheduler } = this;
    const { immediates } = scheduler;
    this.runTasks("poll");
    scheduler.enter("check");
    for (let count = immediates.length; count > 0; count--) immediates.shift()?.fire();
    this.runWatchers("check");
    scheduler.enter("close");
    this.runTasks("close");
  }

  private pollTimeout(): number {
    const { scheduler } = this;
    const { tasks } = scheduler;
    if (this.mode === "nowait" || this.stopRequested || scheduler.holds === 0) return 0;
    if (scheduler.referencedImmediates > 0 || scheduler.watchers.idle.size > 0) return 0;
    if (!tasks.pending.isEmpty() || !tasks.poll.isEmpty() || !tasks.close.isEmpty()) return 0;
    const timer = scheduler.timers.earliest();
    return timer ? Math.max(0, timer.bucket!.due - scheduler.updateTime()) : Infinity;
  }

  // In each phase, what a callback adds waits for the next iteration, so that no phase can starve the others.

  private runTimers(): boolean {
    const { timers } = this.scheduler;
    const now = this.scheduler.updateTime();
    const firstNew = timers.sequence;
    this.scheduler.enter("timers");
    for (let ran = false; ; ran = true) {
      const timer = timers.earliest();
      if (!timer || timer.bucket!.due > now || timer.sequence >= firstNew) return ran;
      timer.fire();
    }
  }

  private runTasks(phase: keyof Scheduler["tasks"]): boolean {
    const tasks = this.scheduler.tasks[phase];
    const count = tasks.length;
    for (let index = 0; index < count; index++) tasks.shift()!();
    return count > 0;
  }

  private runWatchers(phase: keyof Scheduler["watchers"]): void {
    const watchers = this.scheduler.watchers[phase];
    if (watchers.size > 0) for (const watcher of [...watchers]) watcher.fire();
  }
}
