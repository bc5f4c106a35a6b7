/** Runs each program in a new isolate, and reports what the engine does, through its public API alone. */

import { parse, tokenize } from "@flatplane/parser";
import { type Context, GuestError, Isolate, type Reference } from "flatplane";
import { Runtime } from "flatplane/runtime";
import { observedTiers, tierUpPolicy, watchCode } from "./compilers.ts";
import { type Facts, LOG_LIMITS, type Logs, type Request, SCRIPT_NAME } from "./recording.ts";
import { listNodes } from "./syntax.ts";

const MEMORY_MB = 256;
const MAX_PRINTED_LENGTH = 10_000;
/** Loads the parts of the runtime that most programs use, so that their shapes and compilations are not recorded. */
const WARM_UP = "console.log({ a: [1] }, process.pid); new Promise((done) => setTimeout(setImmediate, 0, done))";

const tell = (facts: Partial<Facts>): void => postMessage({ facts });

class Run {
  private readonly counts = new Map<keyof Logs, number>();
  private readonly isolate: Isolate;
  private readonly context: Context;
  private readonly runtime: Runtime;
  private startTime: number | undefined;

  constructor(private readonly request: Request) {
    this.isolate = new Isolate({
      limits: { memoryMb: MEMORY_MB, cpuMs: Number.POSITIVE_INFINITY },
      flags: { "max-tier": request.maxTier },
      tiers: observedTiers((compilation) => this.log("compilations", compilation)),
      tierUpPolicy,
      // With a parser that makes whole trees, every function has bytecode to show, called or not.
      parser: { parse },
    });
    this.context = this.isolate.createContext();
    // A character may be written a byte at a time.
    const decoder = new TextDecoder();
    this.runtime = new Runtime(this.context, {
      output: {
        write: (fd, data) =>
          this.print(typeof data === "string" ? data : decoder.decode(data, { stream: true }), fd === 2),
      },
      trace: (event) => this.log("steps", event),
    });
  }

  async perform(): Promise<void> {
    const { isolate, context, runtime } = this;
    const { source } = this.request;
    let main: Reference | undefined;
    let outcome: Partial<Facts>;
    tell({ tokens: tokenize(source), tree: listNodes(source) });
    try {
      await context.eval(WARM_UP);
      // The loop finishes its iteration.
      await new Promise((done) => setTimeout(done));
      main = context.compileFunction(source, { filename: SCRIPT_NAME });
      tell({ script: isolate.inspect(main), firstHeap: isolate.heapStatistics() });
      // The runtime calls it, so that ticks, jobs and uncaught errors follow Node's rules.
      context.setGlobals({ __main: main });
      this.listen();
      const start = "((main) => { delete globalThis.__main; main.call(globalThis); })(__main)";
      const status = await runtime.run({ kind: "script", source: start, name: "flatplane:playground" });
      if (status !== 0) this.print(`The exit status is ${status}.\n`, true);
      outcome = { status: status === 0 ? "finished" : "failed" };
    } catch (error) {
      this.startTime ??= performance.now();
      this.print(describeError(error), true);
      const location = error instanceof GuestError ? error.location : undefined;
      outcome = { status: "failed", errorLine: location?.script === SCRIPT_NAME ? location.line : undefined };
    }
    const elapsedMs = this.now();
    try {
      tell({ script: main && isolate.inspect(main), heap: isolate.heapStatistics() });
    } finally {
      isolate.dispose();
      tell({ ...outcome, elapsedMs });
    }
  }

  private listen(): void {
    const { isolate } = this;
    isolate.on("shape", (event) => this.log("shapes", event));
    isolate.on("ic", (event) => this.log("caches", event));
    isolate.on("gc", (event) => this.log("collections", { ...event, time: this.now() }));
    watchCode(isolate, (change) => this.log("changes", { ...change, time: this.now() }));
    this.startTime = performance.now();
  }

  private now(): number {
    return performance.now() - this.startTime!;
  }

  private print(whole: string, isError: boolean): void {
    const text = whole.length > MAX_PRINTED_LENGTH ? `${whole.slice(0, MAX_PRINTED_LENGTH)}…\n` : whole;
    this.log("output", { text, isError });
    this.log("steps", { type: "output", text, isError });
  }

  private log<Name extends keyof Logs>(log: Name, item: Logs[Name][number]): void {
    const count = this.counts.get(log) ?? 0;
    if (this.startTime === undefined || count === LOG_LIMITS[log]) return;
    this.counts.set(log, count + 1);
    postMessage({ log, item });
  }
}

function describeError(error: unknown): string {
  if (!(error instanceof GuestError)) return `${error}\n`;
  const lines = error.stack!.split("\n").filter((line) => !/^\s+at .*(flatplane:|Function\.call)/.test(line));
  return `Uncaught ${lines.join("\n").replace(/^Uncaught /, "")}\n`;
}

addEventListener("message", ({ data }: MessageEvent<Request>) => new Run(data).perform().catch(reportError));
