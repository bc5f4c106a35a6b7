import { Allowance, type Limits } from "../engine/limits.ts";

/** Only an asynchronous call can be paused. Setting up a context is the embedder's own work, and is not timed. */
export type TaskKind = "synchronous" | "asynchronous" | "set-up";

/** One call in, with the work that it leads to after host promises settle. */
export class Task {
  readonly kind: TaskKind;
  readonly allowance: Allowance;
  /** Why it was stopped, once it has been. */
  failure: { readonly reason: unknown } | undefined;
  /** How many functions and promises it has given the host. */
  liveCopies = 0;
  private listeners: Set<(reason: unknown) => void> | undefined;

  constructor(kind: TaskKind, limits: Limits) {
    this.kind = kind;
    this.allowance = new Allowance(limits);
  }

  /** How many promises of its the host is waiting for. */
  get awaited(): number {
    return this.listeners?.size ?? 0;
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

  unlessFailed<Result>(awaited: Result): Promise<Awaited<Result>> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure.reason);
      const stopListening = this.onFailure(reject);
      Promise.resolve(awaited).then(resolve, reject).finally(stopListening);
    });
  }
}
