import type { EventLoop, Immediate, Timer } from "@flatplane/event-loop";
import { Channel, Wanted } from "./protocol.ts";

/** One timer and one immediate of the loop serve all of the guest's, which live in its own heap. */
export class Alarms {
  private readonly timer: Timer;
  /** Zero while the timer is stopped. */
  private expiry = 0;
  private immediate: Immediate | undefined;

  constructor(
    private readonly loop: EventLoop,
    private readonly send: (channel: Channel, now?: number) => void,
  ) {
    this.timer = loop.timer();
  }

  /** `wanted` is as `Wanted` describes. */
  set(wanted: number): void {
    const { loop, timer } = this;
    const expiry = Math.floor(wanted / Wanted.Expiry);
    if (expiry !== this.expiry) {
      this.expiry = expiry;
      if (expiry === 0) timer.stop();
      else timer.start(this.onTimer, Math.max(expiry - loop.now(), 0));
    }
    if (wanted & Wanted.TimersHold) timer.ref();
    else timer.unref();
    if (wanted & Wanted.Immediates) this.immediate ??= loop.immediate(this.onImmediate);
    if (wanted & Wanted.ImmediatesHold) this.immediate?.ref();
    else this.immediate?.unref();
  }

  private readonly onTimer = (): void => {
    this.expiry = 0;
    this.send(Channel.Timers, this.loop.now());
  };

  private readonly onImmediate = (): void => {
    this.immediate = undefined;
    this.send(Channel.Immediates);
  };
}
