import { type MemoryView, PAGE_BYTES, Roots, State, UNDEFINED, type Value } from "@flatplane/layout";
import type { AttachedCollector, CollectionEvent, CollectionKind, Collector, HeapStatistics } from "./collector.ts";
import { generationalCollector } from "./collectors/generational.ts";
import {
  type CollectorKernel,
  type HeapImports,
  instantiateCollectorKernel,
  type RangeVisitor,
} from "./collectors/kernel.ts";
import { copyImage, type HeapImage, rangesOf, reviveImage, saveImage, writeEmptyHeap } from "./image.ts";
import { measureSpaces, reserveStack } from "./page-table.ts";
import {
  AREA_BYTES,
  EXCESS_PAGES,
  HeapState,
  MAX_GUEST_PAGES,
  MAX_LIMIT_BYTES,
  NURSERY_RESERVE_BYTES,
  SCRATCH_CEILING,
  TEAM_END,
  TEAM_START,
} from "./state.ts";
import { Helpers } from "./threads/helpers.ts";
import { findUnwritten, zeroAllBut } from "./wipe.ts";

export interface HeapOptions {
  /** Whether `wipe` has already put the image in the memory. */
  readonly isImageInPlace?: boolean;
  /** From 3 MiB to 1,920, which is the default. The stack does not count against it. */
  readonly limitBytes?: number;
  readonly stackBytes?: number;
  /** The free pages to leave before the stack. One is for the nursery, and more keep an image that is being made compact. */
  readonly pagesBeforeStack?: number;
  readonly collector?: Collector;
  /** Shares the work with helper threads. The memory must be shared, and the kernel built for that. */
  readonly threads?: boolean;
  /** Collects as often as a program can bear, with the heap verified and freed memory overwritten. */
  readonly stress?: boolean;
  /** The collector's kernel, compiled ahead of time. */
  readonly module?: WebAssembly.Module;
}

export type HeapWord = keyof typeof HeapState;

/** The startup image, the nursery and its survivors, with a page to spare. */
const MIN_LIMIT_BYTES = 6 * PAGE_BYTES;
const DEFAULT_STACK_BYTES = 2 * PAGE_BYTES;
const RELIEF_BYTES = 3 * PAGE_BYTES;
const FIRST_OLD_TRIGGER_BYTES = 16 * 2 ** 20;
const STEP_BYTES = AREA_BYTES / 4;
/** An operation that fails this often with no safepoint between needs more at once than there is. */
const MAX_RETRIES = 8;

/** The host's side of an isolate's heap. Whatever may move objects must be called at a safepoint. */
export class Heap {
  readonly view: MemoryView;
  /** As it was given, or a little more: see `relieve`. */
  limitBytes: number;
  readonly stress: boolean;
  readonly helpers: Helpers | undefined;
  readonly stackStart: number;
  readonly stackEnd: number;
  onCollection: ((event: CollectionEvent) => void) | undefined;
  /** Called when a marking has ended and nothing is swept yet. It may use `listFixed`, and must not allocate. */
  onMarked: ((wasRequested: boolean) => void) | undefined;
  /** Called when what is marked leaves no room, to let go of all that can be made again. As for `onMarked`. */
  onExhausted: (() => void) | undefined;
  private readonly givenLimitBytes: number;
  private readonly collector: Collector;
  private readonly module: WebAssembly.Module | undefined;
  private attachment: AttachedCollector | undefined;
  private rootVisitor: RangeVisitor | undefined;
  private kernelInstance: CollectorKernel | undefined;

  private retries = 0;
  private totalPauseMs = 0;
  private longestPauseMs = 0;
  private readonly pauses: Record<CollectionKind, number> = {
    scavenge: 0,
    tenure: 0,
    "mark-start": 0,
    "mark-step": 0,
    "mark-compact": 0,
    "sweep-step": 0,
  };

  /** A heap of the static objects alone, in a zeroed memory. */
  static create(view: MemoryView, options: HeapOptions = {}): Heap {
    writeEmptyHeap(view);
    return new Heap(view, options);
  }

  /** A copy of a saved heap. The memory need not be zeroed. */
  static restore(view: MemoryView, image: HeapImage, options: HeapOptions = {}): Heap {
    if (!options.isImageInPlace) copyImage(view, image);
    reviveImage(view);
    return new Heap(view, options);
  }

