/** Compiles the collector's kernel into `generated/collector.ts`. */
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compileKernel } from "@flatplane/kernel-compiler";

const entry = fileURLToPath(new URL("../src/kernel/collector/index.ts", import.meta.url));
const output = new URL("../generated/collector.ts", import.meta.url);

mkdirSync(new URL(".", output), { recursive: true });
let source = "";
for (const [name, sharedMemory] of [
  ["COLLECTOR_WASM", false],
  ["SHARED_COLLECTOR_WASM", true],
] as const) {
  const { bytes } = await compileKernel({ entry, sharedMemory, optimize: process.argv.includes("--release") });
  source += `export const ${name}: string = "${Buffer.from(bytes).toString("base64")}";\n`;
  if (!sharedMemory) writeFileSync(new URL("collector.wasm", output), bytes);
}
writeFileSync(output, source);
