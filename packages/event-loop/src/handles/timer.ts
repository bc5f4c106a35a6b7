import type { TimerEntry } from "../timer-queue.ts";
import { Handle } from "./handle.ts";

function wholeMilliseconds(name: string, value: number): number {
  if (Number.isFinite(value) && value >= 0) return Math.ceil(value);
  throw new RangeError(`A timer's ${name} must be a finite number of milliseconds, 0 or more, not ${value}`);
}

export class Timer extends Handle implements TimerEntry {
  readonly kind = "timer";
  bucket: TimerEntry["bucket"] = undefined;
  previous: TimerEntry | undefined = undefined;
  next: TimerEntry | undefined = undefined;
  sequence = 0;
  private callback: ((timer: Timer) => void) | undefined = undefined;
  private repeat = 0;

  /** Calls back after `timeout` milliseconds, then every `repeat` unless that is 0. Restarts an active timer. */
  start(callback: (timer: Timer) => void, timeout: number, repeat = 0): this {
    this.requireOpen();
    const delay = wholeMilliseconds("timeout", timeout);
    this.repeat = wholeMilliseconds("repeat", repeat);
    this.callback = callback;
    this.schedule(delay);
    return this;
  }

  stop(): this {
    this.release();
    this.setActive(false);
    return this;
  }

  /** Restarts a repeating timer's interval from now. */
  again(): this {
    this.requireOpen();
    if (this.repeat > 0) this.schedule(this.repeat);
    return this;
  }

  /** Milliseconds until it is due; 0 if it is overdue or stopped. */
  get dueIn(): number {
    return this.bucket ? Math.max(0, this.bucket.due - this.scheduler.updateTime()) : 0;
  }

  /** Called by the loop. */
  fire(): void {
    if (this.repeat > 0) this.schedule(this.repeat);
    else this.stop();
    this.scheduler.invoke(this, this.callback!, this);
  }

  protected release(): void {
    this.scheduler.timers.remove(this);
  }

  private schedule(delay: number): void {
    const { scheduler } = this;
    scheduler.timers.remove(this);
    scheduler.timers.add(this, scheduler.updateTime() + delay);
    this.setActive(true);
    scheduler.wake();
  }
}