  private constructor(view: MemoryView, options: HeapOptions) {
    this.view = view;
    this.limitBytes = Math.floor(
      Math.min(Math.max(options.limitBytes ?? MAX_LIMIT_BYTES, MIN_LIMIT_BYTES), MAX_LIMIT_BYTES),
    );
    this.givenLimitBytes = this.limitBytes;
    this.module = options.module;
    this.stress = options.stress ?? false;
    this.collector = options.collector ?? generationalCollector();
    const stackPages = Math.ceil((options.stackBytes ?? DEFAULT_STACK_BYTES) / PAGE_BYTES);
    this.stackStart = reserveStack(view, stackPages, options.pagesBeforeStack ?? 1);
    this.stackEnd = this.stackStart + stackPages * PAGE_BYTES;
    view.store32(State.frame, 0, 0);
    view.store32(State.retryBytes, 0, 0);
    view.bytes.fill(0, TEAM_START, TEAM_END);
    this.helpers = options.threads ? new Helpers(view, this.limitBytes) : undefined;
    this.set("limitBytes", this.limitBytes);
    this.set("youngCapacity", this.stress ? 0 : AREA_BYTES - NURSERY_RESERVE_BYTES);
    this.set("stepBytes", this.stress ? 0 : STEP_BYTES);
    this.set("oldTrigger", Math.min(this.limitBytes / 2, 2 * this.get("oldBytes") + FIRST_OLD_TRIGGER_BYTES));
    this.set("scratchCeiling", SCRATCH_CEILING);
    this.set("poisoning", Number(this.stress));
    for (const word of ["stepping", "requested", "recentBytes", "tenuringScore", "assists"] as const) this.set(word, 0);
  }

  /** The host functions that the allocator's kernel imports. */
  get imports(): HeapImports {
    return {
      memoryGrew: () => this.view.refresh(),
      areHelpersLost: (round) => this.helpers?.areLost(round) ?? false,
    };
  }

  /** How often old objects may have died or moved. */
  get majorCollections(): number {
    return this.pauses["mark-compact"];
  }

  /** Call at every safepoint, and after a RETRY. Returns false when the guest is out of memory. */
  safepoint(): boolean {
    const wanted = this.view.load32(State.retryBytes);
    if (wanted !== 0) return this.prepareRetry(wanted);
    this.retries = 0;
    if (this.get("requested") === 0) return true;
    this.set("requested", 0);
    this.attached.step();
    return this.hasRoomFor(0) || this.attached.makeRoom(0);
  }

  /** Frees everything that is unreachable. */
  collect(reason = "requested"): void {
    this.dropCaches();
    this.attached.collect(reason, false);
  }

  /** Spends up to about `ms` on work that would otherwise pause the guest later. Says whether more is left. */
  idle(ms: number): boolean {
    return this.attachment?.idle?.(performance.now() + ms) ?? false;
  }

  /** Collects, compacts and copies the heap. No guest code may be running. */
  save(): HeapImage {
    this.dropCaches();
    this.attached.collect("snapshot", true);
    return saveImage(this.view);
  }

  /**
   * Between calls, after the guest has run out of memory. If its live data still fills the heap, the limit rises just
   * enough to run the code that frees some. It rises only once, and falls again when there is room.
   */
  relieve(): void {
    const isRaised = this.isRelieved;
    const reserve = RELIEF_BYTES + this.givenLimitBytes / 16;
    const fits = (): boolean => this.get("committedBytes") + RELIEF_BYTES <= this.givenLimitBytes;
    if (!fits() && !isRaised) this.makeRoom(reserve);
    if (fits()) this.limitBytes = this.givenLimitBytes;
    else if (!isRaised) this.limitBytes = Math.min(Math.ceil(this.get("committedBytes") + reserve), MAX_LIMIT_BYTES);
    this.set("limitBytes", this.limitBytes);
  }

  get isRelieved(): boolean {
    return this.limitBytes > this.givenLimitBytes;
  }

  /** For an allocation that cannot be tried again after a collection. The next safepoint enforces the limit. */
  beyondLimit<Result>(allocate: () => Result): Result {
    const before = this.get("limitBytes");
    this.set("limitBytes", MAX_LIMIT_BYTES + EXCESS_PAGES * PAGE_BYTES);
    const result = allocate();
    this.set("limitBytes", before);
    if (!this.hasRoomFor(0)) this.set("requested", 1);
    return result;
  }

