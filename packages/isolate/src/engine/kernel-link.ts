import { leaves } from "@flatplane/builtins";
import type { Heap, HeapImage } from "@flatplane/heap";
import { MemoryView, type Value } from "@flatplane/layout";
import { numberLeaves } from "@flatplane/objects";
import type { ObjectTracer } from "../inspection/object-tracer.ts";
import type { HostImports, Interpreter, Kernel } from "./build.ts";

/** What the kernel asks of the engine that it runs for. See the interpreter's `kernel/host.ts`. */
export interface KernelClient {
  readonly heap: Heap;
  readonly regExpCode: { compile(program: number, wide: boolean): number };
  readonly tracer: ObjectTracer;
  pollLimits(): boolean;
  safepoint(): Value;
  makeRoom(): Value;
  tierUp(feedback: Value, frame: number, loop: number): void;
  deoptimized(code: Value, guard: number): void;
  compile(info: Value): Value;
  callHost(index: number, address: number, count: number): Value;
}

const MAX_WASM_PAGES = 32768;
const MAX_POOLED = 8;
const MAX_POOLED_BYTES = 16 * 2 ** 20;

const pools = new WeakMap<Interpreter, KernelLink[]>();

/** A memory and an instance of the kernel. Making one costs far more than a small job, so small ones are used again. */
export class KernelLink {
  readonly view: MemoryView;
  readonly kernel: Kernel;
  readonly table: WebAssembly.Table | undefined;
  /** The image that the last isolate wrote over its own data. */
  leftImage: HeapImage | undefined;
  private readonly interpreter: Interpreter;
  private client: KernelClient | undefined;

  static acquire(interpreter: Interpreter, wasmPages: number, client: KernelClient, shared: boolean): KernelLink {
    const link = (shared ? undefined : pools.get(interpreter)?.pop()) ?? new KernelLink(interpreter, wasmPages, shared);
    link.client = client;
    return link;
  }

  private constructor(interpreter: Interpreter, wasmPages: number, shared: boolean) {
    this.interpreter = interpreter;
    this.view = new MemoryView(new WebAssembly.Memory({ initial: wasmPages, maximum: MAX_WASM_PAGES, shared }));
    const { exports, table } = interpreter.instantiate(this.view.memory, this.imports());
    this.kernel = exports;
    this.table = table;
  }

  get isWorthKeeping(): boolean {
    // A helper thread may still be looking at a shared memory.
    if (!(this.view.memory.buffer instanceof ArrayBuffer)) return false;
    return (pools.get(this.interpreter)?.length ?? 0) < MAX_POOLED && this.view.bytes.length <= MAX_POOLED_BYTES;
  }

  /** Hands it to a later isolate. The memory must hold nothing but zeroes, and perhaps an image. */
  release(leftImage: HeapImage | undefined): void {
    this.leftImage = leftImage;
    this.client = undefined;
    if (!pools.get(this.interpreter)?.push(this)) pools.set(this.interpreter, [this]);
  }

  private imports(): HostImports {
    return {
      ...leaves,
      ...numberLeaves(this.view),
      memoryGrew: () => this.view.refresh(),
      areHelpersLost: (round: number) => this.client!.heap.imports.areHelpersLost(round),
      hostTraceInvalidation: (code: Value, assumption: Value) => this.client!.tracer.onInvalidation(code, assumption),
      hostTraceShape: (event: number, shape: Value, name: Value) => this.client!.tracer.onShape(event, shape, name),
      hostTraceCache: (feedback: Value, slot: number, before: Value, shape: Value, name: Value) =>
        this.client!.tracer.onCache(feedback, slot, before, shape, name),
      compileRegExpCode: (program: number, wide: boolean) => this.client!.regExpCode.compile(program, Boolean(wide)),
      pollLimits: () => this.client!.pollLimits(),
      hostSafepoint: () => this.client!.safepoint(),
      hostMakeRoom: () => this.client!.makeRoom(),
      hostTierUp: (feedback: Value, frame: number, loop: number) => this.client!.tierUp(feedback, frame, loop),
      hostDeoptimized: (code: Value, guard: number) => this.client!.deoptimized(code, guard),
      hostCompile: (info: Value) => this.client!.compile(info),
      hostCall: (index: number, address: number, count: number) => this.client!.callHost(index, address, count),
    } as HostImports;
  }
}
