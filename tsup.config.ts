import { rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";

/** One self-contained entry of the root package, with what it loads on demand in `dist/chunks/NAME`. */
function bundle(name: string, entry: string, options: Options): Options {
  rmSync(`dist/chunks/${name}`, { recursive: true, force: true });
  return {
    entry: { [name]: entry },
    format: "esm",
    target: "es2023",
    removeNodeProtocol: false,
    silent: true,
    esbuildOptions(esbuild) {
      esbuild.conditions = ["source"];
      esbuild.chunkNames = `chunks/${name}/[name]-[hash]`;
      esbuild.logLevel = "error";
    },
    ...options,
  };
}

export default defineConfig([
  bundle("index", "src/index.ts", { platform: "browser", external: [/^node:/] }),
  bundle("cli", "apps/cli/src/main.ts", {
    platform: "node",
    // Bundled CommonJS dependencies reach Node's own modules through `require`.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  }),
]);
