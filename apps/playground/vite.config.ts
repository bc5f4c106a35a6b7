import { defaultClientConditions, defineConfig } from "vite";

export default defineConfig({
  // Relative, so that the built page works from any folder of any static server.
  base: "./",
  resolve: { conditions: ["source", ...defaultClientConditions] },
  oxc: { jsx: { importSource: "preact" } },
  worker: { format: "es" },
  build: { target: "es2023", chunkSizeWarningLimit: 4000 },
});
