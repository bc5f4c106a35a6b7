/** Bundles the compiler's thread into `generated/thread.ts`, as text, which any bundler and any host can start it from. */
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("../src/background/work.ts", import.meta.url))],
  bundle: true,
  write: false,
  minify: true,
  conditions: ["source"],
  target: "es2023",
  globalName: "work",
  footer: { js: "const { serve } = work;" },
});
const output = new URL("../generated/thread.ts", import.meta.url);
mkdirSync(new URL(".", output), { recursive: true });
writeFileSync(output, `export const THREAD_SOURCE: string = ${JSON.stringify(outputFiles[0].text)};\n`);
