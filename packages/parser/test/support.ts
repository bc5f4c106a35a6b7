import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as acorn from "acorn";
import { parse, parseFunction } from "../src/index.ts";

const require = createRequire(import.meta.url);

export const readPackage = (specifier) => readFileSync(require.resolve(specifier), "utf8");

export const acornParse = (source, sourceType = "script") => acorn.parse(source, { ecmaVersion: "latest", sourceType });

export function validateRegExp(pattern, flags) {
  acornParse(`(/${pattern}/${flags})`);
}

/** The path of the first difference, or undefined. Much faster than `toEqual` on millions of nodes. */
export function difference(actual, expected) {
  if (actual === expected || expected instanceof RegExp) return undefined;
  if (!actual || !expected || typeof actual !== "object") return `: ${String(actual)} is not ${String(expected)}`;
  for (const key in expected) {
    const path = difference(actual[key], expected[key]);
    if (path) return `.${key}${path}`;
  }
  for (const key in actual) if (!(key in expected) && actual[key] !== undefined) return `.${key} is extra`;
  return undefined;
}

const KINDS = {
  FunctionDeclaration: "declaration",
  FunctionExpression: "expression",
  ArrowFunctionExpression: "arrow",
};

/** Parses lazily, then every preparsed function in turn, as an engine that called them all would. */
export function parseByParts(source, options) {
  const lazyOptions = { ...options, lazy: true };
  const expand = (node, parent) => {
    if (node === null || typeof node !== "object") return node;
    if (node.summary) {
      const isMethod = parent.value === node && (parent.method || (parent.kind ?? "init") !== "init");
      const location = { ...node, kind: isMethod ? "method" : KINDS[node.type], strict: node.summary.strict };
      return expand(parseFunction(source, location, lazyOptions), parent);
    }
    for (const key in node) node[key] = expand(node[key], node);
    return node;
  };
  return expand(parse(source, lazyOptions), null);
}
