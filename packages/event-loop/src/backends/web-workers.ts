import type { Workers } from "../backend.ts";
import { MOST_THREADS, pooledWorkers } from "./workers.ts";

/** An entry point of its own, because workerpool names Node's modules, which some bundlers refuse. */
export function webWorkers(): Workers {
  return pooledWorkers(async () => (await import("workerpool")).default.pool({ maxWorkers: MOST_THREADS }));
}
