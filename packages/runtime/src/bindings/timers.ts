import type { Host } from "../binding.ts";
import { Channel } from "../protocol.ts";

export function timersBinding(host: Host) {
  const { loop } = host;
  let isDrainDue = false;
  return {
    now: (): number => loop.now(),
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
