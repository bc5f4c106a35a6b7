import { MAX_PAGES } from "@flatplane/layout";
import type { Heap } from "../heap.ts";
import { listPages } from "../page-table.ts";
import { AREA_BYTES, PageHeader, PageKind } from "../state.ts";

export const UNLIMITED = 0x7fffffff;
/** Rounds of rescanning every ephemeron table, before they are indexed by key instead. */
const EPHEMERON_ROUNDS = 3;
/** Larger tables are indexed from the start, which can be done in steps. */
const MAX_RESCANNED_BYTES = 512 * 1024;

/** Which pages a marking will empty: the emptiest, up to these bounds. */
export interface Compaction {
  /** The share of a page that may be in use. */
  readonly maxOccupancy: number;
  readonly maxMovedBytes: number;
  /** How many pages it must win to be worth doing. */
  readonly minPagesFreed: number;
}

/** The phases of one collection of the old generation. */
export class OldGeneration {
  phase: "idle" | "marking" | "sweeping" = "idle";
  /** As of the last marking. */
  liveBytes: number;
  /** What the old generation gained during that marking. As much of `liveBytes` may have died after it was marked. */
  gainedBytes = 0;
  private bytesAtStart = 0;

  constructor(private readonly heap: Heap) {
    this.liveBytes = heap.get("oldBytes");
  }

  /** The pages that a marking would empty if it started now. */
  findCandidates({ maxOccupancy, maxMovedBytes, minPagesFreed }: Compaction): number[] {
    const { view } = this.heap;
    const pages = listPages(view)
      .filter(({ kind }) => kind === PageKind.Old)
      .map(({ address }) => ({ address, used: view.load32(address, PageHeader.usedBytes) }))
      .sort((left, right) => left.used - right.used);
    // The copies exist beside the originals, and up to a quarter of each new page may be left unused.
    const most = Math.min(maxMovedBytes, (MAX_PAGES - 1 - this.heap.get("pagesInUse")) * AREA_BYTES * 0.7);
    const candidates: number[] = [];
    let moved = 0;
    for (const { address, used } of pages) {
      if (used > maxOccupancy * AREA_BYTES || moved + used > most) break;
      moved += used;
      candidates.push(address);
    }
    return candidates.length - Math.ceil(moved / AREA_BYTES) >= minPagesFreed ? candidates : [];
  }

  startMarking(compaction: Compaction): void {
    const { kernel } = this.heap;
    this.sweep(UNLIMITED);
    for (const page of this.findCandidates(compaction)) kernel.addCandidate(page);
    kernel.startMarking();
    this.bytesAtStart = this.heap.get("oldBytes");
    this.phase = "marking";
  }

  /** With the young generation empty: ends the marking if about `budget` bytes of scanning complete it. */
  tryToFinish(budget: number, wasRequested = false): boolean {
    const { kernel } = this.heap;
    kernel.shadeRoots();
    for (let round = 0; ; round++) {
      if (!kernel.markStep(budget)) return false;
      if (this.heap.get("ephemeronIndex") !== 0) break;
      const isSlow = round === EPHEMERON_ROUNDS || this.heap.get("ephemeronBytes") > MAX_RESCANNED_BYTES;
      if (isSlow) kernel.indexEphemerons();
      else kernel.shadeEphemerons();
      if (!isSlow && kernel.markStep(0)) break;
    }
    this.gainedBytes = Math.max(this.heap.get("oldBytes") - this.bytesAtStart, 0);
    kernel.reclaim();
    this.heap.onMarked?.(wasRequested);
    this.liveBytes = this.heap.get("oldBytes");
    this.phase = "sweeping";
    return true;
  }

  /** Leaves the current phase to the helpers while the guest runs, if there are any. */
  continueInBackground(): void {
    if (this.phase !== "idle" && this.heap.helpers?.invite()) this.heap.kernel.resumeInBackground();
  }

  sweep(pages: number): void {
    if (this.phase === "sweeping" && this.heap.kernel.sweepStep(pages)) this.phase = "idle";
  }
}
