/** Links the kernel and the library, and makes the startup image. `--release` optimizes; `--checked` keeps asserts. */

import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Linkage } from "@flatplane/interpreter";
import { bundleKernel, compileKernel, type Signature } from "@flatplane/kernel-compiler";
import { wasmInterpreter } from "../src/engine/build.ts";
import { createStartupImage } from "./image.ts";
import { writeKernelEntry } from "./kernel-entry.ts";
import { KernelTables } from "./kernel-tables.ts";
import { bundleLibrary } from "./library/bundle.ts";
import { linkLibrary } from "./library/link.ts";
import { generatedFile } from "./paths.ts";

const { values: flags } = parseArgs({ options: { release: { type: "boolean" }, checked: { type: "boolean" } } });

function wasmTypeOf({ parameters, result }: Signature): string {
  const letter = (type: string): string => (type === "f64" ? "d" : type === "void" || type === "never" ? "" : "i");
  return `${parameters.map(({ type }) => letter(type)).join("")}:${letter(result)}`;
}

const base64 = (bytes: Uint8Array): string => JSON.stringify(Buffer.from(bytes).toString("base64"));

mkdirSync(generatedFile(""), { recursive: true });
const tables = new KernelTables();
const { source, missing } = await bundleLibrary();
writeFileSync(generatedFile("library.js"), source);
const { code, faults, ...slots } = await linkLibrary(source, tables);
if (missing.length > 0) faults.push(`no module exports ${missing.join(", ")}`);
if (faults.length > 0) console.error(`The library breaks its rules:\n${faults.join("\n")}`);
if (faults.length > 0 && flags.release) process.exit(1);

const entry = generatedFile("kernel-entry.ts");
writeFileSync(entry, writeKernelEntry(tables));
const kernel = await compileKernel({
  entry,
  sharedMemory: "either",
  listed: true,
  optimize: flags.release,
  checked: flags.checked,
});
writeFileSync(generatedFile("kernel.wasm"), kernel.bytes);
writeFileSync(generatedFile("javascript-kernel.js"), await bundleKernel({ entry }));

const wasmTypes = Object.fromEntries(kernel.exports.map((signature) => [signature.name, wasmTypeOf(signature)]));
const linkage: Linkage = { ...slots, intrinsics: tables.intrinsics, entries: tables.entries, wasmTypes };
const image = createStartupImage({ linkage, interpreter: wasmInterpreter(new WebAssembly.Module(kernel.bytes)) }, code);
const id = createHash("sha256").update(kernel.bytes).update(image).digest("hex").slice(0, 32);
writeFileSync(
  generatedFile("build.ts"),
  `export const BUILD_ID: string = "${id}";
export const LINKAGE: string = ${JSON.stringify(JSON.stringify(linkage))};
export const KERNEL: string = ${base64(kernel.bytes)};
export const IMAGE: string = ${base64(image)};
`,
);
