import type { Heap } from "../heap.ts";
import { AREA_BYTES, MAX_SLOT_WORK, NURSERY_RESERVE_BYTES } from "../state.ts";

/** Above these shares of survivors the nursery grows, copying once is skipped, and nothing is copied at all. */
const GROW_ABOVE = 0.04;
const PROMOTE_AT_ONCE_ABOVE = 0.4;
const TENURE_ABOVE = 0.7;
const SHRINK_BELOW = 0.005;
const OVERFILL_BYTES = 2 ** 20;
/** Survival is measured again after at most this many collections that did not look. */
const MAX_TENURE_STREAK = 32;
const MAX_SURVIVOR_BYTES = 2 * 2 ** 20;
/** A remembered slot is a miss of the cache, and takes about as long as copying this many bytes. */
const BYTES_PER_SLOT = 40;
/** Tenured pages fill no gaps, so tenuring stops while the old pages are emptier than this. */
const MIN_OCCUPANCY_TO_TENURE = 0.75;
/** With fewer survivors than this, waking the helpers costs more than they save. */
const MIN_SHARED_BYTES = 256 * 1024;
/** A scavenge that remembered slots brought forward says nothing of survival with less allocated than this. */
const MIN_MEASURED_BYTES = AREA_BYTES / 4;

/** Sizes the young generation, and picks how to empty it, by how much of it survived last time. */
export class YoungGeneration {
  private capacity = AREA_BYTES;
  private survivorBytes = 0;
  private survival = 0;
  /** The work of a scavenge for each byte allocated, in bytes copied. */
  private cost = 0;
  private tenureStreak = 0;
  private tenuresLeft = 0;

  constructor(
    private readonly heap: Heap,
    private readonly maxBytes: number,
  ) {}

  get isFull(): boolean {
    const { heap } = this;
    return heap.get("youngBytes") > heap.get("youngCapacity") || heap.get("slotWork") >= MAX_SLOT_WORK;
  }

  collect(reason: string): void {
    const { heap } = this;
    if (heap.get("pretenuring")) {
      heap.set("youngBytes", 0);
      if (--this.tenuresLeft <= 0) heap.kernel.stopPretenuring();
    } else if (this.tenuresLeft > 0 && this.mayTenure()) {
      this.tenuresLeft--;
      heap.pause("tenure", reason, () => this.tenure());
      this.pretenureIfDue();
    } else {
      heap.pause("scavenge", reason, () => this.scavenge(this.survival > PROMOTE_AT_ONCE_ABOVE));
      this.adapt();
      this.pretenureIfDue();
    }
    this.fitWithinLimit();
  }

  /** A helper that marks beside the guest could meet an old object that is not initialized yet. */
  get mayPretenure(): boolean {
    return this.survivorBytes === 0 && !(this.heap.helpers && this.heap.get("marking"));
  }

  pretenureIfDue(): void {
    if (this.tenuresLeft > 0 && this.mayPretenure) this.heap.kernel.startPretenuring();
  }

  tenure(): void {
    this.heap.kernel.tenureYoungPages();
    this.survivorBytes = 0;
  }

  scavenge(promoteAll: boolean): void {
    const { heap } = this;
    // One long operation, such as parsing JSON, has overfilled the nursery. A copy would be slow, and pass the limit.
    if (heap.get("nurseryPages") * AREA_BYTES > 2 * this.maxBytes + OVERFILL_BYTES) {
      this.tenure();
      return;
    }
    heap.kernel.stopPretenuring();
    const [allocated, oldBefore, survivorsBefore] = [heap.get("youngBytes"), heap.get("oldBytes"), this.survivorBytes];
    const wasCutShort = heap.get("slotWork") >= MAX_SLOT_WORK && allocated > MIN_MEASURED_BYTES;
    const isWorthSharing = heap.stress || this.survival * allocated + survivorsBefore > MIN_SHARED_BYTES;
    const inParallel = isWorthSharing && heap.helpers?.invite() === true;
    this.survivorBytes = heap.kernel.scavenge(Number(promoteAll), Number(inParallel));
    const promoted = heap.get("oldBytes") - oldBefore - heap.get("promotedLargeBytes");
    if (allocated < this.capacity / 2 && !wasCutShort) return;
    this.survival = promoteAll ? promoted / (allocated + survivorsBefore) : this.survivorBytes / allocated;
    this.cost = this.survival + (heap.get("scavengedSlots") * BYTES_PER_SLOT) / allocated;
  }

  /** A scavenge may need as much again as the generation holds. */
  fitWithinLimit(): void {
    const room = this.heap.limitBytes - this.heap.get("committedBytes");
    const pages = Math.floor(Math.min(this.capacity, room / 3) / AREA_BYTES);
    this.heap.set("youngCapacity", Math.max(pages, 1) * AREA_BYTES - NURSERY_RESERVE_BYTES);
  }

  private mayTenure(): boolean {
    const { heap } = this;
    const oldPageBytes = heap.get("committedBytes") - heap.get("youngBytes") - MAX_SURVIVOR_BYTES;
    return (
      heap.helpers !== undefined &&
      heap.hasRoomFor(4 * this.capacity) &&
      heap.get("oldBytes") >= oldPageBytes * MIN_OCCUPANCY_TO_TENURE
    );
  }

  private adapt(): void {
    // A pause lasts as long as there are survivors to copy, and where most survive a larger nursery saves little.
    const most = Math.min(this.maxBytes, Math.max(MAX_SURVIVOR_BYTES / this.cost, 2 * AREA_BYTES));
    const isAtMost = this.capacity >= most * 0.75;
    if (this.survival > GROW_ABOVE) this.capacity = Math.min(this.capacity * 2, most);
    else if (this.survival < SHRINK_BELOW) this.capacity = Math.max(this.capacity * 0.9, 2 * AREA_BYTES);
    const tenures = isAtMost && this.survival > TENURE_ABOVE;
    this.tenureStreak = tenures ? Math.min(this.tenureStreak * 2 + 1, MAX_TENURE_STREAK) : 0;
    this.tenuresLeft = this.tenureStreak;
  }
}
