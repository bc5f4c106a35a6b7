/** The default collector's policy: when to scavenge, when marking starts, and how fast it goes. */

import { PAGE_BYTES } from "@flatplane/layout";
import type { AttachedCollector, Collector } from "../collector.ts";
import type { Heap } from "../heap.ts";
import { AREA_BYTES } from "../state.ts";
import { type Compaction, OldGeneration, UNLIMITED } from "./old-generation.ts";
import { StressSchedule } from "./stress.ts";
import { YoungGeneration } from "./young-generation.ts";

export interface GenerationalOptions {
  /** Marks and sweeps in steps between allocations. Without it, each collection of the old generation is one pause. */
  readonly incremental?: boolean;
  readonly maxYoungBytes?: number;
}

const MIB = 2 ** 20;
/** Marking starts when the old generation has grown by this share of what was live, which keeps it within twice that. */
const GROWTH = 0.55;
/** A small one may triple, within these bounds: the memory is little, and marking it often is not. */
const SMALL_GROWTH = 2;
const MIN_GROWTH_BYTES = 16 * MIB;
const MAX_SMALL_GROWTH_BYTES = 56 * MIB;
/** Bytes marked for each byte allocated. */
const MIN_MARKING_RATE = 8;
const MAX_MARKING_RATE = 24;
const PAGES_SWEPT_PER_STEP = 2;
/** An allocation site is tenured when this many of its samples in a row have been promoted. */
const TENURING_SCORE = 16;
const IDLE_STEP_BYTES = 128 * 1024;
/** A heap with less than this share of its limit free after a full collection would do little but collect. */
const MIN_FREE_SHARE = 1 / 32;
/** How many compactions that free nothing are tried before the guest is out of memory. */
const MAX_VAIN_ROUNDS = 4;

const ROUTINE: Compaction = { maxOccupancy: 0.5, maxMovedBytes: 2 * MIB, minPagesFreed: 2 };
/** Near the limit, gaps that nothing fits would otherwise add up until a full collection, in one pause, is needed. */
const CROWDED: Compaction = { maxOccupancy: 1, maxMovedBytes: 4 * MIB, minPagesFreed: 0 };
const CROWDED_ABOVE = 0.9;

export function generationalCollector(options: GenerationalOptions = {}): Collector {
  return { name: "generational", attach: (heap) => new Generational(heap, options) };
}

class Generational implements AttachedCollector {
  private readonly young: YoungGeneration;
  private readonly old: OldGeneration;
  private readonly incremental: boolean;
  private readonly stress: StressSchedule | undefined;
  private markingRate = MIN_MARKING_RATE;
  /** Bytes of marking that allocation has earned and that have not been done. */
  private markingDebt = 0;
  private finishAttempts = 0;

  constructor(
    private readonly heap: Heap,
    { incremental = true, maxYoungBytes = 8 * MIB }: GenerationalOptions,
  ) {
    this.incremental = incremental;
    this.young = new YoungGeneration(heap, Math.min(maxYoungBytes, heap.limitBytes / 12));
    heap.set("tenuringScore", heap.stress ? 1 : TENURING_SCORE);
    this.old = new OldGeneration(heap);
    this.stress = heap.stress ? new StressSchedule(heap, this.young, this.old) : undefined;
  }

  step(): void {
    const allocated = this.heap.get("recentBytes");
    this.heap.kernel.settleTenuredObjects();
    const isStepDue = allocated >= this.heap.get("stepBytes");
    if (isStepDue) this.heap.set("recentBytes", 0);
    if (this.stress) this.stress.step();
    else this.pace(isStepDue ? allocated : 0);
    this.plan();
  }

  private pace(allocated: number): void {
    const { heap, young, old } = this;
    if (old.phase === "marking")
      this.markingDebt += allocated * this.markingRate - (heap.helpers?.takeMarkedBytes() ?? 0);
    if (young.isFull) young.collect("young generation full");
    else if (allocated > 0 && old.phase === "marking") this.payMarkingDebt();
    else if (allocated > 0 && old.phase === "sweeping" && !heap.helpers?.areWorking) {
      heap.pause("sweep-step", "allocation", () => old.sweep(PAGES_SWEPT_PER_STEP));
    }
    if (old.phase !== "marking" && heap.get("oldBytes") > heap.get("oldTrigger")) this.begin("old generation grew");
    else if (old.phase === "marking" && this.markingDebt > heap.get("oldBytes")) this.payMarkingDebt();
  }

  makeRoom(bytes: number): boolean {
    const { heap, old } = this;
    const reason = "memory limit";
    const needed = Math.max(bytes, PAGE_BYTES);
    const comfortable = needed + heap.limitBytes * MIN_FREE_SHARE;
    // If the limit had room, then the address space had no run of pages, and only a full collection can help.
    const lacksRun = bytes > 0 && heap.hasRoomFor(bytes);
    const isEnough = (): boolean => !lacksRun && heap.hasRoomFor(comfortable);
    heap.pause("scavenge", reason, () => this.young.scavenge(true));
    if (!isEnough() && old.phase === "marking") this.finish(reason);
    const couldFit = (): boolean => old.liveBytes + comfortable <= heap.limitBytes;
    if (!isEnough()) {
      heap.dropCaches();
      this.collectAtOnce(reason, ROUTINE);
      if (!couldFit() && heap.onExhausted) {
        heap.onExhausted();
        this.collectAtOnce(reason, ROUTINE);
      }
    }
    for (let vainRounds = 0; couldFit() && !isEnough() && vainRounds < MAX_VAIN_ROUNDS; ) {
      const before = heap.get("committedBytes");
      // A round that frees no page still gathers the gaps for the next, which is worth it only as a last resort.
      const minPagesFreed = heap.hasRoomFor(needed) ? 1 : 0;
      const tight: Compaction = { maxOccupancy: 0.95, maxMovedBytes: heap.limitBytes / 8 + MIB, minPagesFreed };
      if (old.findCandidates(tight).length < 2) break;
      this.collectAtOnce(reason, tight);
      if (heap.get("committedBytes") >= before) vainRounds += minPagesFreed > 0 ? MAX_VAIN_ROUNDS : 1;
    }
    this.plan();
    return isEnough() || (couldFit() && heap.hasRoomFor(needed));
  }