  /**
   * Overwrites all that the heap has written, and the stack up to `stackTop`, with zeroes or with the bytes of
   * `nextImage`. Nothing may use the heap afterwards.
   */
  wipe(stackTop: number, nextImage?: HeapImage): void {
    const unwritten = this.attachment ? undefined : findUnwritten(this.view);
    zeroAllBut(this.view, [...(unwritten ?? []), [stackTop, this.stackEnd], ...(nextImage ? rangesOf(nextImage) : [])]);
    if (nextImage) copyImage(this.view, nextImage);
  }

  hasRoomFor(bytes: number): boolean {
    return this.get("committedBytes") + bytes <= this.limitBytes && this.get("pagesInUse") <= MAX_GUEST_PAGES;
  }

  /** Collects until `bytes` more fit within the limit, and says whether they do. */
  makeRoom(bytes: number): boolean {
    return this.hasRoomFor(bytes) || this.attached.makeRoom(bytes);
  }

  /** Lets go of what the kernel can make again, and which may keep dead objects alive. */
  dropCaches(): void {
    this.view.store32(Roots.megamorphicTable, 0, UNDEFINED);
  }

  /** Throws a HeapCorruptionError for the first bad pointer. Returns the bytes that can be reached. */
  verify(): number {
    return this.kernel.verify();
  }

  /** Within `onMarked` or `onExhausted`: the live objects of a shape whose instances never move. */
  listFixed(shape: Value): Value[] {
    const found: Value[] = [];
    for (let at = this.kernel.findKeptFixed(shape, 0); at !== 0; at = this.kernel.findKeptFixed(shape, at + 5)) {
      found.push(at);
    }
    return found;
  }

  statistics(): HeapStatistics {
    return {
      ...measureSpaces(this.view),
      collector: this.collector.name,
      limit: this.limitBytes,
      youngCapacity: this.get("youngCapacity"),
      pagesInUse: this.get("pagesInUse"),
      reserved: this.view.bytes.length,
      marking: this.get("marking") !== 0,
      pauses: { ...this.pauses },
      helperTasks: this.get("assists"),
      totalPauseMs: this.totalPauseMs,
      longestPauseMs: this.longestPauseMs,
    };
  }

  /** For collectors: the operations from which the built-in ones are made. */
  get kernel(): CollectorKernel {
    const visit: RangeVisitor = (start, end) => this.rootVisitor!(start, end);
    this.kernelInstance ??= instantiateCollectorKernel(this.view, this.imports, visit, this.module);
    return this.kernelInstance;
  }

  /** For collectors: shows each range of Values in Roots, the frames and the static objects. */
  forEachRootRange(visit: RangeVisitor): void {
    this.rootVisitor = visit;
    this.kernel.showRoots();
    this.rootVisitor = undefined;
  }

  /** For collectors: a word of the heap's bookkeeping. */
  get(word: HeapWord): number {
    return this.view.load32(HeapState[word]);
  }

  set(word: HeapWord, value: number): void {
    this.view.store32(HeapState[word], 0, value);
  }

  /** For collectors: times and reports one piece of work. One that completes a marking is a `mark-compact`. */
  pause(kind: CollectionKind, reason: string, work: () => unknown): void {
    const listener = this.onCollection;
    const before = listener && measureSpaces(this.view);
    const start = performance.now();
    const collections = this.get("markings");
    work();
    const done = this.get("markings") === collections ? kind : "mark-compact";
    const pauseMs = performance.now() - start;
    this.pauses[done]++;
    this.totalPauseMs += pauseMs;
    this.longestPauseMs = Math.max(this.longestPauseMs, pauseMs);
    if (before) listener({ kind: done, reason, pauseMs, before, after: measureSpaces(this.view) });
  }

  private get attached(): AttachedCollector {
    this.attachment ??= this.collector.attach(this);
    return this.attachment;
  }

  private prepareRetry(bytes: number): boolean {
    const { view } = this;
    view.store32(State.retryBytes, 0, 0);
    // The next call or back edge becomes a safepoint, which shows that the operation has succeeded.
    const budget = Math.max(view.load32(State.budget), 0);
    view.store32(State.unspentBudget, 0, view.load32(State.unspentBudget) + budget);
    view.store32(State.budget, 0, view.load32(State.budget) - budget);
    if (++this.retries <= MAX_RETRIES && bytes <= this.limitBytes && this.attached.makeRoom(bytes)) return true;
    this.retries = 0;
    return false;
  }
}
