import Denque from "denque";
import { type Callback, cancelled, type LoopError } from "./errors.ts";
import type { Scheduler } from "./scheduler.ts";
import type { Source } from "./trace.ts";

/** One operation, which holds the loop until its callback runs in the poll phase. */
export interface Request extends Source {
  /** Whether it could be cancelled, in which case its callback gets `ECANCELED`. */
  cancel(): boolean;
}

export interface Operation<Result> {
  kind: string;
  /** Whether it takes a place in the pool, and waits for one. */
  pooled: boolean;
  start(): Promise<Result>;
  /** Present if it can be cancelled even after it has started. */
  abort?: () => void;
}

/** Runs requests, the pooled ones at most `poolSize` at a time and in the order that they were made. */
export class Requests {
  private readonly queued = new Denque<() => void>();
  private readonly unfinished = new Set<Request>();
  private running = 0;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly poolSize: number,
  ) {}

  get isBusy(): boolean {
    return this.unfinished.size > 0;
  }

  get isPoolBusy(): boolean {
    return this.running > 0;
  }

  submit<Result>(operation: Operation<Result>, callback: Callback<Result>): Request {
    const { scheduler, unfinished } = this;
    let started = false;

    const finish = (error: LoopError | null, result?: Result): void => {
      if (!unfinished.delete(request)) return;
      scheduler.post("poll", () => {
        scheduler.hold(-1);
        scheduler.invoke(request, callback, error, result);
      });
    };

    const start = async (): Promise<void> => {
      if (!unfinished.has(request)) return;
      started = true;
      if (operation.pooled) this.running++;
      try {
        // The wrapper defers a synchronous throw, so that a queue of failing requests does not recurse.
        finish(null, await new Promise<Result>((resolve) => resolve(operation.start())));
      } catch (error) {
        finish((error as LoopError | undefined) || new Error(`The ${operation.kind} request failed with ${error}`));
      }
      if (!operation.pooled) return;
      this.running--;
      this.startQueued();
      scheduler.backend.wake();
    };

    const request: Request = {
      kind: operation.kind,
      id: ++scheduler.lastId,
      cancel() {
        if (!unfinished.has(request) || (started && !operation.abort)) return false;
        finish(cancelled());
        operation.abort?.();
        return true;
      },
    };

    unfinished.add(request);
    scheduler.hold(1);
    if (operation.pooled) {
      this.queued.push(start);
      this.startQueued();
    } else start();
    return request;
  }

  cancelAll(): void {
    for (const request of this.unfinished) request.cancel();
  }

  private startQueued(): void {
    while (this.running < this.poolSize && !this.queued.isEmpty()) this.queued.shift()!();
  }
}
