import type { KernelExports, Linkage } from "@flatplane/interpreter";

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
  return {
    instantiate(memory, host) {
      const shared = Number(!(memory.buffer instanceof ArrayBuffer));
      const { exports } = new WebAssembly.Instance(module, { env: { memory, shared }, host });
      return { exports: exports as Kernel, table: exports.table as WebAssembly.Table };
    },
  };
}

/** What the build step makes, but for the startup image. */
export interface Build {
  readonly interpreter: Interpreter;
  readonly linkage: Linkage;
}
