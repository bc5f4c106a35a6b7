import { Op } from "@flatplane/bytecode";
import { type CompileJob, type Tier, type TierHost, TierUp, type TierUpPolicy } from "@flatplane/interpreter";
import { Executable, Feedback, Roots, UNDEFINED, type Value } from "@flatplane/layout";
import { compileFor } from "@flatplane/wasm";
import { excerptAt } from "../inspection/excerpt.ts";
import { identifyFunction } from "../inspection/places.ts";
import type { Engine } from "./engine.ts";
import { isCurrent, sitesOf } from "./feedback.ts";
import { HotSampler } from "./hot-sampler.ts";
import { SlotTable } from "./slot-table.ts";

/** While this much wasm is live, an isolate compiles no more. */
const MAX_CODE_BYTES = 32 * 2 ** 20;
const RETRY_WARMTH = 100_000_000;
/** A guest picks how long its names are, and a compiler reads one for each use. */
const MAX_NAME_LENGTH = 200;

/** The code that was made for one function. */
interface Compiled {
  /** Of its Feedback, in the weak table. */
  readonly slot: number;
  readonly indices: number[];
  bytes: number;
}

/** Owns the kernel's table, and is what the tiers see of the engine. */
export class CompiledCode {
  readonly tierUp: TierUp;
  private readonly engine: Engine;
  private readonly table: WebAssembly.Table | undefined;
  private readonly feedbacks: SlotTable;
  private readonly held: SlotTable;
  private readonly sampler: HotSampler | undefined;
  private readonly functions = new Map<Value, Compiled>();
  private readonly freeIndices: number[] = [];
  private current: Compiled | undefined;
  private nextIndex = 1;
  private codeBytes = 0;
  private sweptAt = 0;

  constructor(
    engine: Engine,
    table: WebAssembly.Table | undefined,
    tiers: readonly Tier[],
    policy: TierUpPolicy | undefined,
    mayUseThreads: boolean,
  ) {
    this.held = new SlotTable(engine, Roots.heldByTiers, false);
    if (mayUseThreads && tiers.length > 0)
      this.sampler = new HotSampler(engine.view, (unit) => this.functions.has(unit));
    this.engine = engine;
    this.table = table;
    this.feedbacks = new SlotTable(engine, Roots.warmFunctions, true);
    this.tierUp = new TierUp(this.createHost(mayUseThreads), table ? tiers : [], policy);
  }

  /** For when the table goes to another isolate. */
  emptyTable(): void {
    while (this.nextIndex > 1) this.table!.set(--this.nextIndex, null);
  }

  /** With `only`, a tier of that kind gets the job whatever the policy says. */
  onWarm(job: CompileJob, only?: Tier["kind"]): void {
    const { feedback } = job;
    this.releaseDeadCode();
    if (this.codeBytes >= MAX_CODE_BYTES || !this.engine.heap.hasRoomFor(2 ** 20)) {
      this.engine.view.store32(feedback, Feedback.warmth, RETRY_WARMTH);
      return;
    }
    this.current = this.functions.get(feedback) ?? { slot: this.feedbacks.add(feedback), indices: [], bytes: 0 };
    this.functions.set(feedback, this.current);
    if (only) this.tierUp.compile(only, job);
    else this.tierUp.onWarm(job);
    this.current = undefined;
  }

  onSafepoint(): void {
    if (this.functions.size === 0) return;
    this.tierUp.poll();
    if (this.sampler === undefined) return;
    this.releaseDeadCode();
    const hot = this.sampler.takeHot();
    if (hot !== undefined) this.tierUp.onHot(hot);
  }

  onInvalidated(code: Value, assumption: Value): void {
    this.tierUp.onInvalidated(code, assumption);
  }

  onDeoptimized(code: Value, guard: number): void {
    this.tierUp.onDeoptimized(code, guard);
  }

  instantiate(code: Uint8Array<ArrayBuffer> | WebAssembly.Module, imports?: WebAssembly.Imports): WebAssembly.Exports {
    const { view, kernel } = this.engine;
    const module = code instanceof WebAssembly.Module ? code : compileFor(view.memory, code);
    return new WebAssembly.Instance(module, { env: { memory: view.memory }, kernel, ...imports }).exports;
  }

