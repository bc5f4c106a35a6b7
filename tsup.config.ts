import { cpSync, rmSync, writeFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import { defineConfig, type Options } from "tsup";
import { commandLineBundle } from "./apps/cli/build/bundle.ts";
import { dependencies } from "./package.json";
import { inlineTables } from "./scripts/inline-tables.ts";
import { NOTICES_FILE, noticesOfBundle } from "./scripts/notices.ts";
import { packageFolders } from "./scripts/workspace.ts";

/** Self-contained entries of the root package, with what they share or load on demand in `dist/chunks/NAME`. */
function bundle(entry: Record<string, string>, options: Options): Options {
  const [name] = Object.keys(entry);
  rmSync(`dist/chunks/${name}`, { recursive: true, force: true });
  return {
    entry,
    format: "esm",
    target: "es2023",
    removeNodeProtocol: false,
    silent: true,
    esbuildOptions(esbuild) {
      esbuild.conditions = ["source"];
      esbuild.chunkNames = `chunks/${name}/[name]-[hash]`;
      esbuild.logLevel = "error";
      // The command line runs as a script, which has `require` and no `import()`.
      if (options.format === "cjs") esbuild.supported = { "dynamic-import": false };
    },
    ...options,
  };
}

/** The runtime must use the very engine that its embedder does. */
const sharedEngine: Plugin = {
  name: "shared-engine",
  setup(builder) {
    builder.onResolve({ filter: /^@flatplane\/isolate$/ }, () => ({ path: "flatplane", external: true }));
  },
};

async function writeNotices(): Promise<void> {
  writeFileSync(`dist/${NOTICES_FILE}`, noticesOfBundle(packageFolders(), Object.keys(dependencies)));
}

// For hosts that compile wasm only ahead of time, and for the launcher, which the build itself runs.
cpSync("packages/isolate/generated/kernel.wasm", "dist/kernel.wasm");
cpSync("packages/heap/generated/collector.wasm", "dist/collector.wasm");

export default defineConfig([
  bundle(
    { index: "src/index.ts" },
    { platform: "browser", external: [/^node:/], esbuildPlugins: [inlineTables], onSuccess: writeNotices },
  ),
  bundle(
    { runtime: "src/runtime.ts", "runtime-node": "src/runtime-node.ts" },
    { platform: "browser", external: [/^node:/], esbuildPlugins: [sharedEngine] },
  ),
  bundle(
    { contracts: "src/contracts.ts", "javascript-kernel": "src/javascript-kernel.ts" },
    { platform: "browser", external: [/^node:/, "flatplane"] },
  ),
  bundle({ cli: "apps/cli/src/launcher.ts" }, { platform: "node" }),
  // The installed command: as CommonJS it spares Node the start of its ES module loader.
  bundle(
    { cli: "apps/cli/src/launcher.ts" },
    { platform: "node", format: "cjs", define: { "import.meta.dirname": "__dirname" } },
  ),
  bundle({ "cli/main": "apps/cli/src/main.ts" }, commandLineBundle(inlineTables)),
]);
