import Denque from "denque";
import type { Backend } from "./backend.ts";
import type { Handle } from "./handles/handle.ts";
import type { Immediate } from "./handles/immediate.ts";
import type { PhaseHandle } from "./handles/phase.ts";
import { TimerQueue } from "./timer-queue.ts";
import type { Phase, Source, TraceEvent } from "./trace.ts";

export interface Hooks {
  /** Runs after every callback: the place to drain ticks and microtasks. */
  afterCallback?: () => void;
  /** Takes what a callback or `afterCallback` throws. Without it `run` rejects, and the loop can be run again. */
  onError?: (error: unknown) => void;
  /** Runs when poll is about to wait for up to `timeout`. While it returns true, poll does not wait. */
  beforeWait?: (timeout: number) => boolean;
  trace?: (event: TraceEvent) => void;
}

type Task = () => void;

/** Keeps the queue library's name out of the published types, since the default assembly bundles it. */
interface Queue<Item> {
  readonly length: number;
  isEmpty(): boolean;
  push(item: Item): void;
  shift(): Item | undefined;
}

/** The state that a loop shares with its handles and requests: what is queued, and what keeps the loop alive. */
export class Scheduler {
  readonly timers = new TimerQueue();
  readonly tasks: Record<"pending" | "poll" | "close", Queue<Task>> = {
    pending: new Denque(),
    poll: new Denque(),
    close: new Denque(),
  };
  readonly watchers = { idle: new Set<PhaseHandle>(), prepare: new Set<PhaseHandle>(), check: new Set<PhaseHandle>() };
  readonly immediates: Queue<Immediate> = new Denque();
  /** What must be closed with the loop, besides timers, immediates and requests. */
  readonly openHandles = new Set<Handle>();
  /** Active referenced handles, and unfinished requests. */
  holds = 0;
  referencedImmediates = 0;
  /** Whether the back end is in a poll that would wait. */
  waiting = false;
  time = 0;
  iteration = 0;
  phase: Phase = "timers";
  lastId = 0;
  private readonly origin: number;

  constructor(
    readonly backend: Backend,
    readonly hooks: Hooks,
  ) {
    this.origin = backend.now();
  }

  updateTime(): number {
    this.time = Math.floor(this.backend.now() - this.origin);
    return this.time;
  }

  /** Anything that changes while the loop waits may change how long it should wait. */
  wake(): void {
    if (!this.waiting) return;
    this.waiting = false;
    this.backend.wake();
  }

  hold(change: number): void {
    this.holds += change;
    this.wake();
  }

  post(phase: keyof Scheduler["tasks"], task: Task): void {
    this.tasks[phase].push(task);
    this.wake();
  }

  enter(phase: Phase): void {
    this.phase = phase;
    this.hooks.trace?.({ type: "phase", iteration: this.iteration, phase, time: this.time });
  }

  /** Every call of a user's callback goes through here. */
  invoke<First, Second>(
    source: Source,
    callback: (first: First, second: Second) => void,
    first?: First,
    second?: Second,
  ): void {
    const { hooks } = this;
    hooks.trace?.({
      type: "callback",
      iteration: this.iteration,
      phase: this.phase,
      time: this.time,
      kind: source.kind,
      id: source.id,
    });
    try {
      callback(first as First, second as Second);
    } catch (error) {
      this.report(error);
    }
    try {
      hooks.afterCallback?.();
    } catch (error) {
      this.report(error);
    }
  }

  private report(error: unknown): void {
    if (!this.hooks.onError) throw error;
    this.hooks.onError(error);
  }
}
