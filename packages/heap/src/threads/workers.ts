/** The process's helper threads. They start on first use, serve any heap, and never keep the process alive. */

/** Asks a worker to help with one heap until that has had nothing for it for a while. Positions are word indices. */
export interface Invitation {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly threadId: number;
  readonly bell: number;
  readonly failed: number;
  readonly invited: number;
}

export interface HelperThread {
  postMessage(invitation: Invitation): void;
  terminate(): unknown;
}

// Text, not a function, so that no bundler's helpers get into it.
const SERVE = `
function serve({ module, memory, threadId, bell, failed, invited }) {
  const words = new Int32Array(memory.buffer);
  const host = {
    memoryGrew() {},
    reportFault() {},
    visitRootRange() {},
    areHelpersLost() {
      if (Atomics.wait(words, failed, 0, 0.05) !== "timed-out") throw new Error("This heap has given up its helpers");
      return false;
    },
  };
  try {
    const { becomeHelper, help } = new WebAssembly.Instance(module, { env: { memory }, host }).exports;
    becomeHelper(threadId);
    for (let rung = 0, outcome = ""; outcome !== "timed-out" && Atomics.load(words, failed) === 0; ) {
      rung = Atomics.load(words, bell);
      help();
      outcome = Atomics.wait(words, bell, rung, 100);
    }
  } catch {
    Atomics.store(words, failed, 1);
  } finally {
    Atomics.store(words, invited, 0);
  }
}`;

const nodeThreads = (): typeof import("node:worker_threads") | undefined =>
  globalThis.process?.getBuiltinModule?.("node:worker_threads");

const workers: (HelperThread | undefined)[] = [];

/** Throws where threads cannot work. */
export function requireThreads(): void {
  if (nodeThreads()) return;
  if (typeof Worker === "undefined") throw new Error("Threads cannot be used: this host has no workers");
  if (!globalThis.crossOriginIsolated)
    throw new Error("Threads cannot be used: this page is not cross-origin isolated");
}

export function countProcessors(): number {
  return globalThis.process?.getBuiltinModule?.("node:os").availableParallelism() ?? navigator.hardwareConcurrency;
}

export function workerAt(index: number): HelperThread {
  workers[index] ??= startWorker((worker) => {
    if (workers[index] === worker) workers[index] = undefined;
  });
  return workers[index];
}

export function dismissWorker(worker: HelperThread): void {
  worker.terminate();
  if (workers.includes(worker)) workers[workers.indexOf(worker)] = undefined;
}

function startWorker(onDeath: (worker: HelperThread) => void): HelperThread {
  const threads = nodeThreads();
  if (threads) {
    const listen = `process.getBuiltinModule("node:worker_threads").parentPort.on("message", serve);`;
    const worker = new threads.Worker(`${SERVE}\n${listen}`, { eval: true, execArgv: [] });
    for (const event of ["error", "exit"]) worker.on(event, () => onDeath(worker));
    worker.unref();
    return worker;
  }
  const source = new Blob([`${SERVE}\nonmessage = ({ data }) => serve(data);`], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(source));
  worker.onerror = () => onDeath(worker);
  return worker;
}
