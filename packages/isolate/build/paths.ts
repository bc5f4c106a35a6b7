import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGES = fileURLToPath(new URL("../..", import.meta.url));

export function packageFile(name: string, path: string): string {
  return join(PACKAGES, name, path);
}

export function generatedFile(name: string): string {
  return packageFile("isolate", join("generated", name));
}
