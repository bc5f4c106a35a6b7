/** Runs tests on worker threads, and replaces a worker that dies or hangs. */

import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";
import type { Outcomes } from "./expectations.ts";
import type { Settings } from "./run-test.ts";

export interface WorkerData {
  readonly settings: Settings;
  readonly paths: readonly string[];
  /** The index of the next test that nobody has taken. */
  readonly cursor: Int32Array;
  /** The index of the test that this worker is running; -1 before its first. */
  readonly running: Int32Array;
}

export type WorkerMessage = [index: number, failure: string | undefined];

/** The engine stops a guest itself. This long after it should have, the engine is what hangs. */
const GRACE_MS = 10_000;

/** One script of the worker and the engine, which runs much faster than the modules do apart. */
async function bundleWorker(engine: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: {
      contents: `import options from ${JSON.stringify(engine)}; import { work } from "./worker.ts"; work(options);`,
      resolveDir: fileURLToPath(new URL(".", import.meta.url)),
    },
    bundle: true,
    write: false,
    platform: "node",
    conditions: ["source"],
    target: "es2023",
    logLevel: "error",
  });
  return outputFiles[0].text;
}

const sharedWord = (value: number): Int32Array => new Int32Array(new SharedArrayBuffer(4)).fill(value);

export async function runTests(
  paths: readonly string[],
  engine: string,
  settings: Settings,
  jobs: number,
): Promise<Outcomes> {
  const script = await bundleWorker(engine);
  const outcomes = new Map<string, string | undefined>();
  const cursor = sharedWord(0);

  function runWorker(): Promise<void> {
    const workerData: WorkerData = { settings, paths, cursor, running: sharedWord(-1) };
    const worker = new Worker(script, { eval: true, workerData, execArgv: [], resourceLimits: { stackSizeMb: 1.2 } });
    let cause = "The engine hung";
    const watchdog = setTimeout(() => worker.terminate(), 2 * settings.timeout + GRACE_MS);
    worker.on("message", ([index, failure]: WorkerMessage) => {
      outcomes.set(paths[index], failure);
      watchdog.refresh();
    });
    worker.on("error", (error) => {
      cause = `The engine crashed: ${error.stack ?? error}`;
    });
    return new Promise((resolve, reject) => {
      worker.on("exit", () => {
        clearTimeout(watchdog);
        const index = workerData.running[0];
        if (index < 0) return reject(new Error(cause));
        if (index < paths.length) outcomes.set(paths[index], cause.split("\n")[0]);
        resolve();
      });
    });
  }

  async function keepWorking(): Promise<void> {
    while (Atomics.load(cursor, 0) < paths.length) await runWorker();
  }

  await Promise.all(Array.from({ length: jobs }, keepWorking));
  return outcomes;
}
