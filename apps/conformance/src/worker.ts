import { parentPort, workerData } from "node:worker_threads";
import { Isolate, type IsolateOptions } from "../../../src/index.ts";
import type { WorkerData, WorkerMessage } from "./pool.ts";
import { runTest } from "./run-test.ts";
import { readTest } from "./suite.ts";

/** Takes tests until none is left. */
export async function work(engine: IsolateOptions): Promise<void> {
  const { settings: given, paths, cursor, running } = workerData as WorkerData;
  const flags = { ...engine.flags, ...given.isolate.flags };
  const settings = { ...given, isolate: { ...engine, flags } };
  // An engine that cannot start is not the fault of a test.
  new Isolate(settings.isolate).dispose();
  for (;;) {
    const index = Atomics.add(cursor, 0, 1);
    running[0] = index;
    if (index >= paths.length) process.exit();
    const failure = await runTest(readTest(settings.root, paths[index]), settings);
    parentPort!.postMessage([index, failure] satisfies WorkerMessage);
  }
}
