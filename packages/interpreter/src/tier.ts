import type { MemoryView, Value } from "@flatplane/layout";

/** A kernel function's annotations, as written. */
export interface KernelSignature {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly result: string;
}

/** What the linker decided. Every function that is named here is an export of the kernel. */
export interface Linkage {
  /** By CallIntrinsic's index. Parameters that the call leaves to their defaults are left out. */
  readonly intrinsics: readonly KernelSignature[];
  /** By Executable.entry. Zero has none. */
  readonly entries: readonly (KernelSignature | null)[];
  /** By CallHost's index. */
  readonly hostFunctions: readonly string[];
  /** The name of each slot of a realm. */
  readonly librarySlots: readonly string[];
  /** The slots that change after a realm is set up. */
  readonly mutableSlots: readonly number[];
  /** Each export's wasm type, as in "iid:i", with `d` for f64. */
  readonly wasmTypes: Readonly<Record<string, string>>;
}

/** The kernel's exports. Booleans cross as 0 and 1. */
export type KernelExports = Readonly<Record<string, (...values: number[]) => Value>>;

/** A function has been compiled. The place is its start. */
export interface TierEvent {
  readonly function: string;
  readonly script: string;
  readonly line: number;
  readonly column: number;
  /** The Tier's name: the stock ones are "baseline" and "optimizer". */
  readonly tier: string;
  readonly bytes: number;
  /** Whether the code is only for taking over a running loop. */
  readonly osr: boolean;
}

/** A guard of optimized code has failed for the first time, or something that the code relied on has changed. */
export interface DeoptEvent {
  /** The function that the place is in. */
  readonly function: string;
  /** The function whose code failed: the same, or one that inlined it. */
  readonly optimized: ReturnType<TierHost["identify"]>;
  readonly script: string;
  readonly line: number;
  readonly column: number;
  readonly reason: string;
  /** As in "line 12: `p.x` was a small integer, now a string". */
  readonly message: string;
}

/** What an isolate offers its compilers. Nothing moves while they run. */
export interface TierHost {
  readonly view: MemoryView;
  readonly kernel: KernelExports;
  readonly linkage: Linkage;
  /** Engine flags by their command-line names, such as "trace-opt". A print flag's value may filter by name. */
  readonly flags: Readonly<Record<string, string | boolean | undefined>>;
  /** Links a module to `env.memory`, to the kernel's exports as `kernel`, and to any other modules in `imports`. */
  instantiate(module: Uint8Array<ArrayBuffer> | WebAssembly.Module, imports?: WebAssembly.Imports): WebAssembly.Exports;
  /** Puts an exported `(frame, room) => Value` in the kernel's table, and gives its index. It stays while the Feedback `owner` lives, which is by default the job's. */
  install(code: WebAssembly.ExportValue, bytes: number, owner?: Value): number;
  /** Whether a compiler may finish its work on another thread, and so at a time that varies. The memory is then shared. */
  readonly mayUseThreads: boolean;
  /** Keeps an object that never moves alive, until the function that this gives is called. */
  hold(object: Value): () => void;
  /** For names, in traces and profiles. A long string is cut short. */
  readString(string: Value): string;
  /** Where a bytecode offset in a FunctionInfo came from, with the text of the expression there. */
  locate(info: Value, offset: number): { script: string; line: number; column: number; excerpt: string };
  print(text: string): void;
  /** The name of a Feedback's function, and where it starts. */
  identify(feedback: Value): Pick<TierEvent, "function" | "script" | "line" | "column">;
  /** Emits the `tier` event, if anyone listens. */
  announce(feedback: Value, code: Pick<TierEvent, "tier" | "bytes" | "osr">): void;
  /** Whether the guest has reached a limit, so that a long compilation had better stop. */
  isTerminating(): boolean;
  isListening(event: string): boolean;
  emit(event: string, data: object): void;
}

export interface CompileJob {
  readonly feedback: Value;
  /** The frame that asked. At a function's entry, only what its caller wrote is there. */
  readonly frame: number;
  /** To take over a running loop: the address of its JumpLoop. Otherwise zero. */
  readonly loop: number;
  /** For a baseline tier: the Feedbacks of functions that are half as warm. One module for all costs less than one each. */
  readonly companions?: readonly Value[];
}

/** In place of a guard: an exception came to a handler that the code leaves to the interpreter. */
export const THREW = -1;
/** In place of a guard: the code has reached OptimizedCode.hotAt, and has not been left. */
export const HOT = -3;

export interface Compiler {
  /**
   * Compiles and installs: sets Executable.code, and Feedback.baseline or Feedback.optimized; or, for a loop, its
   * site, to a table index or an OptimizedCode. Returns false if it will not compile this.
   */
  compile(job: CompileJob): boolean;
  /** For one that works in the background: whether it has taken a job for this Feedback, and not yet installed it. */
  isCompiling?(feedback: Value): boolean;
  /** Installs what is finished, and says whether anything is not. After a job, it is called at each safepoint until then. */
  poll?(): boolean;
  /** An activation of an OptimizedCode, perhaps another tier's, has left it at a guard, or with THREW for a handler. */
  deoptimized?(code: Value, guard: number): void;
  /** An Assumption that an OptimizedCode relied on has broken. Called only while deoptimizations are traced; it may only read. */
  invalidated?(code: Value, assumption: Value): void;
}

/** The seam for compilers. A baseline tier keeps interpreter frames and gathers feedback; an optimizing one uses it. */
export interface Tier {
  readonly name: string;
  readonly kind: "baseline" | "optimizing";
  /** Called once for each isolate, when its first function grows warm. */
  attach(host: TierHost): Compiler;
}
