import { leaves } from "@flatplane/builtins";
import { generator as defaultGenerator } from "@flatplane/bytecode";
import { formatCollection, type Heap, type HeapImage } from "@flatplane/heap";
import type { Linkage, TierHost } from "@flatplane/interpreter";
import {
  EXCEPTION,
  Frame,
  type MemoryView,
  PAUSED,
  RANDOM_STATE,
  RETRY,
  Realm,
  Roots,
  STACK_SLACK,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { parser as defaultParser } from "@flatplane/parser";
import type { CpuProfiler } from "../inspection/cpu-profiler.ts";
import { ObjectTracer } from "../inspection/object-tracer.ts";
import type { Build, Kernel } from "./build.ts";
import { CodeRelease } from "./code-release.ts";
import { CompiledCode } from "./compiled-code.ts";
import { Events, type Listener } from "./events.ts";
import { FrontEnd } from "./front-end.ts";
import { Handles } from "./handles.ts";
import { type Exit, hostFunctionsOf, sentinelFor } from "./host-calls.ts";
import { Installer } from "./installer.ts";
import type { KernelClient, KernelLink } from "./kernel-link.ts";
import { type Allowance, Meter, resolveLimits } from "./limits.ts";
import { openMemory } from "./memory.ts";
import type { EngineOptions } from "./options.ts";
import { RegExpCode } from "./regexp-code.ts";
import { Sources } from "./sources.ts";
import { BYTES_PER_REENTRY, NATIVE_STACK_BYTES, REENTRY_STACK_BYTES, setUpStack } from "./stacks.ts";
import { checked, isSentinel, type LeafValue, Refusal, Values } from "./values.ts";
import { realWorld, virtualWorld, type World } from "./world.ts";

const OK = 0 as Value;

/** One memory, one instance of the kernel, and the host's side of both. It deals in raw Values. */
export class Engine implements KernelClient {
  readonly view: MemoryView;
  readonly kernel: Kernel;
  readonly linkage: Linkage;
  readonly heap: Heap;
  readonly values: Values;
  readonly handles: Handles;
  readonly installer: Installer;
  readonly sources: Sources;
  readonly frontEnd: FrontEnd;
  readonly limits: Meter;
  readonly code: CompiledCode;
  readonly regExpCode: RegExpCode;
  readonly world: World;
  readonly events = new Events();
  readonly tracer: ObjectTracer;
  readonly flags: TierHost["flags"];
  readonly print: (text: string) => void;
  /** How many calls in from the host are running. */
  depth = 0;
  /** A fault of the engine's own has left the heap in an unknown state. */
  poisoned = false;
  /** While it is set, a safepoint of the outermost call asks it whether to pause. */
  shouldPause: (() => boolean) | undefined;
  /** The exits that the embedding API answers. */
  callHostFunction: Exit = () => UNDEFINED;
  trackRejection: (promise: Value, handled: boolean) => void = () => {};
  /** Set while a CPU profile is being taken. */
  profiler: CpuProfiler | undefined;
  private readonly link: KernelLink;
  /** If it began with that. Copying it erases as well as zeroing does, and saves the next isolate the copy. */
  private readonly startupImage: HeapImage | undefined;
  private readonly hostFunctions: readonly Exit[];

  /** Without a snapshot's image or the build's, the heap has only its static objects. */
  constructor(build: Build, snapshot: HeapImage | undefined, options: EngineOptions = {}) {
    this.startupImage = snapshot ? undefined : build.startupImage?.();
    const image = snapshot ?? this.startupImage;
    const limits = resolveLimits(options.limits);
    this.flags = options.flags ?? {};
    this.print = options.print ?? console.log;
    this.world = options.deterministic ? virtualWorld() : realWorld;
    this.linkage = build.linkage;
    this.hostFunctions = hostFunctionsOf(build.linkage);

    const threads = options.threads ?? Boolean(this.flags.threads);
    const { link, heap } = openMemory(build, image, this, limits, threads, options);
    const { view, kernel, table } = link;
    this.link = link;
    this.view = view;
    this.kernel = kernel;
    this.heap = heap;
    this.events.whileHeard("gc", (isHeard) => {
      this.heap.onCollection = isHeard ? (collection) => this.events.emit("gc", collection) : undefined;
    });
    if (this.flags["trace-gc"]) this.on("gc", (event) => this.print(formatCollection(event)));
    setUpStack(heap, limits.stackDepth);
    view.store32(State.showsInternalFrames, 0, this.flags["internal-frames"] ? 1 : 0);
    view.bytes.fill(0, RANDOM_STATE, RANDOM_STATE + 16);

    this.values = new Values(view, kernel);
    this.handles = new Handles(this);
    this.installer = new Installer(view, kernel, this.values);
    this.sources = new Sources(view, this.values, this.heap.limitBytes, (info) => this.frontEnd.recoverPositions(info));
    this.limits = new Meter(view, limits);
    this.frontEnd = new FrontEnd(this, options.parser ?? defaultParser, options.generator ?? defaultGenerator);
    // Both need each function to be compiled at a known moment.
    const isTimed = options.deterministic || this.flags["allow-natives-syntax"];
    this.code = new CompiledCode(this, table, options.tiers ?? [], options.tierUpPolicy, threads && !isTimed);
    const release = new CodeRelease(this, !options.deterministic);
    this.heap.onMarked = (wasRequested) => release.onMarked(wasRequested);
    this.heap.onExhausted = () => release.onExhausted();
    this.regExpCode = new RegExpCode(this, Boolean(table && options.tiers?.length));
    this.tracer = new ObjectTracer(this);
  }

  get realm(): Value {
    return this.view.loadAt(Roots.realm);
  }

  /** Realms never move, but one must be held to stay alive. */
  set realm(realm: Value) {
    this.view.store32(Roots.realm, 0, realm);
  }

  /** Gives a function that stops listening. An event costs nothing until it has a listener. */
  on(event: string, listener: Listener): () => void {
    return this.events.on(event, listener);
  }

  /** A top-level variable of the running realm's library, by its slot in Library. */
  library(slot: number): Value {
    return this.view.load(this.realm, Realm.TAIL, slot);
  }

  /** Makes a realm, which is then the running one. Gives it, or EXCEPTION. */
  createRealm(): Value {
    const realm = this.withRoom(() => checked(this.kernel.createRealm(this.linkage.librarySlots.length)));
    const setUp = this.kernel.instantiate(this.view.loadAt(Roots.library), UNDEFINED);
    return this.call(setUp, UNDEFINED, []) === EXCEPTION ? EXCEPTION : realm;
  }

  /** Gives the result, EXCEPTION or PAUSED. Objects may move. */
  call(callee: Value, receiver: Value, values: readonly Value[], newTarget: Value = UNDEFINED): Value {
    const { view, kernel } = this;
    const top = view.load32(State.frame);
    const room = this.depth === 0 ? NATIVE_STACK_BYTES : view.load32(State.nativeRoom) - BYTES_PER_REENTRY;
    const frame = kernel.beginHostCall(callee, newTarget, receiver, values.length);
    if (room < -REENTRY_STACK_BYTES || !kernel.isBelowStackLimit(frame + 4 * values.length))
      kernel.refuseCall(frame, top);
    else for (let at = 0; at < values.length; at++) view.store32(frame + 4 * at, Frame.arguments, values[at]);
    return this.enter(top, () => kernel.call(frame, room));
  }

  /** Goes on with a paused call, whose top frame receives a value or EXCEPTION. `bottom` was the top frame before it. */
  resume(bottom: number, delivered: Value): Value {
    const top = this.view.load32(State.frame);
    return this.enter(bottom, () => this.kernel.resume(top, bottom, delivered, NATIVE_STACK_BYTES));
  }

  /** A safepoint for long work on the host, if one is due. Objects may move. */
  checkpoint(): void {
    if (this.view.load32(State.budget) <= 0) checked(this.collectAndCheck());
  }

  /** Runs host code that allocates, and runs it again after a collection if the memory limit refuses it. */
  withRoom<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      this.makeRoomAfter(error);
      return this.withRoom(action);
    }
  }

  /** As `withRoom`, for a kernel function of one value, which a collection would move. */
  withValue(value: Value, action: (value: Value) => Value): Value {
    const result = action(value);
    return isSentinel(result) ? this.withValue(this.afterRefusal(result, value), action) : result;
  }

  /** Collects after a RETRY, and gives `kept` where it then is. Throws any other sentinel. */
  afterRefusal(sentinel: Value, kept: Value): Value {
    if (sentinel !== RETRY) throw new Refusal(sentinel);
    const handle = this.handles.add(kept);
    checked(this.makeRoom());
    return this.handles.get(handle);
  }

  /** Makes a primitive, after a collection if it needs one. */
  write(value: LeafValue): Value {
    try {
      return this.values.write(value);
    } catch (error) {
      this.makeRoomAfter(error);
      return this.write(value);
    }
  }

  /** Begins a call from the host. Collecting what a guest left when it ran out of memory is not charged to it. */
  begin(allowance: Allowance): void {
    const { heap, limits } = this;
    // Another limit may have come just before that of memory, with an allocation still waiting for room.
    if (limits.reached) this.view.store32(State.retryBytes, 0, 0);
    if (limits.reached === "memory" || heap.isRelieved || (limits.reached && !heap.hasRoomFor(0))) heap.relieve();
    leaves.forgetZone();
    this.limits.start(allowance);
  }

  /** Termination skips `finally` in the library too, so what spans calls is put right here. */
  cleanUpAfterTermination(): void {
    this.kernel.abandonRunningWork();
    for (const root of [
      Roots.microtasks,
      Roots.runningJob,
      Roots.asyncContext,
      Roots.exception,
      Roots.accumulator,
      Roots.pausedAccumulator,
      Roots.joining,
      Roots.keptObjects,
    ])
      this.view.store32(root, 0, UNDEFINED);
  }

  /** A copy of the heap, without what is only a cache. */
  save(): HeapImage {
    for (const root of [Roots.handles, Roots.megamorphicTable, Roots.accumulator, Roots.thrower]) {
      this.view.store32(root, 0, UNDEFINED);
    }
    return this.heap.save();
  }

  /** Nothing may use it afterwards. */
  dispose(): void {
    this.events.close();
    if (this.poisoned || !this.link.isWorthKeeping) return;
    this.code.emptyTable();
    this.heap.wipe(this.view.load32(State.stackLimit) + STACK_SLACK, this.startupImage);
    this.link.release(this.startupImage);
  }

  pollLimits(): boolean {
    return this.limits.check();
  }

  safepoint(): Value {
    this.profiler?.tick();
    const outcome = this.collectAndCheck();
    if (outcome === OK) this.code.onSafepoint();
    return outcome === OK && this.depth === 1 && this.shouldPause?.() ? PAUSED : outcome;
  }

  makeRoom(): Value {
    if (this.limits.check()) return EXCEPTION;
    if (!this.heap.safepoint()) this.limits.terminate("memory");
    return this.limits.reached ? EXCEPTION : OK;
  }

  tierUp(feedback: Value, frame: number, loop: number): void {
    this.code.onWarm({ feedback, frame, loop });
    this.limits.glance();
  }

  deoptimized(code: Value, guard: number): void {
    this.code.onDeoptimized(code, guard);
  }

  compile(info: Value): Value {
    try {
      this.frontEnd.compileLazily(info);
      return OK;
    } catch (error) {
      return sentinelFor(this, error);
    } finally {
      this.limits.glance();
    }
  }

  callHost(index: number, address: number, count: number): Value {
    const given = (at: number): Value => (at < count ? this.view.loadAt(address + 4 * at) : UNDEFINED);
    try {
      return this.hostFunctions[index](this, given(0), given(1), given(2), given(3));
    } catch (error) {
      return sentinelFor(this, error);
    } finally {
      this.limits.glance();
      this.profiler?.tick();
    }
  }

  private makeRoomAfter(error: unknown): void {
    if (!(error instanceof Refusal) || error.sentinel !== RETRY) throw error;
    checked(this.makeRoom());
  }

  private collectAndCheck(): Value {
    const outcome = this.makeRoom();
    if (outcome === OK) this.limits.refill();
    return outcome;
  }

  private enter(bottom: number, run: () => Value): Value {
    const { view, realm } = this;
    const room = view.load32(State.nativeRoom);
    let result: Value;
    if (this.depth++ === 0) this.profiler?.enter();
    try {
      result = run();
    } catch (error) {
      this.poisoned = true;
      throw error;
    } finally {
      if (--this.depth === 0) this.profiler?.leave();
    }
    if (result !== PAUSED) view.store32(State.frame, 0, bottom);
    view.store32(State.nativeRoom, 0, room);
    this.realm = realm;
    return result;
  }
}
