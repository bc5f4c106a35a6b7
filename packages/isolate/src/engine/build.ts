import type { HeapImage } from "@flatplane/heap";
import type { KernelExports, Linkage } from "@flatplane/interpreter";
import { functionsByName } from "@flatplane/wasm";

export type Kernel = KernelExports;
export type HostImports = Record<string, (...values: never[]) => unknown>;

export interface KernelInstance {
  readonly exports: Kernel;
  /** Absent where compiled code cannot be linked. */
  readonly table?: WebAssembly.Table;
}

/** The seam for a build of the kernel, and so of the interpreter. */
export interface Interpreter {
  instantiate(memory: WebAssembly.Memory, imports: HostImports): KernelInstance;
}

export function wasmInterpreter(module: WebAssembly.Module): Interpreter {
  const functionsOf = functionsByName(module);
  return {
    instantiate(memory, host) {
      const shared = Number(!(memory.buffer instanceof ArrayBuffer));
      const { exports } = new WebAssembly.Instance(module, { env: { memory, shared }, host });
      return { exports: functionsOf(exports) as Kernel, table: exports.table as WebAssembly.Table };
    },
  };
}

/** `flatplane/kernel.wasm` and `flatplane/collector.wasm`, as the host compiled them. */
export interface Precompiled {
  readonly kernel: WebAssembly.Module;
  readonly collector: WebAssembly.Module;
}

const precompiledInterpreters = new WeakMap<WebAssembly.Module, Interpreter>();

/** It has no table, so nothing is ever compiled for it. One module always gives the same, whose memories are pooled. */
export function precompiledInterpreter({ kernel, collector }: Precompiled): Interpreter {
  if (!(kernel instanceof WebAssembly.Module && collector instanceof WebAssembly.Module)) {
    throw new TypeError("precompiled.kernel and precompiled.collector must each be a WebAssembly.Module");
  }
  const known = precompiledInterpreters.get(kernel);
  if (known) return known;
  const { instantiate } = wasmInterpreter(kernel);
  const interpreter: Interpreter = { instantiate: (memory, host) => ({ exports: instantiate(memory, host).exports }) };
  precompiledInterpreters.set(kernel, interpreter);
  return interpreter;
}

/** What the build step makes. */
export interface Build {
  readonly interpreter: Interpreter;
  readonly linkage: Linkage;
  /** Absent while the build is still making it. */
  startupImage?(): HeapImage;
}
