import { join } from "node:path";
import { node, runScript } from "./engines.ts";
import { concatenate, readPackageFile, readProgram } from "./files.ts";
import type { Benchmark } from "./suite.ts";

/** `inputs` are files of installed packages, which the driver finds in `workload.inputs`. */
export function library(name: string, bundles: string[], inputs: string[] = []): Benchmark {
  const script = `lib-${name}.js`;
  let expected: string | undefined;
  return {
    name,
    scripts() {
      const texts = Object.fromEntries(inputs.map((input) => [input, readPackageFile(input)]));
      const source = concatenate(
        ...bundles.map(readPackageFile),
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
