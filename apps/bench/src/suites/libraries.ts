import { join } from "node:path";
import { node, runScript } from "../engines.ts";
import { concatenate, readPackageFile, readProgram } from "../files.ts";
import type { Benchmark } from "../suite.ts";

const LODASH = "lodash/lodash.js";
const MARKED = "marked/lib/marked.umd.js";
const ACORN = "acorn/dist/acorn.js";
const YAML = "js-yaml/dist/js-yaml.js";

/** `inputs` are files of installed packages, which the driver finds in `workload.inputs`. */
function library(name: string, bundle: string, inputs: string[] = []): Benchmark {
  const script = `lib-${name}.js`;
  let expected: string | undefined;
  return {
    name,
    scripts() {
      const texts = Object.fromEntries(inputs.map((input) => [input, readPackageFile(input)]));
      const source = concatenate(
        readPackageFile(bundle),
        readProgram("libraries/workload.js"),
        `workload.inputs = ${JSON.stringify(texts)}`,
        readProgram(`libraries/${name}.js`),
      );
      return { [script]: source };
    },
    async measure(engine, folder) {
      const file = join(folder, script);
      expected ??= (await runScript(node, file)).stdout;
      const { stdout, milliseconds } = await runScript(engine, file);
      if (stdout !== expected) throw new Error(`printed\n${stdout}where Node prints\n${expected}`);
      return milliseconds;
    },
  };
}

export const benchmarks: Benchmark[] = [
  library("lodash", LODASH),
  library("marked", MARKED, [
    "acorn/README.md",
    "acorn/CHANGELOG.md",
    "js-yaml/README.md",
    "marked/README.md",
    "quickjs-emscripten/README.md",
  ]),
  library("acorn", ACORN, [LODASH, MARKED, ACORN, YAML]),
  library("js-yaml", YAML),
  library("typescript", "typescript/lib/typescript.js", [
    "typescript/lib/lib.es5.d.ts",
    "marked/lib/marked.d.ts",
    MARKED,
  ]),
];
