import { MAX_PAGES, type MemoryView, PAGE_BYTES } from "@flatplane/layout";
import { collectorModule } from "../collectors/kernel.ts";
import { ensureMemory } from "../page-table.ts";
import { MAX_THREADS, Team, THREAD_STATE_BYTES, ThreadState } from "../state.ts";
import { countProcessors, requireThreads, type Thread } from "./host-threads.ts";
import { addBallast, invite } from "./invitations.ts";
import { dismissWorker, type Invitation, workerAt } from "./workers.ts";

/** A helper that keeps the main thread waiting for this long, without a break, is taken to be dead. */
const PATIENCE_MS = 3000;
/** A longer gap between two looks at the clock means that the whole process was suspended. */
const MAX_GAP_MS = 100;
const ROUNDS_WITHOUT_SLEEP = 16;
const SPARE_BYTES = 64 * 2 ** 20;

/** One heap's dealings with the helper threads. Whatever they leave undone, the main thread does. */
export class Helpers {
  private readonly count = Math.min(Math.max(countProcessors() - 1, 1), MAX_THREADS - 1);
  private readonly invited: Thread[] = [];
  private waitedMs = 0;
  private lastLook = 0;

  constructor(
    private readonly view: MemoryView,
    private readonly limitBytes: number,
  ) {
    requireThreads();
    if (view.memory.buffer instanceof ArrayBuffer) throw new Error("Threads cannot be used: the memory is not shared");
    addBallast(view.memory);
  }

  get areWorking(): boolean {
    return Atomics.load(this.view.words, Team.activeHelpers >> 2) !== 0 && !this.haveFailed;
  }

  /** Sees that the workers are listening to this heap, or soon will be. Says whether there are any to ask. */
  invite(): boolean {
    if (this.haveFailed) return false;
    const { view } = this;
    // A thread that is running learns late that the memory has grown. Pages that are never touched cost nothing.
    ensureMemory(view, Math.min(3 * this.limitBytes + SPARE_BYTES, MAX_PAGES * PAGE_BYTES));
    for (let threadId = 1; threadId <= this.count; threadId++) {
      const invited = (ThreadState.invited + threadId * THREAD_STATE_BYTES) >> 2;
      if (Atomics.exchange(view.words, invited, 1) !== 0) continue;
      const { memory } = view;
      const words = { bell: Team.bell >> 2, failed: Team.failed >> 2, invited };
      this.invited[threadId - 1] = workerAt(threadId - 1);
      invite<Invitation>(this.invited[threadId - 1], { module: collectorModule(memory), memory, threadId, ...words });
    }
    return true;
  }

  takeMarkedBytes(): number {
    return Atomics.exchange(this.view.words, Team.markedBytes >> 2, 0);
  }

  /** The kernel asks this while it waits for a helper. Once it is true, no helper touches this heap again. */
  areLost(round: number): boolean {
    const now = performance.now();
    this.waitedMs = round === 1 ? 0 : this.waitedMs + Math.min(now - this.lastLook, MAX_GAP_MS);
    this.lastLook = now;
    if (this.waitedMs < (this.haveFailed ? MAX_GAP_MS : PATIENCE_MS)) {
      if (round > ROUNDS_WITHOUT_SLEEP) this.yieldProcessor();
      return false;
    }
    Atomics.store(this.view.words, Team.failed >> 2, 1);
    for (const worker of this.invited.splice(0)) dismissWorker(worker);
    // A worker stops at its next loop or call, which is microseconds away.
    while (performance.now() < now + MAX_GAP_MS) this.yieldProcessor();
    return true;
  }

  private get haveFailed(): boolean {
    return Atomics.load(this.view.words, Team.failed >> 2) !== 0;
  }

  /** A page's main thread may not sleep, so it can only spin. */
  private yieldProcessor(): void {
    if (typeof document === "undefined") Atomics.wait(this.view.words, Team.damagedBy >> 2, 0, 0.05);
  }
}
