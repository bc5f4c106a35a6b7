import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { runScript } from "../engines.ts";
import { concatenate, readProgram } from "../files.ts";
import type { Benchmark } from "../suite.ts";

const SIZES = [20, 50_000];
const PERIOD_MS = 150;

const source = readProgram("builtins/collections.js");
const jobs: Record<string, (size: number) => () => number> = runInNewContext(`${source}; jobs`);

function toBenchmark(job: string, size: number): Benchmark {
  const script = `collections-${job}-${size}.js`;
  return {
    name: `${job}-${size}`,
    scripts: () => ({
      [script]: concatenate(source, readProgram("builtins/driver.js"), `timeJob("${job}", ${size}, ${PERIOD_MS});\n`),
    }),
    async measure(engine, folder) {
      // Node 20 has no iterator helpers, and so neither a time nor a checksum for them.
      const hostLacksIt = job === "iterator-helpers" && !("Iterator" in globalThis);
      if (hostLacksIt && engine.name.startsWith("node")) return undefined;
      const [, , checksum, milliseconds] = (await runScript(engine, join(folder, script))).stdout.split(" ");
      if (!hostLacksIt && Number(checksum) !== jobs[job]!(size)()) throw new Error(`gave the checksum ${checksum}`);
      return Number(milliseconds);
    },
  };
}

export const benchmarks: Benchmark[] = Object.keys(jobs).flatMap((job) => SIZES.map((size) => toBenchmark(job, size)));
