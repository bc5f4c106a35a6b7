import type { Async } from "@flatplane/event-loop";
import type { Host } from "../binding.ts";
import { Channel } from "../protocol.ts";

export function timersBinding(host: Host) {
  const { loop } = host;
  let poll: Async | undefined;
  let isDrainDue = false;
  return {
    now: (): number => loop.now(),
    /** Sends `Polled` in the next poll phase. */
    requestPoll(): void {
      poll ??= host.loop.async(() => {
        poll!.close();
        poll = undefined;
        host.send(Channel.Polled);
      });
      poll.send();
    },
    requestDrain(): void {
      if (isDrainDue) return;
      isDrainDue = true;
      host.loop.defer(() => {
        isDrainDue = false;
        host.send(Channel.Drain);
      });
    },
  };
}
