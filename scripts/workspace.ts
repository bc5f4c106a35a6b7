import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export interface EntryPoint {
  /** What importers write, such as `@flatplane/heap/kernel`. */
  specifier: string;
  /** Relative to the package's folder. */
  source: string;
  /** Absent for an entry that ships as source only. */
  built?: string;
  types?: string;
}

interface Manifest {
  name: string;
  exports: Record<string, string | { source?: string; types: string; default?: string }>;
}

export function entryPoints(folder: string): EntryPoint[] {
  const { name, exports }: Manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return Object.entries(exports).map(([subpath, target]) => {
    const specifier = name + subpath.slice(1);
    if (typeof target === "string") return { specifier, source: target };
    return {
      specifier,
      // The root's entries are in `src`, under the names that they have in `dist`.
      source: target.source ?? target.types.replace("./dist/", "./src/").replace(".d.ts", ".ts"),
      types: target.types,
      built: target.default?.startsWith("./dist/") ? target.default : undefined,
    };
  });
}

export function packageFolders(): string[] {
  const packages = fileURLToPath(new URL("../packages", import.meta.url));
  return readdirSync(packages).map((name) => join(packages, name));
}
