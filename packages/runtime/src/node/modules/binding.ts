import { isAbsolute, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { codedError, type Host } from "../../binding.ts";
import { type Compiled, type CompileFailure, compile } from "../../compile.ts";
import { loadOnHost, nodeModule } from "../load.ts";
import type { ModuleLoader } from "./loader.ts";
import { isTypeScript, stripTypes } from "./strip-types.ts";

export type Loaded =
  | { format: "commonjs"; code: Compiled }
  | { format: "module" | "json"; source: string }
  | { format: "invalid"; code: CompileFailure };

const LONGEST_NAME = 4096;
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const MODULE_SYNTAX = /(^|[;}\s])(import\s*[\w{*"'.]|export\s*[\w{*]|await\b)/;

/** A referrer is a path, a file's URL, or a name such as "[eval]", which stands for a file in the current folder. */
function pathOf(referrer: string): string {
  if (referrer.length > 3 * LONGEST_NAME) throw codedError("ENAMETOOLONG", "ENAMETOOLONG: name too long");
  if (referrer.startsWith("file:")) return fileURLToPath(referrer);
  return isAbsolute(referrer) && !referrer.endsWith("/")
    ? referrer
    : resolve(referrer, referrer.endsWith("/") ? "[folder]" : "");
}

export function modulesBinding(host: Host, loader: ModuleLoader) {
  function readJavaScript(path: string) {
    const { source, format } = loader.load(path);
    return { format, source: isTypeScript(path) ? stripTypes(source, path) : source };
  }

  /** Finds them as Node does, by the usual forms of assignment, so that they are known before the module runs. */
  function collectExports(path: string, names: Set<string>, visited: Set<string>): void {
    if (visited.has(path)) return;
    visited.add(path);
    const { source, format } = readJavaScript(path);
    if (typeof source !== "string" || format === "json") return;
    const { exports, reexports } = loadOnHost<typeof import("cjs-module-lexer")>("cjs-module-lexer").parse(source);
    for (const name of exports) names.add(name);
    for (const specifier of reexports)
      tolerate(() => collectExports(loader.resolve(specifier, path, "require"), names, visited));
  }

  return {
    /** Gives a path, or `node:` and a name. */
    resolve(specifier: string, referrer: string, by: "require" | "import"): string {
      if (specifier.startsWith("node:")) return specifier;
      if (specifier === "" || specifier.length > LONGEST_NAME)
        throw codedError(
          "ERR_INVALID_ARG_VALUE",
          `The name of a module must have 1 to ${LONGEST_NAME} characters`,
          TypeError,
        );
      const isBuiltIn = /^\w/.test(specifier) && nodeModule().isBuiltin(specifier);
      return isBuiltIn ? `node:${specifier}` : loader.resolve(specifier, pathOf(referrer), by);
    },
    load(path: string): Loaded {
      const { source, format } = readJavaScript(path);
      if (typeof source !== "string") return { format: "invalid", code: source };
      if (format === "json" || format === "module") return { format, source };
      const code = compile(host.context, source, { filename: path, parameters: PARAMETERS });
      const isModule = format === "either" && "message" in code && MODULE_SYNTAX.test(source);
      return isModule ? { format: "module", source } : { format: "commonjs", code };
    },
    /** For `require.extensions`, whose hooks change a module's source before it is compiled. */
    read: (path: string): string => loader.load(path).source,
    compile: (source: string, filename: string): Compiled =>
      compile(host.context, source, { filename, parameters: PARAMETERS }),
    exportNames(path: string): string[] {
      const names = new Set(["default"]);
      tolerate(() => collectExports(path, names, new Set()));
      return [...names];
    },
    looksLikeModule: (source: string): boolean => MODULE_SYNTAX.test(source),
    urlOf: (path: string): string => pathToFileURL(path).href,
    pathOf,
  };
}

/** What cannot be read here gives no names, and its own error when it is loaded. */
function tolerate(action: () => void): void {
  try {
    action();
  } catch {}
}