  /** The index is free again when its owner dies: by default, the function that is being compiled. */
  install(code: WebAssembly.ExportValue, bytes: number, owner?: Value): number {
    const table = this.table!;
    const index = this.freeIndices.pop() ?? this.nextIndex++;
    if (index >= table.length) table.grow(Math.max(table.length, 64));
    table.set(index, code);
    this.codeBytes += bytes;
    const compiled = owner === undefined ? this.current : this.functions.get(owner);
    if (compiled) {
      compiled.indices.push(index);
      compiled.bytes += bytes;
    }
    return index;
  }

  release(indices: readonly number[]): void {
    for (const index of indices) this.table!.set(index, null);
    this.freeIndices.push(...indices);
  }

  /** Pairs of address and word, which make a copy of the heap forget this host's code. */
  forgettingWrites(): number[] {
    this.releaseDeadCode();
    const current = [...this.functions.keys()].filter((feedback) => isCurrent(this.engine.view, feedback));
    const writes = current.flatMap((feedback) => this.writesToForget(feedback));
    return [Roots.warmFunctions, UNDEFINED, Roots.heldByTiers, UNDEFINED, ...writes];
  }

  /** Drops the code of a function that is not running, and that no running code inlines or calls directly. */
  discard(feedback: Value): void {
    this.releaseDeadCode();
    if (!this.functions.has(feedback)) return;
    const writes = this.writesToForget(feedback);
    for (let at = 0; at < writes.length; at += 2) this.engine.view.store32(writes[at], 0, writes[at + 1]);
    this.forget(feedback);
  }

  private writesToForget(feedback: Value): number[] {
    const fields = [Feedback.baseline, Feedback.embedded, Feedback.history, Feedback.warmth];
    const zeroed = [
      this.engine.view.load(feedback, Feedback.executable) + Executable.code,
      ...fields.map((field) => feedback + field),
      ...sitesOf(this.engine, feedback, [Op.JumpLoop]),
    ];
    return [feedback + Feedback.optimized, UNDEFINED, ...zeroed.flatMap((address) => [address, 0])];
  }

  private releaseDeadCode(): void {
    if (this.sweptAt === this.engine.heap.majorCollections) return;
    this.sweptAt = this.engine.heap.majorCollections;
    for (const [feedback, { slot }] of this.functions) if (this.feedbacks.hasDied(slot)) this.forget(feedback);
  }

  private forget(feedback: Value): void {
    const { slot, indices, bytes } = this.functions.get(feedback)!;
    this.functions.delete(feedback);
    this.tierUp.forget(feedback);
    this.sampler?.forget(feedback);
    this.feedbacks.remove(slot);
    this.codeBytes -= bytes;
    this.release(indices);
  }

  private createHost(mayUseThreads: boolean): TierHost {
    const { engine } = this;
    const identify: TierHost["identify"] = (feedback) => identifyFunction(engine, feedback);
    return {
      identify,
      announce(feedback, code) {
        if (engine.events.isListening("tier")) engine.events.emit("tier", { ...identify(feedback), ...code });
      },
      view: engine.view,
      kernel: engine.kernel,
      linkage: engine.linkage,
      flags: engine.flags,
      instantiate: (bytes, imports) => this.instantiate(bytes, imports),
      install: (code, bytes, owner) => this.install(code, bytes, owner),
      mayUseThreads,
      hold: (object) => {
        const slot = this.held.add(object);
        return () => this.held.remove(slot);
      },
      readString: (string) => engine.values.readString(string, MAX_NAME_LENGTH),
      locate(info, offset) {
        const { script, line, column, source, position } = engine.sources.locate(info, offset);
        const { start = 0, end = 0 } = engine.sources.positionOf(info, offset) ?? {};
        return { script, line, column, excerpt: source.slice(start, end) || excerptAt(source, position) };
      },
      print: (text) => engine.print(text),
      isTerminating() {
        engine.limits.glance();
        return engine.limits.reached !== undefined;
      },
      isListening: (event) => engine.events.isListening(event),
      emit: (event, data) => engine.events.emit(event, data),
    };
  }
}
