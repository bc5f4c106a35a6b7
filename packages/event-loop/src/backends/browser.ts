import type { Backend, Services } from "../backend.ts";
import { messageTurns } from "./host-turn.ts";
import { realTime } from "./real-time.ts";
import { MOST_THREADS, pooledWorkers } from "./workers.ts";

/** Real time, and work on Web Workers. It has files, DNS and TCP only if `services` brings them. */
export function browserBackend(services: Services = {}): Backend {
  const workers = pooledWorkers(async () => (await import("workerpool")).default.pool({ maxWorkers: MOST_THREADS }));
  return { ...realTime(messageTurns()), workers, ...services };
}
