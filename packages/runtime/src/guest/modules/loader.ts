/** What `import` does. A module's key is its URL. */

import type { SyntheticModule } from "@flatplane/isolate";
import { unwrap } from "../compile.ts";
import { codedError } from "../errors.ts";
import { bind } from "../host.ts";
import { loadBuiltIn, placeholdersFor } from "./built-ins.ts";
import { folderOf, preloaded, requireFile, resolve, takeSource } from "./commonjs.ts";

const host = bind("modules");

export function resolveImport(specifier: string, referrer: string | undefined, type?: string): string {
  if (specifier.startsWith("data:")) return specifier;
  const key = resolve(specifier, referrer?.startsWith("data:") === false ? referrer : "[import]", "import");
  if (key.startsWith("node:")) return key;
  const url = host.urlOf(key);
  const extension = /\.(?![cm]?[jt]s$|json$)[^./]+$/.exec(key)?.[0];
  if (extension && referrer !== key)
    throw codedError(TypeError, "ERR_UNKNOWN_FILE_EXTENSION", `Unknown file extension "${extension}" for ${key}`);
  if (key.endsWith(".json") !== (type === "json")) {
    if (type === "json")
      throw codedError(TypeError, "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", `Module "${url}" is not of type "json"`);
    throw codedError(
      TypeError,
      "ERR_IMPORT_ATTRIBUTE_MISSING",
      `Module "${url}" needs an import attribute: add with { type: "json" }`,
    );
  }
  // A query or a fragment makes another instance of the same file.
  return url + (/^(\.|\/|file:)[^?#]*(.*)$/.exec(specifier)?.[2] ?? "");
}

/** A module with these names, whose default export is the whole value. */
function wrapping(names: string[], evaluate: () => unknown): SyntheticModule {
  return {
    names,
    evaluate() {
      const value = evaluate();
      const own = (name: string) =>
        Object.hasOwn(Object(value), name) ? Reflect.get(value as object, name) : undefined;
      return Object.fromEntries(names.map((name) => [name, name === "default" ? value : own(name)]));
    },
  };
}

function loadData(url: string): string | SyntheticModule {
  const [, type, encoded] = /^data:([^,]*),(.*)$/s.exec(url) ?? [];
  if (!/^(text|application)\/(javascript|json)(;|$)/.test(type))
    throw codedError(RangeError, "ERR_UNKNOWN_MODULE_FORMAT", `Unknown module format: ${type}`);
  const text = decodeURIComponent(encoded);
  const source = type.endsWith(";base64") ? bind("text").decode(Buffer.from(text, "base64")) : text;
  return type.includes("json") ? wrapping(["default"], () => JSON.parse(source)) : source;
}

export function loadImport(key: string): string | SyntheticModule {
  if (key.startsWith("node:")) {
    const builtIn = loadBuiltIn(key);
    const exports = { ...placeholdersFor(key), ...builtIn, default: builtIn };
    return { names: Object.keys(exports), evaluate: () => exports };
  }
  if (key.startsWith("data:")) return loadData(key);
  const path = host.pathOf(key);
  const loaded = takeSource(path);
  if (loaded.format === "module") return loaded.source;
  if ("code" in loaded) unwrap(loaded.code);
  preloaded.set(path, loaded);
  return wrapping(loaded.format === "json" ? ["default"] : host.exportNames(path), () => requireFile(path, undefined));
}

export function initializeMeta(meta: object, url: string): void {
  if (url.startsWith("data:")) {
    Object.assign(meta, { url });
    return;
  }
  const filename = host.pathOf(url);
  Object.assign(meta, {
    dirname: folderOf(filename),
    filename,
    resolve(specifier: string): string {
      if (/^(\.{0,2}\/|file:)/.test(specifier)) return new URL(specifier, url).href;
      const key = resolve(specifier, url, "import");
      return key.startsWith("node:") ? key : host.urlOf(key);
    },
    url,
  });
}
