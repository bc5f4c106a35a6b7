import type { Scheduler } from "../scheduler.ts";
import { Handle } from "./handle.ts";

/** An idle, prepare or check handle: it calls back once in each iteration. An active idle one stops poll from waiting. */
export class PhaseHandle extends Handle {
  private callback: ((handle: PhaseHandle) => void) | undefined;

  constructor(
    scheduler: Scheduler,
    readonly kind: keyof Scheduler["watchers"],
  ) {
    super(scheduler);
  }

  start(callback: (handle: PhaseHandle) => void): this {
    this.requireOpen();
    this.callback = callback;
    this.scheduler.watchers[this.kind].add(this);
    this.setActive(true);
    this.scheduler.wake();
    return this;
  }

  stop(): this {
    this.release();
    this.setActive(false);
    return this;
  }

  /** Called by the loop. */
  fire(): void {
    if (this.isActive) this.scheduler.invoke(this, this.callback!, this);
  }

  protected release(): void {
    this.scheduler.watchers[this.kind].delete(this);
  }
}
