import type { Scheduler } from "../scheduler.ts";
import { Handle } from "./handle.ts";

/** Wakes the loop from outside. It is active until it is closed. */
export class Async extends Handle {
  readonly kind = "async";
  private sent = false;

  constructor(
    scheduler: Scheduler,
    private readonly callback: (handle: Async) => void,
  ) {
    super(scheduler);
    scheduler.openHandles.add(this);
    this.setActive(true);
  }

  /** Calls back in the poll phase, once for all the sends made until then. */
  send(): void {
    if (this.sent || this.isClosed) return;
    this.sent = true;
    this.scheduler.post("poll", () => {
      this.sent = false;
      if (!this.isClosed) this.scheduler.invoke(this, this.callback, this);
    });
  }

  protected release(): void {
    this.scheduler.openHandles.delete(this);
  }
}
