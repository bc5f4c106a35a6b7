import type { Backend, Poller } from "../backend.ts";
import type { NextTurn } from "./host-turn.ts";

/** Hosts fire a longer timer at once. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** The clock and the poll of a host with `performance` and `setTimeout`. */
export function realTime(nextTurn: NextTurn): Pick<Backend, "now" | "poll" | "wake" | "poolSize"> {
  const clock = performance;
  let poller: Poller;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const resume = () => poller.resume();

  // Resuming a turn later lets the host deliver the rest of its ready I/O first.
  function wake(): void {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    nextTurn(resume);
  }

  return {
    poolSize: 4,
    now: () => clock.now(),
    poll(timeout, next) {
      poller = next;
      if (timeout === 0) nextTurn(resume);
      else timer = setTimeout(wake, Math.min(timeout, LONGEST_TIMEOUT));
    },
    wake,
  };
}
