import type { Async } from "@flatplane/event-loop";
import type { Host } from "../binding.ts";
import type { Channel } from "../protocol.ts";

/** Carries the events of the host's own objects into the loop's poll phase. */
export class Mailbox {
  private readonly handle: Async;
  private events: unknown[][] = [];
  private holds = 0;

  constructor(host: Host, channel: Channel) {
    const deliver = (): void => {
      const { events } = this;
      this.events = [];
      for (const event of events) host.send(channel, event[0], event[1], event[2], event[3]);
      this.hold(-1);
    };
    this.handle = host.loop.async(deliver).unref();
  }

  post(event: number, handle: number, data?: unknown, detail?: unknown): void {
    if (this.events.push([event, handle, data, detail]) > 1) return;
    this.hold(1);
    this.handle.send();
  }

  /** The loop stays alive while the count is above zero. */
  hold(change: number): void {
    this.holds += change;
    if (this.holds > 0) this.handle.ref();
    else this.handle.unref();
  }
}
