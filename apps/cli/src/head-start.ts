import { functionsByName } from "@flatplane/wasm";

/** Two pages of the heap. */
const SCRATCH_WASM_PAGES = 16;

/**
 * V8 takes about as long to optimize the interpreter as the command takes to load, and does it on another thread, so
 * it is asked to first. While the module that this gives is alive, compiling the same bytes gives the same code.
 */
export function startOptimizingKernel(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const module = new WebAssembly.Module(bytes);
  const memory = new WebAssembly.Memory({ initial: SCRATCH_WASM_PAGES, maximum: SCRATCH_WASM_PAGES });
  const host = new Proxy({}, { get: () => () => {} });
  const { exports } = new WebAssembly.Instance(module, { env: { memory, shared: 0 }, host });
  (functionsByName(module)(exports).primeDispatch as () => void)();
  return module;
}
