import type { Heap } from "../heap.ts";
import { type Compaction, type OldGeneration, UNLIMITED } from "./old-generation.ts";
import type { YoungGeneration } from "./young-generation.ts";

const EVERYTHING: Compaction = { maxOccupancy: 1, maxMovedBytes: 4 * 2 ** 20, minPagesFreed: 0 };
const SCAVENGES_PER_CYCLE = 32;
const MARKING_STEPS = 8;
/** The bytes between collections are this share of all that were allocated before, so their number grows slowly. */
const BACK_OFF = 1 / 256;
const MAX_INTERVAL_BYTES = 64 * 1024;

/** The testing mode: a scavenge every few allocations, and one marking after another, each of which moves what it can. */
export class StressSchedule {
  private steps = 0;
  private allocatedBytes = 0;

  constructor(
    private readonly heap: Heap,
    private readonly young: YoungGeneration,
    private readonly old: OldGeneration,
  ) {}

  step(): void {
    const { heap, old } = this;
    const turn = this.steps++ % SCAVENGES_PER_CYCLE;
    this.allocatedBytes += heap.get("youngBytes");
    if (turn % MARKING_STEPS === 0) heap.verify();
    if (this.steps % 11 === 0) {
      heap.pause("tenure", "stress", () => this.young.tenure());
      if (this.young.mayPretenure) heap.kernel.startPretenuring();
    } else if (this.steps % 11 === 1 && heap.get("pretenuring")) heap.set("youngBytes", 0);
    else heap.pause("scavenge", "stress", () => this.young.scavenge(false));

    if (old.phase !== "marking") {
      if (turn === 0) heap.pause("mark-start", "stress", () => old.startMarking(EVERYTHING));
      else if (old.phase === "sweeping") heap.pause("sweep-step", "stress", () => old.sweep(1));
    } else if (turn < 2 * MARKING_STEPS) {
      if (turn === MARKING_STEPS && heap.majorCollections % 2 === 1) heap.kernel.indexEphemerons();
      heap.pause("mark-step", "stress", () => void heap.kernel.markStep(old.liveBytes / MARKING_STEPS));
    } else {
      heap.pause("mark-compact", "stress", () => {
        this.young.scavenge(true);
        old.tryToFinish(UNLIMITED, true);
      });
      heap.verify();
    }
    // The cost of a cycle grows with the heap, so the interval must as well.
    const interval = Math.min(this.allocatedBytes * BACK_OFF, MAX_INTERVAL_BYTES + old.liveBytes / 8);
    heap.set("stepBytes", Math.min(interval, MAX_INTERVAL_BYTES) & ~3);
    heap.set("youngCapacity", interval);
  }
}
