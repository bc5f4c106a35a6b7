import type { Scheduler } from "../scheduler.ts";
import { Handle } from "./handle.ts";

/** Calls back once, in the next check phase. Unless it is unreferenced, poll does not wait. `close` cancels it. */
export class Immediate extends Handle {
  readonly kind = "immediate";
  private callback: (() => void) | undefined;

  constructor(scheduler: Scheduler, callback: () => void) {
    super(scheduler);
    this.callback = callback;
    scheduler.immediates.push(this);
    this.setActive(true);
  }

  /** Called by the loop. */
  fire(): void {
    const { callback } = this;
    this.close();
    if (callback) this.scheduler.invoke(this, callback);
  }

  protected release(): void {
    this.callback = undefined;
  }

  protected override hold(change: number): void {
    this.scheduler.referencedImmediates += change;
    this.scheduler.hold(change);
  }
}
