/**
 * Writes the numbers of tables such as `Op.Add` and `Frame.pc` into the bundle, as esbuild does for enums. Until V8 has
 * optimized a function, each such read is a call, and the front end and the compilers mostly run before it has.
 */

import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { build, type Plugin } from "esbuild";
import ts from "typescript";

type Tables = ReadonlyMap<string, unknown>;

const PACKAGES_WITH_TABLES = ["layout", "bytecode", "wasm", "regexp", "baseline", "optimizer"];
const TABLE_DECLARATION = /^export const ([A-Z][a-z]\w*)\b/gm;

/** Runs the modules that declare tables. Gives each table under its package and name, as in "bytecode Op". */
async function evaluateTables(): Promise<Tables> {
  const lines = PACKAGES_WITH_TABLES.flatMap((owner) =>
    readdirSync(`packages/${owner}/src`, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".ts") && !file.startsWith("kernel"))
      .flatMap((file) => {
        const path = resolve(`packages/${owner}/src`, file);
        const names = [...readFileSync(path, "utf8").matchAll(TABLE_DECLARATION)].map((match) => match[1]);
        // Two tables of one name in a package make a duplicate export, which fails the build.
        return names.map((name) => `export { ${name} as "${owner} ${name}" } from ${JSON.stringify(path)};`);
      }),
  );
  const { outputFiles } = await build({
    stdin: { contents: lines.join("\n"), resolveDir: "." },
    bundle: true,
    write: false,
    format: "esm",
    conditions: ["source"],
  });
  return new Map(Object.entries(await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)));
}

/** The tables that a file imports or exports, by their names there. */
function tablesIn(file: ts.SourceFile, owner: string, tables: Tables): Map<string, unknown> {
  const found = new Map<string, unknown>();
  for (const [, name] of file.text.matchAll(TABLE_DECLARATION)) found.set(name, tables.get(`${owner} ${name}`));
  for (const { moduleSpecifier, importClause } of file.statements.filter(ts.isImportDeclaration)) {
    const { text } = moduleSpecifier as ts.StringLiteral;
    const from = text.startsWith(".") ? owner : text.replace("@flatplane/", "");
    const bindings = importClause?.namedBindings;
    for (const { name, propertyName = name } of bindings && ts.isNamedImports(bindings) ? bindings.elements : [])
      found.set(name.text, tables.get(`${from} ${propertyName.text}`));
  }
  return found;
}

function inline(path: string, tables: Tables): string {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  const known = tablesIn(file, relative("packages", path).split(sep)[0], tables);
  const evaluate = (node: ts.Node): unknown => {
    if (ts.isIdentifier(node)) return known.get(node.text);
    return ts.isPropertyAccessExpression(node) ? Object(evaluate(node.expression))[node.name.text] : undefined;
  };
  let output = "";
  let copied = 0;
  const visit = (node: ts.Node, isLocal: boolean): void => {
    const declares = ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node);
    if (declares && isLocal && evaluate(node.name))
      throw new Error(`${path} hides the table ${node.name.getText(file)}`);
    const value = ts.isPropertyAccessExpression(node) ? evaluate(node) : undefined;
    if (typeof value === "number") {
      output += `${file.text.slice(copied, node.getStart(file))}(${value})`;
      copied = node.end;
    } else ts.forEachChild(node, (child) => visit(child, isLocal || ts.isFunctionLike(node) || ts.isBlock(node)));
  };
  visit(file, false);
  return output + file.text.slice(copied);
}

let tables: Promise<Tables> | undefined;

export const inlineTables: Plugin = {
  name: "inline-tables",
  setup(builder) {
    builder.onLoad({ filter: /packages.[\w-]+.src..*\.ts$/ }, async ({ path }) => {
      if (path.includes("node_modules")) return undefined;
      tables ??= evaluateTables();
      return { contents: inline(path, await tables), loader: "ts" };
    });
  },
};
