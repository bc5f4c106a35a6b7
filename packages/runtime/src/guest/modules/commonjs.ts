import type { Loaded } from "../../node/modules/binding.ts";
import { unwrap } from "../compile.ts";
import { bind, engine, load } from "../host.ts";

const host = bind("modules");
const builtIns = () => load<typeof import("./built-ins.ts")>("modules/built-ins");

export const cache: Record<string, Module | undefined> = Object.create(null);
/** What has been read to learn its format, and waits to be run. */
export const preloaded = new Map<string, Loaded>();
/** By the referrer's folder and the specifier. */
const resolved = new Map<string, string>();
let main: Module | undefined;

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/")) || (path[0] === "/" ? "/" : ".");

export function resolve(specifier: string, referrer: string, by: "require" | "import"): string {
  if (typeof specifier !== "string")
    throw load<typeof import("../errors.ts")>("errors").invalidType("id", "string", specifier);
  const question = `${by} ${folderOf(referrer)} ${specifier}`;
  const key = resolved.get(question) ?? host.resolve(specifier, referrer, by);
  if (key.startsWith("node:")) builtIns().requireAvailable(key, referrer);
  resolved.set(question, key);
  return key;
}

export function takeSource(path: string): Loaded {
  const loaded = preloaded.get(path) ?? host.load(path);
  preloaded.delete(path);
  return loaded;
}

export function parseJson(source: string, path: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    throw new SyntaxError(`${path}: ${(error as Error).message}`);
  }
}

export class Module {
  id: string;
  path: string;
  exports: unknown = {};
  filename: string;
  loaded = false;
  children: Module[] = [];
  paths: string[] = [];
  declare parent: Module | null | undefined;
  declare require: NodeJS.Require;

  constructor(filename: string, parent?: Module | null) {
    this.id = this.filename = filename;
    this.path = folderOf(filename);
    Object.defineProperties(this, {
      parent: { value: parent, writable: true },
      require: { value: createRequire(this), writable: true },
    });
  }
}

function createRequire(module: Module): unknown {
  function require(specifier: string): unknown {
    const key = resolve(specifier, module.filename, "require");
    return key.startsWith("node:") ? builtIns().loadBuiltIn(key) : requireFile(key, module);
  }
  require.resolve = (specifier: string, options?: { paths?: string[] }): string => {
    const key = resolve(specifier, options?.paths?.[0] ? `${options.paths[0]}/` : module.filename, "require");
    return key.startsWith("node:") ? specifier : key;
  };
  require.cache = cache;
  require.main = main;
  return require;
}

function evaluate(module: Module, loaded: Loaded): void {
  const { filename, exports } = module;
  if ("code" in loaded) unwrap(loaded.code).call(exports, exports, module.require, module, filename, module.path);
  else if (loaded.format === "json") module.exports = parseJson(loaded.source, filename);
  else {
    preloaded.set(filename, loaded);
    const namespace = engine.importModuleNow(host.urlOf(filename), filename) as Record<string, unknown>;
    module.exports = "module.exports" in namespace ? namespace["module.exports"] : namespace;
  }
}

/** A parent of null makes it the main module. */
export function requireFile(path: string, parent: Module | null | undefined): unknown {
  const known = cache[path];
  if (known) return known.exports;
  const module = new Module(path, parent);
  if (parent === null) {
    main = module;
    Object.assign(module.require, { main });
    module.id = ".";
  }
  cache[path] = module;
  parent?.children.push(module);
  // No `catch`: throwing again would lose the place of a throw of something that is not an error.
  try {
    evaluate(module, takeSource(path));
    module.loaded = true;
  } finally {
    if (!module.loaded) {
      delete cache[path];
      parent?.children.splice(parent.children.indexOf(module), 1);
    }
  }
  return module.exports;
}

let withoutFile: Module | undefined;

export function moduleWithoutFile(name: string): Module {
  withoutFile ??= new Module(host.pathOf(name));
  return withoutFile;
}
