import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { type Engine, node, runScript } from "./engines.ts";
import { benchPath, concatenate, readProgram } from "./files.ts";
import type { Benchmark } from "./suite.ts";

const SCALES = [1, 10];
const harness = readProgram("breadth/harness.js");

/** The files that the job "module-loading" imports. */
function modules(size: number): Record<string, string> {
  const text = readProgram("breadth/module.mjs");
  const files = SCALES.flatMap((scale) =>
    Array.from({ length: size * scale }, (_, index) => `breadth-modules/${size * scale}-${index}.mjs`),
  );
  return Object.fromEntries([
    ["breadth-modules/shared.mjs", readProgram("breadth/shared.mjs")],
    ...files.map((file) => [file, `${text}\nexport const file = "${file}";\n`]),
  ]);
}

/** One process times a job at both of its sizes. */
function benchmarksOf(job: string, size: number, source: string): Benchmark[] {
  const script = `breadth-${job}.js`;
  const runs = new Map<Engine, Promise<string[]>>();
  async function run(engine: Engine, folder: string, line: number): Promise<RegExpExecArray | null> {
    const lines = runs.get(engine) ?? runScript(engine, join(folder, script)).then(({ stdout }) => stdout.split("\n"));
    runs.set(engine, lines);
    return /^(\S+) (.*)/.exec((await lines)[line] ?? "");
  }
  return SCALES.map((scale, line) => {
    let expected: string | undefined;
    return {
      name: scale === 1 ? job : `${job} ×${scale}`,
      family: job,
      scripts: () => ({
        [script]: concatenate(harness, source, `breadth.time("${job}");\n`),
        ...(job === "module-loading" && modules(size)),
      }),
      async measure(engine, folder) {
        const [, milliseconds, result] = (await run(engine, folder, line)) ?? [];
        if (result === undefined) return undefined;
        // Where Node lacks a built-in, the other engines must agree with one another.
        expected ??= (await run(node, folder, line))?.[2] ?? result;
        if (result !== expected) throw new Error(`gave ${result} instead of ${expected}`);
        return Number(milliseconds);
      },
    };
  });
}

/** The jobs of every file in a folder of `programs/breadth`. */
export function jobsIn(folder: string): Benchmark[] {
  return readdirSync(benchPath(`programs/breadth/${folder}`)).flatMap((file) => {
    const source = readProgram(`breadth/${folder}/${file}`);
    const jobs: Map<string, { size: number }> = runInNewContext(concatenate(harness, source, "breadth.jobs"));
    return [...jobs].flatMap(([job, { size }]) => benchmarksOf(job, size, source));
  });
}
