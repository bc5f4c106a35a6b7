import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { build } from "esbuild";
import type { SourceModule, Sources, ValueSymbol } from "./modules.ts";

/** The values that the top-level names of a program have once it has run as JavaScript. */
export class BuildTimeValues {
  private readonly values = new Map<ValueSymbol, unknown>();
  private readonly symbols = new Map<unknown, ValueSymbol>();

  static async evaluate(entry: SourceModule, sources: Sources): Promise<BuildTimeValues> {
    const { outputFiles } = await build({
      entryPoints: [entry.path],
      bundle: true,
      write: false,
      format: "cjs",
      platform: "node",
      target: "node20",
      conditions: ["source"],
      ignoreAnnotations: true,
      logLevel: "silent",
      plugins: [
        {
          name: "report-top-level-names",
          setup: ({ onLoad }) =>
            onLoad({ filter: /\.ts$/ }, ({ path }) => {
              const { file, values } = sources.get(path);
              const report = `__report(${JSON.stringify(path)}, { ${[...values.keys()].join(", ")} });`;
              return { contents: `${file.text}\n;${report}`, loader: "ts" };
            }),
        },
      ],
    });
    const result = new BuildTimeValues();
    const run = compileFunction(outputFiles[0].text, ["module", "require", "__report"], { filename: entry.path });
    run({}, createRequire(entry.path), (path: string, values: Record<string, unknown>) => {
      for (const [name, symbol] of sources.get(path).values) result.record(symbol, values[name]);
    });
    return result;
  }

  valueOf(symbol: ValueSymbol): unknown {
    return this.values.get(symbol);
  }

  /** The declaration of a function that was reached through a constant. */
  symbolOf(value: unknown): ValueSymbol | undefined {
    return this.symbols.get(value);
  }

  private record(symbol: ValueSymbol, value: unknown): void {
    this.values.set(symbol, value);
    if (symbol.kind === "function" || symbol.kind === "external") this.symbols.set(value, symbol);
  }
}
