/** The process's helper threads. They start on first use, serve any heap, and never keep the process alive. */

import { startThread, type Thread } from "./host-threads.ts";
import { ACCEPT_SOURCE } from "./invitations.ts";

/** Asks a worker to help with one heap until that has had nothing for it for a while, or another heap asks. */
export interface Invitation {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly threadId: number;
  /** This and the next two are word indices. */
  readonly bell: number;
  readonly failed: number;
  readonly invited: number;
}

// Text, not a function, so that no bundler's helpers get into it.
const SERVE = `${ACCEPT_SOURCE}
function serve(invitation) {
  const { module, memory, threadId, bell, failed, invited } = invitation;
  const isAwaited = accept(invitation);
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
      if (isAwaited()) break;
      outcome = Atomics.wait(words, bell, rung, 100);
    }
  } catch {
    Atomics.store(words, failed, 1);
  } finally {
    Atomics.store(words, invited, 0);
  }
}`;

const workers: (Thread | undefined)[] = [];

export function workerAt(index: number): Thread {
  workers[index] ??= startThread(SERVE, (worker) => {
    if (workers[index] === worker) workers[index] = undefined;
  });
  return workers[index];
}

export function dismissWorker(worker: Thread): void {
  worker.terminate();
  if (workers.includes(worker)) workers[workers.indexOf(worker)] = undefined;
}
