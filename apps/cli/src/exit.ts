import { loadBuiltIn } from "@flatplane/event-loop/node";

/**
 * `process.exit` waits until V8's background threads have optimized all the wasm in their queue, which can take longer
 * than the program did. WASI's exit does not. It also skips what Node's own tools write at the end, and the orderly
 * stop of worker threads, so it is only for a plain run.
 */
export function exitProcess(status: number, hasThreads: boolean): never {
  const { NODE_OPTIONS, NODE_V8_COVERAGE } = process.env;
  const isWatched =
    process.execArgv.length > 0 || NODE_OPTIONS || NODE_V8_COVERAGE || process.listenerCount("exit") > 0;
  if (!hasThreads && !isWatched) {
    const wasi = new (loadBuiltIn("node:wasi").WASI)({ version: "preview1", returnOnExit: false });
    wasi.initialize({ exports: { memory: new WebAssembly.Memory({ initial: 0 }) } });
    wasi.wasiImport.proc_exit(status & 0xff);
  }
  process.exit(status);
}
