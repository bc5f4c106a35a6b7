import type { Backend, Poller, Services } from "../backend.ts";
import { messageTurns } from "./host-turn.ts";

/** What an iteration that does not wait costs, so that a busy loop still reaches its timers. */
const ITERATION_MS = 1 / 64;

/**
 * A clock that jumps to the next timer. File, DNS and work requests run one at a time and take no time, so their order
 * repeats too. Sockets and `EventLoop.request` depend on the outside world, and the clock does not wait for them.
 */
export function virtualBackend({ fs, dns, tcp, workers }: Services = {}): Backend {
  const nextTurn = messageTurns();
  let time = 0;
  let poll: { deadline: number; poller: Poller } | undefined;
  let turnRequested = false;
  let keepAlive: ReturnType<typeof setInterval> | undefined;

  function requestTurn(): void {
    if (turnRequested) return;
    turnRequested = true;
    clearInterval(keepAlive);
    nextTurn(onTurn);
  }

  function onTurn(): void {
    turnRequested = false;
    const { deadline, poller } = poll!;
    if (deadline === Infinity || poller.isPoolBusy()) {
      keepAlive = setInterval(() => {}, 2 ** 30);
      return;
    }
    poll = undefined;
    time = Math.max(time + ITERATION_MS, deadline);
    poller.resume();
  }

  return {
    fs,
    dns,
    tcp,
    workers,
    poolSize: 1,
    now: () => time,
    poll(timeout, poller) {
      poll = { deadline: Math.floor(time) + timeout, poller };
      requestTurn();
    },
    wake() {
      if (!poll) return;
      poll.deadline = time;
      requestTurn();
    },
  };
}
