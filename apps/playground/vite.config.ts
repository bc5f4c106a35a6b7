import { defaultClientConditions, defineConfig, type Plugin } from "vite";
import { NOTICES_FILE, noticesOfBundle } from "../../scripts/notices.ts";
import { packageFolders } from "../../scripts/workspace.ts";

/** Vite lists the licences of what the page imports, but sees neither its worker nor the engine's generated files. */
const engineNotices: Plugin = {
  name: "engine-notices",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: NOTICES_FILE, source: noticesOfBundle(packageFolders(), []) });
  },
};

export default defineConfig({
  // Relative, so that the built page works from any folder of any static server.
  base: "./",
  resolve: { conditions: ["source", ...defaultClientConditions] },
  oxc: { jsx: { importSource: "preact" } },
  plugins: [engineNotices],
  worker: { format: "es" },
  build: { target: "es2023", chunkSizeWarningLimit: 4000, license: { fileName: "licenses.md" } },
});
