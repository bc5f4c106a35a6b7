import { LimitError } from "../api/errors.ts";
import { Allowance, type Limits } from "../engine/limits.ts";

/** Only an asynchronous call can be paused. Setting up a context is the embedder's own work, and is not timed. */
export type TaskKind = "synchronous" | "asynchronous" | "set-up";

const MAX_TIMER_MS = 2 ** 31 - 1;

/** One call in, with the work that it leads to after host promises settle. */
export class Task {
  readonly kind: TaskKind;
  readonly allowance: Allowance;
  /** Why it was stopped, once it has been. */
  failure: { readonly reason: unknown } | undefined;
  /** How many functions and promises it has given the host. */
  liveCopies = 0;
  /** How many of the host's promises it has been given that have not yet been settled in the guest. */
  owed = 0;
  /** Called once, when it is next owed none. */
  onPaid: (() => void) | undefined;
  private listeners: Set<(reason: unknown) => void> | undefined;
  private wallTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly onStranded: ((task: Task) => void) | undefined;

  /** `onStranded` is called if it is stopped while guest code waits for the host, and so will never go on. */
  constructor(kind: TaskKind, limits: Limits, onStranded?: (task: Task) => void) {
    this.kind = kind;
    this.onStranded = onStranded;
    this.allowance = new Allowance(limits);
  }

  /** How many promises of its the host is waiting for. */
  get awaited(): number {
    return this.listeners?.size ?? 0;
  }

  /** Gives a function that stops listening. While anyone listens, a timer keeps the wall limit. */
  onFailure(listener: (reason: unknown) => void): () => void {
    this.listeners ??= new Set();
    this.listeners.add(listener);
    if (this.listeners.size === 1 && !this.failure) this.startWallTimer();
    return () => {
      this.listeners!.delete(listener);
      if (this.listeners!.size === 0) clearTimeout(this.wallTimer);
    };
  }

  fail(reason: unknown): void {
    if (this.failure) return;
    this.failure = { reason };
    clearTimeout(this.wallTimer);
    if (this.owed > 0) this.onStranded?.(this);
    for (const listener of this.listeners ?? []) listener(reason);
  }

  unlessFailed<Result>(awaited: Result): Promise<Awaited<Result>> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure.reason);
      const stopListening = this.onFailure(reject);
      Promise.resolve(awaited).then(resolve, reject).finally(stopListening);
    });
  }

  private startWallTimer(): void {
    const ms = this.allowance.wallDeadline - performance.now();
    if (ms <= MAX_TIMER_MS) this.wallTimer = setTimeout(() => this.fail(new LimitError("wall")), Math.max(ms, 0));
  }
}
