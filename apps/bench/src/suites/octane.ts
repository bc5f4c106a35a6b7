import { join } from "node:path";
import { runScript } from "../engines.ts";
import { concatenate, readPackageFile, readProgram } from "../files.ts";
import { geometricMean } from "../statistics.ts";
import type { Benchmark } from "../suite.ts";

interface OctaneProgram {
  name: string;
  core?: boolean;
  files?: string[];
  /** How many iterations the program needs before it has checked its own result. */
  checkedAfter?: number;
}

const PROGRAMS: OctaneProgram[] = [
  { name: "richards", core: true },
  { name: "deltablue", core: true },
  { name: "crypto", core: true },
  { name: "raytrace", core: true },
  { name: "splay", core: true },
  { name: "navier-stokes", core: true, checkedAfter: 15 },
  { name: "earley-boyer" },
  { name: "regexp" },
  { name: "pdfjs" },
  { name: "gbemu", files: ["gbemu-part1", "gbemu-part2"] },
  { name: "code-load" },
  { name: "box2d" },
  { name: "typescript", files: ["typescript", "typescript-input", "typescript-compiler"] },
];

function toBenchmark({ name, core, files = [name], checkedAfter = 1 }: OctaneProgram): Benchmark {
  return {
    name,
    core,
    scripts() {
      const sources = ["base", ...files].map((file) => readPackageFile(`benchmark-octane/lib/octane/${file}.js`));
      const withDriver = (call: string) => concatenate(...sources, readProgram("octane/driver.js"), call);
      return {
        [`octane-${name}.js`]: withDriver(`octaneDriver.time(${checkedAfter});\n`),
        [`check-${name}.js`]: withDriver(`octaneDriver.check(${Math.max(checkedAfter, core ? 3 : 1)});\n`),
      };
    },
    async measure(engine, folder) {
      const { stdout } = await runScript(engine, join(folder, `octane-${name}.js`));
      if (!stdout.endsWith("\nok\n")) throw new Error(`did not finish its checks: ${stdout}`);
      return geometricMean([...stdout.matchAll(/^\w+: (\S+) ms/gm)].map((match) => Number(match[1])));
    },
  };
}

export const benchmarks: Benchmark[] = PROGRAMS.map(toBenchmark);
