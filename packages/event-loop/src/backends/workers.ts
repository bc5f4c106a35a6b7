import type { Pool } from "workerpool";
import type { Workers } from "../backend.ts";

/** The loop limits how many run at once, and threads start on demand. This is libuv's own ceiling. */
export const MOST_THREADS = 1024;

/** Returns an error as a result, since the pool sends a thrown one as JSON and loses its class. */
function settling(work: string): string {
  return `async (...args) => { try { return { result: await (${work})(...args) }; } catch (error) { return { error }; } }`;
}

/** `workerpool`, loaded on first use. */
export function pooledWorkers(createPool: () => Promise<Pool>): Workers {
  let pool: Promise<Pool> | undefined;
  let running = 0;
  let releaseRequested = false;

  function release(): void {
    releaseRequested = running > 0;
    if (releaseRequested) return;
    // A failure to load was reported to the work that needed the pool.
    pool?.then((idle) => idle.terminate(true)).catch(() => {});
    pool = undefined;
  }

  return {
    async run(work, args, signal) {
      running++;
      try {
        pool ??= createPool();
        const loaded = await pool;
        signal.throwIfAborted();
        const task = loaded.exec("run", [settling(String(work)), args]);
        signal.addEventListener("abort", () => void task.cancel());
        const outcome = await task;
        if ("error" in outcome) throw outcome.error;
        return outcome.result;
      } finally {
        running--;
        if (releaseRequested) release();
      }
    },
    release,
  };
}