  collect(reason: string, compact: boolean): void {
    const { heap, old } = this;
    // What a marking in progress has marked may have died since.
    if (old.phase === "marking") this.finish(reason);
    this.collectAtOnce(reason, ROUTINE, !compact);
    const thorough: Compaction = {
      maxOccupancy: compact ? 0.9 : 0.5,
      maxMovedBytes: heap.limitBytes / 8 + MIB,
      minPagesFreed: compact ? 0 : 4,
    };
    if (old.findCandidates(thorough).length > 0) this.collectAtOnce(reason, thorough);
    heap.pause("sweep-step", reason, () => old.sweep(UNLIMITED));
    this.plan();
  }

  idle(deadline: number): boolean {
    const { heap, old } = this;
    const isHalfway = heap.get("oldBytes") > (old.liveBytes + heap.get("oldTrigger")) / 2;
    if (heap.get("nurseryPages") > 0 && heap.get("youngBytes") > heap.get("youngCapacity") * 0.75)
      this.young.collect("idle");
    if (old.phase === "idle" && isHalfway && this.incremental) this.begin("idle");
    while (old.phase !== "idle" && performance.now() < deadline) {
      if (old.phase === "marking") this.mark("idle", IDLE_STEP_BYTES);
      else heap.pause("sweep-step", "idle", () => old.sweep(PAGES_SWEPT_PER_STEP));
    }
    this.plan();
    return old.phase !== "idle";
  }

  private begin(reason: string): void {
    const { heap, old } = this;
    if (!this.incremental) {
      this.collectAtOnce(reason, ROUTINE);
      return;
    }
    heap.pause("mark-start", reason, () => old.startMarking(this.isCrowded ? CROWDED : ROUTINE));
    // Fast enough to end before half of the room that is left has gone, even if all that is allocated survives.
    const oldBytes = heap.get("oldBytes");
    const rate = oldBytes / Math.max((this.oldCapacity() - oldBytes) / 2, 1) + 1;
    this.markingRate = Math.min(Math.max(rate, MIN_MARKING_RATE), MAX_MARKING_RATE);
    this.markingDebt = 0;
    this.finishAttempts = 0;
  }

  /** The debt of a large allocation is spread over the steps that follow. */
  private payMarkingDebt(): void {
    const usual = this.heap.get("stepBytes") * this.markingRate;
    const isFarBehind = this.markingDebt > this.heap.get("oldBytes");
    // Helpers may fall some way behind before the guest has to wait.
    if (this.heap.helpers?.areWorking && this.markingDebt < this.heap.get("oldBytes") / 2) return;
    const budget = Math.min(Math.max(this.markingDebt, usual), isFarBehind ? UNLIMITED : 2 * usual);
    this.markingDebt -= budget;
    this.mark("allocation", budget);
  }

  private mark(reason: string, budget: number): void {
    const { heap } = this;
    heap.pause("mark-step", reason, () => {
      // The step that first runs out of work may have been long, so the attempt to finish waits for the next.
      if (!heap.kernel.markStep(budget) || this.finishAttempts++ === 0) return;
      this.young.scavenge(true);
      const allowance = Math.min(MIB * 2 ** (this.finishAttempts / 2 - 1), UNLIMITED);
      if (this.old.tryToFinish(allowance)) this.setTrigger();
      this.young.pretenureIfDue();
    });
  }

  private finish(reason: string): void {
    this.heap.pause("mark-compact", reason, () => {
      this.young.scavenge(true);
      this.old.tryToFinish(UNLIMITED);
    });
    this.setTrigger();
  }

  private collectAtOnce(reason: string, compaction: Compaction, wasRequested = false): void {
    this.heap.pause("mark-compact", reason, () => {
      this.young.scavenge(true);
      this.old.startMarking(compaction);
      this.old.tryToFinish(UNLIMITED, wasRequested);
    });
    this.setTrigger();
    if (this.stress) this.heap.verify();
  }

  private get isCrowded(): boolean {
    const { heap } = this;
    const hasRoomToCopy = CROWDED.maxMovedBytes <= heap.limitBytes / 8;
    return hasRoomToCopy && heap.get("committedBytes") > heap.limitBytes * CROWDED_ABOVE;
  }

  /** The bytes of old objects that the limit has room for. */
  private oldCapacity(): number {
    const { heap } = this;
    return (heap.limitBytes - heap.get("youngCapacity")) * (AREA_BYTES / PAGE_BYTES);
  }

  private setTrigger(): void {
    const live = this.old.liveBytes;
    const wanted = Math.max(
      live * GROWTH - Math.min(this.old.gainedBytes, live / 4),
      Math.min(live * SMALL_GROWTH, MAX_SMALL_GROWTH_BYTES),
      MIN_GROWTH_BYTES,
    );
    const growth = Math.min(wanted, (this.oldCapacity() - live) / 2);
    this.heap.set("oldTrigger", live + Math.max(growth, PAGE_BYTES));
  }

  private plan(): void {
    this.old.continueInBackground();
    if (this.stress) return;
    this.heap.set("stepping", Number(this.old.phase !== "idle"));
    this.young.fitWithinLimit();
  }
}
