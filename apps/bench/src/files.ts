import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function benchPath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function readProgram(path: string): string {
  return readFileSync(benchPath(`programs/${path}`), "utf8");
}

/** A file of an installed package, whether or not the package exports it. */
export function readPackageFile(path: string): string {
  return readFileSync(benchPath(`node_modules/${path}`), "utf8");
}

export function concatenate(...sources: string[]): string {
  return sources.join("\n;\n");
}
