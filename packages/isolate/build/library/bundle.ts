import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { Library } from "@flatplane/layout";
import { build, type Plugin } from "esbuild";
import { packageFile } from "../paths.ts";

const LIBRARY = packageFile("builtins", "src/library");

export interface LibraryBundle {
  /** One module. Its top-level names are all distinct, and no inner name shadows one. */
  readonly source: string;
  /** The names in Library that no module exports. */
  readonly missing: readonly string[];
}

/** An entry that runs the library in order, and exports what the kernel and the host reach by slot. */
function writeEntry(): { contents: string; missing: string[] } {
  const missing = new Set(Object.keys(Library));
  const lines = ['import "./index.ts";'];
  const files = readdirSync(LIBRARY, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  for (const file of files.sort()) {
    const text = readFileSync(join(LIBRARY, file), "utf8");
    for (const [, name] of text.matchAll(/^export (?:function|const|let) (\w+)/gm)) {
      if (missing.delete(name)) lines.push(`export { ${name} } from ${JSON.stringify(`./${file}`)};`);
    }
  }
  return { contents: lines.join("\n"), missing: [...missing] };
}

/** Whatever is not library code stays an import, by package name or absolute path, for the linker to fold away. */
const keepImports: Plugin = {
  name: "keep-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, resolveDir }) => {
      if (!path.startsWith(".")) return { path, external: true };
      const file = resolve(resolveDir, path);
      const isLibrary = !relative(LIBRARY, file).startsWith("..") && file !== join(LIBRARY, "macros.ts");
      return { path: file, external: !isLibrary };
    });
  },
};

export async function bundleLibrary(): Promise<LibraryBundle> {
  const { contents, missing } = writeEntry();
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: LIBRARY, loader: "ts" },
    absWorkingDir: dirname(LIBRARY),
    bundle: true,
    write: false,
    format: "esm",
    ignoreAnnotations: true,
    logLevel: "silent",
    plugins: [keepImports],
  });
  return { source: outputFiles[0].text, missing };
}
