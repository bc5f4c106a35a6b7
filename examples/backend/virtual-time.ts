/** The least that a Backend can be: a clock that jumps to the next timer, so that a day of waiting takes no time. */

import type { Backend, Poller } from "@flatplane/event-loop";

/** What an iteration costs, so that a loop which never waits still reaches its timers. */
const ITERATION_MS = 1 / 64;

export function virtualTime(): Backend {
  let time = 0;
  let waiting: { poller: Poller; timeout: number; keepAlive?: NodeJS.Timeout } | undefined;

  function resume(): void {
    const { poller, timeout } = waiting!;
    waiting = undefined;
    time = Math.max(time + ITERATION_MS, Math.floor(time) + timeout);
    poller.resume();
  }

  return {
    poolSize: 1,
    now: () => time,
    poll(timeout, poller) {
      waiting = { poller, timeout };
      // With no timer to jump to, only `wake` ends the wait, and the process must live until then.
      if (timeout === Number.POSITIVE_INFINITY) waiting.keepAlive = setInterval(() => {}, 2 ** 30);
      else setImmediate(resume);
    },
    wake() {
      if (!waiting) return;
      if (waiting.timeout === Number.POSITIVE_INFINITY) setImmediate(resume);
      clearInterval(waiting.keepAlive);
      waiting.timeout = 0;
    },
  };
}
