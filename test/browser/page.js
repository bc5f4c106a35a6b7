import { blocking, evaluate, Isolate } from "flatplane";

async function run() {
  const results = { evaluated: evaluate("price * 2", { globals: { price: 21 } }) };
  const isolate = new Isolate({ limits: { memoryMb: 32 }, threads: crossOriginIsolated });
  const tiers = new Set();
  isolate.on("tier", () => tiers.add("compiled"));
  const context = isolate.createContext({
    globals: { read: blocking(async (n) => n + 1), text: "é".repeat(99) + "x".repeat(99) },
    modules: { rules: "export const ok = (n) => n > 0" },
  });
  results.hot = context.evalSync("let sum = 0; for (let n = 0; n < 3e6; n++) sum += [n % 3][0]; sum");
  results.tiers = [...tiers];
  results.text = context.evalSync("[text.slice(99), text + '😀'].map((each) => each.toUpperCase())");
  results.blocking = await context.eval("read(1)");
  results.imported = (await context.import("rules")).ok(1);
  results.aborted = await context.eval("for (;;);", { signal: AbortSignal.timeout(20) }).catch(({ name }) => name);
  results.memory = await context.eval("for (const all = []; ; ) all.push({})").catch(({ limit }) => limit);
  results.recursion = await context.eval("(function f() { f() })()").catch(({ guestName }) => guestName);

  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.postMessage(isolate.snapshot());
  results.restored = await new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  });
  return results;
}

/** Works until the collector's helpers and the compiler's thread have both taken part. */
globalThis.useThreads = async () => {
  const lines = [];
  const isolate = new Isolate({ threads: true, flags: { "trace-opt": true }, print: (line) => lines.push(line) });
  const context = isolate.createContext();
  context.evalSync("var kept = Array.from({ length: 3e5 }, (_, id) => ({ id }))");
  while (isolate.heapStatistics().helperTasks === 0 || !lines.some((line) => line.includes("in the background"))) {
    await context.eval("for (let n = 0; n < 3e6; n++) kept[n % 3e5] = { id: n % 3e5 }");
    await new Promise((resolve) => setTimeout(resolve));
  }
  return context.evalSync("kept.every(({ id }, index) => id === index)");
};

globalThis.runProgram = async (source) => (await import("./runtime.js")).runProgram(source);
globalThis.results = run();
