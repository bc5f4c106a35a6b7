import type { Compiled } from "../../compile.ts";
import type { Loaded } from "../../node/modules/binding.ts";
import { unwrap } from "../compile.ts";
import { defineLazy } from "../globals.ts";
import { bind, engine, load } from "../host.ts";

const host = bind("modules");
const builtIns = () => load<typeof import("./built-ins.ts")>("modules/built-ins");

export const cache: Record<string, Module | undefined> = Object.create(null);
/** What has been read to learn its format, and waits to be run. */
export const preloaded = new Map<string, Loaded>();
/** By the referrer's folder and the specifier. */
const resolved = new Map<string, string>();
let main: Module | undefined;

export const mainModule = (): Module | undefined => main;

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/")) || (path[0] === "/" ? "/" : ".");

export function resolve(specifier: string, referrer: string, by: "require" | "import"): string {
  if (typeof specifier !== "string")
    throw load<typeof import("../errors.ts")>("errors").invalidType("id", "string", specifier);
  const question = `${by}\0${folderOf(referrer)}\0${specifier}`;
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

function parseJson(source: string, path: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    throw new SyntaxError(`${path}: ${(error as Error).message}`);
  }
}

/** Where Node would look for a package. */
function packageFoldersFrom(folder: string): string[] {
  const parts = folder.split("/").filter(Boolean);
  const folders = parts.map((_, at) => `/${parts.slice(0, parts.length - at).join("/")}`);
  return [...folders.filter((each) => !each.endsWith("/node_modules")), ""].map((each) => `${each}/node_modules`);
}

type Extension = (module: Module, filename: string) => void;

/** Its members with an underscore are those that tools replace in Node, and are used in the same way. */
export class Module {
  id: string;
  path: string;
  exports: unknown = {};
  filename: string;
  loaded = false;
  children: Module[] = [];
  declare paths: string[];
  declare parent: Module | null | undefined;

  static _cache = cache;
  static _nodeModulePaths = packageFoldersFrom;
  static _extensions: Record<string, Extension> = { __proto__: null as never, ".js": evaluate, ".json": evaluate };

  constructor(filename = "", parent?: Module | null) {
    this.id = this.filename = filename;
    this.path = folderOf(filename);
    defineLazy(this, "paths", () => packageFoldersFrom(this.path), true);
    Object.defineProperty(this, "parent", { value: parent, writable: true });
  }

  static _resolveFilename(
    specifier: string,
    parent?: Module,
    _isMain?: boolean,
    options?: { paths?: string[] },
  ): string {
    const referrers = options?.paths?.map((folder) => `${folder}/`) ?? [];
    const last = referrers.pop() ?? parent?.filename ?? "[require]";
    for (const referrer of referrers) {
      try {
        return resolve(specifier, referrer, "require");
      } catch {
        // The last folder's error is the one to give.
      }
    }
    return resolve(specifier, last, "require");
  }

  static _load(specifier: string, parent: Module): unknown {
    const key = Module._resolveFilename(specifier, parent);
    return key.startsWith("node:") ? builtIns().loadBuiltIn(key) : requireFile(key, parent);
  }

  require(specifier: string): unknown {
    return Module._load(specifier, this);
  }

  _compile(source: string, filename: string): unknown {
    return run(this, host.compile(source, filename), filename);
  }
}

const ownCompile = Module.prototype._compile;

export function createRequire(module: Module): NodeJS.Require {
  const require = (specifier: string): unknown => module.require(specifier);
  require.resolve = Object.assign(
    (specifier: string, options?: { paths?: string[] }): string => {
      const key = Module._resolveFilename(specifier, module, false, options);
      return key.startsWith("node:") ? specifier : key;
    },
    { paths: (specifier: string) => (specifier[0] === "." ? [module.path] : module.paths) },
  );
  return Object.assign(require, { main, extensions: Module._extensions, cache }) as never;
}

function run(module: Module, code: Compiled, filename: string): unknown {
  const { exports } = module;
  return unwrap(code).call(exports, exports, createRequire(module), module, filename, folderOf(filename));
}

/** As in Node, one with a default export is marked, so that code which was compiled from modules finds it. */
function requireModule(path: string): unknown {
  const url = host.urlOf(path);
  const namespace = engine.importModuleNow(url, path) as Record<string, unknown>;
  if ("module.exports" in namespace) return namespace["module.exports"];
  if (!("default" in namespace) || "__esModule" in namespace) return namespace;
  const from = `from ${JSON.stringify(url)};`;
  const marked = `export * ${from} export { default } ${from} export const __esModule = true;`;
  return engine.importModuleNow(`data:text/javascript,${encodeURIComponent(marked)}`, path);
}

function evaluate(module: Module, filename: string): void {
  if (module._compile !== ownCompile && !filename.endsWith(".json")) {
    module._compile(host.read(filename), filename);
    return;
  }
  const loaded = takeSource(filename);
  if ("code" in loaded) run(module, loaded.code, filename);
  else if (loaded.format === "json") module.exports = parseJson(loaded.source, filename);
  else {
    preloaded.set(filename, loaded);
    module.exports = requireModule(filename);
  }
}

/** A parent of null makes it the main module. */
export function requireFile(path: string, parent: Module | null | undefined): unknown {
  const known = cache[path];
  if (known) return known.exports;
  const module = new Module(path, parent);
  if (parent === null) {
    main = module;
    module.id = ".";
  }
  cache[path] = module;
  parent?.children?.push(module);
  // No `catch`: throwing again would lose the place of a throw of something that is not an error.
  try {
    (Module._extensions[path.slice(path.lastIndexOf("."))] ?? Module._extensions[".js"])(module, path);
    module.loaded = true;
  } finally {
    if (!module.loaded) {
      delete cache[path];
      parent?.children?.splice(parent.children.indexOf(module), 1);
    }
  }
  return module.exports;
}

let withoutFile: Module | undefined;

export function moduleWithoutFile(name: string): Module {
  withoutFile ??= new Module(host.pathOf(name));
  return withoutFile;
}
