import type { Immediate } from "@flatplane/event-loop";
import type { Host } from "../binding.ts";
import { Channel } from "../protocol.ts";

/** One timer and one immediate serve all of the guest's. */
export function timersBinding(host: Host) {
  const { loop } = host;
  const timer = loop.timer();
  let immediate: Immediate | undefined;
  let isDrainDue = false;

  const onTimer = (): void => host.send(Channel.Timers, loop.now());

  function onImmediate(): void {
    immediate = undefined;
    host.send(Channel.Immediates);
  }

  return {
    now: (): number => loop.now(),
    arm(expiry: number, referenced: boolean): void {
      if (expiry === Infinity) timer.stop();
      else timer.start(onTimer, Math.max(expiry - host.loop.now(), 0));
      if (referenced) timer.ref();
      else timer.unref();
    },
    armImmediates(referenced: boolean): void {
      immediate ??= host.loop.immediate(onImmediate);
      if (referenced) immediate.ref();
      else immediate.unref();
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
