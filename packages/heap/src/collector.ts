import type { Heap } from "./heap.ts";

/** The seam. One value serves any number of heaps. */
export interface Collector {
  readonly name: string;
  /** Called when a heap first needs collecting, so an isolate that allocates little never pays for it. */
  attach(heap: Heap): AttachedCollector;
}

/** Every method is called at a safepoint, where objects may move. Each reports its work through `heap.pause`. */
export interface AttachedCollector {
  /** The allocator asked for this: the young generation is full, the old one passed its trigger, or a step is due. */
  step(): void;
  /** Frees what it can, trying harder until `heap.hasRoomFor(bytes)`. Returns false when the heap is exhausted. */
  makeRoom(bytes: number): boolean;
  /**
   * Frees everything that is unreachable, and leaves no young object and no work in progress.
   * With `compact` it also packs what is left.
   */
  collect(reason: string, compact: boolean): void;
  /** Does work that would otherwise come later, until `performance.now()` reaches the deadline. Says whether any is left. */
  idle?(deadline: number): boolean;
}

export interface SpaceSizes {
  /** Bytes of objects, live or not yet found dead. */
  readonly young: number;
  readonly old: number;
  readonly fixed: number;
  readonly large: number;
  /** What counts against the memory limit: the pages of all four. */
  readonly committed: number;
}

export type CollectionKind = "scavenge" | "tenure" | "mark-start" | "mark-step" | "mark-compact" | "sweep-step";

/** One pause of the guest. */
export interface CollectionEvent {
  readonly kind: CollectionKind;
  readonly reason: string;
  readonly pauseMs: number;
  readonly before: SpaceSizes;
  readonly after: SpaceSizes;
}

export interface HeapStatistics extends SpaceSizes {
  readonly collector: string;
  readonly limit: number;
  readonly youngCapacity: number;
  readonly pagesInUse: number;
  /** The size of the wasm memory. The part that has never been used costs the host nothing. */
  readonly reserved: number;
  readonly marking: boolean;
  /** How many pauses of each kind there have been. */
  readonly pauses: Readonly<Record<CollectionKind, number>>;
  /** How often a helper thread has taken on work. */
  readonly helperTasks: number;
  readonly totalPauseMs: number;
  readonly longestPauseMs: number;
}

/** The line that `--trace-gc` prints. */
export function formatCollection({ kind, reason, pauseMs, before, after }: CollectionEvent): string {
  const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);
  const spaces = (["young", "old", "fixed", "large", "committed"] as const).map(
    (space) => `${space} ${megabytes(before[space])} -> ${megabytes(after[space])}`,
  );
  return `[gc] ${kind} (${reason}) ${pauseMs.toFixed(2)} ms: ${spaces.join(", ")} MiB`;
}
