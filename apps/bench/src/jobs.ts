import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { type Engine, node, runScript } from "./engines.ts";
import { benchPath, concatenate, readProgram } from "./files.ts";
import type { Benchmark } from "./suite.ts";

const SCALES = [1, 10];
const harness = readProgram("breadth/harness.js");

/** The files that the job "module-loading" imports. */
function modules(count: number): Record<string, string> {
  const text = readProgram("breadth/module.mjs");
  const files = Array.from({ length: count }, (_, index) => `breadth-modules/${count}-${index}.mjs`);
  return Object.fromEntries([
    ["breadth-modules/shared.mjs", readProgram("breadth/shared.mjs")],
    ...files.map((file) => [file, `${text}\nexport const file = "${file}";\n`]),
  ]);
}

function benchmarkOf(job: string, size: number, scale: number, source: string): Benchmark {
  const script = scale === 1 ? `breadth-${job}.js` : `breadth-${job}-x${scale}.js`;
  let expected: string | undefined;
  async function run(engine: Engine, folder: string): Promise<RegExpExecArray | null> {
    return /^(\S+) (.*)/.exec((await runScript(engine, join(folder, script))).stdout);
  }
  return {
    name: scale === 1 ? job : `${job} ×${scale}`,
    family: job,
    scripts: () => ({
      [script]: concatenate(harness, source, `breadth.time("${job}", ${scale});\n`),
      ...(job === "module-loading" && modules(size * scale)),
    }),
    async measure(engine, folder) {
      const [, milliseconds, result] = (await run(engine, folder)) ?? [];
      if (result === undefined) return undefined;
      // Where Node lacks a built-in, the other engines must agree with one another.
      expected ??= (await run(node, folder))?.[2] ?? result;
      if (result !== expected) throw new Error(`gave ${result} instead of ${expected}`);
      return Number(milliseconds);
    },
  };
}

/** The jobs of every file in a folder of `programs/breadth`. */
export function jobsIn(folder: string): Benchmark[] {
  return readdirSync(benchPath(`programs/breadth/${folder}`)).flatMap((file) => {
    const source = readProgram(`breadth/${folder}/${file}`);
    const jobs: Map<string, { size: number }> = runInNewContext(concatenate(harness, source, "breadth.jobs"));
    return [...jobs].flatMap(([job, { size }]) => SCALES.map((scale) => benchmarkOf(job, size, scale, source)));
  });
}
