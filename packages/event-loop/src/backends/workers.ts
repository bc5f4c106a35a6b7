import type { Pool } from "workerpool";
import type { Workers } from "../backend.ts";

/** The loop limits how many run at once, and threads start on demand. This is libuv's own ceiling. */
export const MOST_THREADS = 1024;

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
        const task = loaded.exec(work as (...args: unknown[]) => unknown, args);
        signal.addEventListener("abort", () => task.cancel());
        return (await task) as Awaited<ReturnType<typeof work>>;
      } finally {
        running--;
        if (releaseRequested) release();
      }
    },
    release,
  };
}
