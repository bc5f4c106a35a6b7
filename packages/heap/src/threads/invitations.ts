/** Asks a thread that serves one shared memory at a time to serve another, so that no dead memory is held for long. */

import type { Thread } from "./host-threads.ts";

const BALLAST_BYTES = 2 ** 21;

/** V8 does not count a shared memory towards a thread's next collection. It does count a buffer that dies with it. */
export function addBallast(memory: WebAssembly.Memory): void {
  Object.assign(memory, { ballast: new ArrayBuffer(BALLAST_BYTES) });
}

/** For a thread's source. `accept` takes each invitation first, and gives a test of whether another is waiting. */
export const ACCEPT_SOURCE = `
function accept({ memory, queued }) {
  Atomics.sub(queued, 0, 1);
  memory.ballast = new ArrayBuffer(${BALLAST_BYTES});
  return () => Atomics.load(queued, 0) > 0;
}`;

const queueLengths = new WeakMap<Thread, Int32Array>();

export function invite<Invitation extends { memory: WebAssembly.Memory }>(
  thread: Thread,
  invitation: Invitation,
): void {
  const queued = queueLengths.get(thread) ?? new Int32Array(new SharedArrayBuffer(4));
  queueLengths.set(thread, queued);
  Atomics.add(queued, 0, 1);
  thread.postMessage({ ...invitation, queued });
}
