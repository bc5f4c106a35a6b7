import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleKernel, compileKernel } from "../src/index.ts";

export async function bothBuilds(entry, host = {}, options = {}) {
  const compiled = await compileKernel({ entry, ...options });
  const memories = [0, 1].map(() => new WebAssembly.Memory({ initial: 1 }));
  const imports = { env: { memory: memories[0] }, host };
  const wasm = new WebAssembly.Instance(new WebAssembly.Module(compiled.bytes), imports).exports;
  const source = await bundleKernel({ entry });
  const js = new Function(source.replace("export default", "return"))()(memories[1], host);
  return { wasm, js, compiled, memories };
}

export async function withSource(source, use) {
  const parent = join(import.meta.dirname, "../generated");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "test-"));
  try {
    writeFileSync(join(folder, "entry.ts"), source);
    return await use(join(folder, "entry.ts"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
