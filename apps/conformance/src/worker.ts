import { parentPort, workerData } from "node:worker_threads";
import type { WorkerData, WorkerMessage } from "./pool.ts";
import { type Engine, runTest } from "./run-test.ts";
import { readTest } from "./suite.ts";

/** Takes tests until none is left. */
export async function work(engine: Engine): Promise<void> {
  const { settings, paths, cursor, running } = workerData as WorkerData;
  // An engine that cannot start is not the fault of a test.
  new engine.Isolate(settings.isolate).dispose();
  for (;;) {
    const index = Atomics.add(cursor, 0, 1);
    running[0] = index;
    if (index >= paths.length) process.exit();
    const failure = await runTest(engine, readTest(settings.root, paths[index]), settings);
    parentPort!.postMessage([index, failure] satisfies WorkerMessage);
  }
}
