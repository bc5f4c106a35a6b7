/** Turns each guest file, with the npm code that it imports, into the body of a function of `require`. */

import { relative, resolve, sep } from "node:path";
import { build, type Plugin } from "esbuild";
import { constants as http2Constants } from "unenv/node/http2";
import { GLOBALS } from "../src/protocol.ts";
import { patchedPackages } from "./patches.ts";

/** What npm packages call the modules that the runtime has itself. */
const ALIASES: Record<string, string> = {
  "safe-buffer": "/buffer",
  "abort-controller": "web/abort",
  ieee754: "floats",
};

const idOf = (root: string, file: string): string => relative(root, file).slice(0, -".ts".length).split(sep).join("/");

function keepGuestModulesApart(root: string, ids: readonly string[]): Plugin {
  return {
    name: "guest-modules",
    setup(builder) {
      builder.onResolve({ filter: /./ }, ({ path, importer, resolveDir, kind }) => {
        if (kind === "entry-point") return undefined;
        if (path.startsWith("guest:")) return { path: path.slice("guest:".length), external: true };
        if (path.startsWith(".")) {
          const target = resolve(resolveDir, path);
          return target.startsWith(root) ? { path: idOf(root, target), external: true } : undefined;
        }
        if (path in ALIASES) return { path: ALIASES[path], external: true };
        const name = path.replace(/^node:|\/$/g, "");
        // A built-in that imports its own name means the npm package.
        const isBuiltIn = ids.includes(`node/${name}`) && idOf(root, importer) !== `node/${name}`;
        return isBuiltIn ? { path: `/${name}`, external: true } : undefined;
      });
    },
  };
}

/** esbuild writes a class that names itself as `URL = class _URL`, which programs would see. */
function withClassNames(module: string): string {
  const names = Array.from(module.matchAll(/\b(\w+)=class _\1\b/g), (match) => match[1]);
  return names.reduce((text, name) => text.replace(new RegExp(`(?<![.\\w$])_${name}\\b`, "g"), name), module);
}

const HOMES = new Map(Object.entries(GLOBALS).flatMap(([id, names]) => names.map((name) => [name, id])));
const MARKED_GLOBALS = Object.fromEntries([...HOMES.keys()].map((name) => [name, `OWN_GLOBAL.${name}`]));

/** An embedder may leave a global out, and a program may replace one. The runtime's code gets its own all the same. */
function withOwnGlobals(module: string): string {
  return module.replace(/\bOWN_GLOBAL\.(\w+)/g, (_, name: string) => `(require("${HOMES.get(name)}").${name})`);
}

/** Imports become constants and exports a result, which costs less to start than esbuild's CommonJS and its getters. */
function toFunctionBody(module: string): string {
  const imports = module.replace(
    /\bimport ?([\w$]+)?,?(?:\{([^}]*)\}|\* ?as ([\w$]+))? ?from"([^"]+)";/g,
    (_, first: string | undefined, named: string | undefined, namespace: string | undefined, id: string) => {
      const exports = `require("${id}")`;
      const parts = [
        first && `${first}=${exports}${id.startsWith("/") ? "" : ".default"}`,
        named && `{${named.replaceAll(" as ", ":")}}=${exports}`,
        namespace && `${namespace}=${exports}`,
      ];
      return `const ${parts.filter(Boolean).join(",")};`;
    },
  );
  const body = imports.replace(
    /\bexport\{([^}]*)\};\s*$/,
    (_, list: string) => `return{${list.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}};`,
  );
  return `"use strict";${body}`;
}

/** Modules that the runtime lacks. */
const STAND_INS = `child_process cluster dgram domain http2 inspector inspector/promises repl tls trace_events v8 wasi
  worker_threads`.split(/\s+/);
/** More of them, which unenv does not list, with their functions. */
const UNLISTED_STAND_INS = {
  _http_common: "HTTPParser freeParser",
  _stream_wrap: "",
  _tls_common: "SecureContext createSecureContext",
  _tls_wrap: "Server TLSSocket connect createServer",
  sea: "getAsset getAssetAsBlob getRawAsset isSea",
  test: "after afterEach before beforeEach describe it only run skip suite test todo",
  "test/reporters": "dot junit lcov spec tap",
};
/** Modules of which it has only a part. */
const PARTIAL =
  `async_hooks buffer crypto dns dns/promises events fs fs/promises http https module net os perf_hooks readline
  tty util vm zlib`.split(/\s+/);

/** The names of the functions that Node's modules export, as unenv lists them. */
async function functionsOf(modules: readonly string[], known = {}): Promise<string> {
  const table: Record<string, string> = { ...known };
  for (const name of modules) {
    const exported = Object.entries(await import(`unenv/node/${name}`));
    table[name] = exported
      .flatMap(([key, value]) => (typeof value === "function" && /^(?!_|default$)/.test(key) ? key : []))
      .join(" ");
  }
  return JSON.stringify(JSON.stringify(table));
}

export async function bundleGuestModules(root: string, files: readonly string[]): Promise<Record<string, string>> {
  const ids = files.map((file) => idOf(root, file));
  const { outputFiles } = await build({
    entryPoints: files.filter((_, index) => ids[index] !== "host"),
    outdir: root,
    outbase: root,
    write: false,
    bundle: true,
    format: "esm",
    platform: "browser",
    target: "es2023",
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
    define: {
      ...MARKED_GLOBALS,
      global: "globalThis",
      STAND_IN_FUNCTIONS: await functionsOf(STAND_INS, UNLISTED_STAND_INS),
      HTTP2_CONSTANTS: JSON.stringify(JSON.stringify(http2Constants)),
      NODE_FUNCTIONS: await functionsOf(PARTIAL),
    },
    plugins: [keepGuestModulesApart(root, ids), patchedPackages],
  });
  return Object.fromEntries(
    outputFiles.map(({ path, text }) => [idOf(root, path), toFunctionBody(withOwnGlobals(withClassNames(text)))]),
  );
}
