import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** The TypeScript file that an import names: a relative path, or a package's export under the `source` condition. */
export function resolveImport(specifier: string, importer: string): string | undefined {
  if (specifier.startsWith(".") || specifier.startsWith("/")) {
    const path = resolve(dirname(importer), specifier);
    const found = [path, `${path}.ts`, join(path, "index.ts")].find(isTypeScriptFile);
    return found && realpathSync(found);
  }
  const parts = specifier.split("/");
  const packageName = parts.splice(0, specifier.startsWith("@") ? 2 : 1).join("/");
  for (let folder = dirname(importer); folder !== dirname(folder); folder = dirname(folder)) {
    const root = join(folder, "node_modules", packageName);
    if (!existsSync(root)) continue;
    const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const source: string | undefined = manifest.exports?.[[".", ...parts].join("/")]?.source;
    return source && realpathSync(join(root, source));
  }
  return undefined;
}

function isTypeScriptFile(path: string): boolean {
  return path.endsWith(".ts") && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}
