/**
 * Writes the root package's type declarations, and with `--packages` those of every package too. They come from one
 * unchecked pass over the source: `pnpm typecheck` does the checking.
 */

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import ts from "typescript";
import { entryPoints, packageFolders } from "./workspace.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values: flags } = parseArgs({ options: { packages: { type: "boolean" } } });

/** The source file of each `@flatplane/…` specifier. */
const workspace = new Map(
  packageFolders().flatMap((folder) =>
    entryPoints(folder).map(({ specifier, source }) => [specifier, join(folder, source)]),
  ),
);

/** Pairs of a declaration file that a manifest promises, and its source. */
function promisedBy(folder: string): [declaration: string, source: string][] {
  return entryPoints(folder).flatMap(({ source, types }) =>
    types ? [[join(folder, types), join(folder, source)]] : [],
  );
}

const folders = flags.packages ? [root, ...packageFolders()] : [root];
const base = JSON.parse(readFileSync(join(root, "tsconfig.base.json"), "utf8"));
const program = ts.createProgram(
  folders.flatMap((folder) => promisedBy(folder).map(([, source]) => source)),
  {
    ...ts.convertCompilerOptionsFromJson(base.compilerOptions, root).options,
    // Reached through node_modules, they would count as libraries, for which nothing is written.
    paths: Object.fromEntries([...workspace].map(([specifier, source]) => [specifier, [source]])),
    noEmit: false,
    noCheck: true,
    stripInternal: true,
    declaration: true,
    emitDeclarationOnly: true,
  },
);

const declarations = new Map<string, string>();

function declarationOf(source: string): string {
  if (!declarations.has(source))
    program.emit(program.getSourceFile(source), (_, text) => declarations.set(source, text));
  const text = declarations.get(source);
  if (text === undefined) throw new Error(`${source} gave no declarations`);
  return text;
}

function specifierFor(target: string, importer: string): string {
  const path = relative(dirname(importer), target).replaceAll(sep, posix.sep);
  return `${path.startsWith(".") ? "" : "./"}${path.replace(/\.ts$/, ".js")}`;
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** The root has no dependency on the packages, so it gets a copy of what it needs from them. */
function writeDeclarations(folder: string): void {
  const output = join(folder, "dist/types");
  const placeOf = (source: string): string => join(output, relative(folder, source));
  const reached = new Set<string>();
  rmSync(output, { recursive: true, force: true });
  for (const [declaration, source] of promisedBy(folder)) {
    reached.add(source);
    const exports = `export * from "${specifierFor(placeOf(source), declaration)}";`;
    write(declaration, `/// <reference lib="esnext.disposable" />\n${exports}\n`);
  }
  for (const source of reached) {
    let text = declarationOf(source);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      const inlined = folder === root ? workspace.get(fileName) : undefined;
      const target = fileName.startsWith(".") ? resolve(dirname(source), fileName) : inlined;
      if (!target) continue;
      reached.add(target);
      text = text.replaceAll(`"${fileName}"`, `"${specifierFor(target, source)}"`);
    }
    write(placeOf(source).replace(/\.ts$/, ".d.ts"), text);
  }
}

for (const folder of folders) writeDeclarations(folder);
