import { dirname, extname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { codedError } from "../../binding.ts";
import { fs, loadOnHost, nodeModule } from "../load.ts";
import type { PathGrants } from "../paths.ts";
import { isRelative, ProgramScope, packageFolderOf } from "./scope.ts";

/** "either" is CommonJS unless it only compiles as a module. */
export type ModuleFormat = "commonjs" | "module" | "json" | "either";

/** Where a program's modules come from. Built-in modules never reach it. Both functions take what a guest gives. */
export interface ModuleLoader {
  /** Gives the absolute path of what `specifier` means in the file at `referrer`. */
  resolve(specifier: string, referrer: string, by: "require" | "import"): string;
  /** Gives JavaScript or JSON. */
  load(path: string): { source: string; format: ModuleFormat };
}

const LARGEST_SOURCE = 256 * 2 ** 20;
const IMPORT_CONDITIONS = new Set(["node", "import", "module-sync"]);

/** The file that a specifier names outright, or undefined if it names a package. */
function targetOf(specifier: string, referrer: string, by: "require" | "import"): string | undefined {
  const isPath = isRelative(specifier) || isAbsolute(specifier);
  if (by === "require") return isPath ? resolve(dirname(referrer), specifier) : undefined;
  return isPath || specifier.startsWith("file:")
    ? fileURLToPath(new URL(specifier, pathToFileURL(referrer)))
    : undefined;
}

/** Whatever stops a look at it, the resolver reports. */
function isFile(path: string): boolean {
  try {
    return fs.statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}

/** The file that Node would run for this absolute path. */
export function resolveMain(path: string): string {
  return isFile(path) ? fs.realpathSync.native(path) : resolveRequire(path, path);
}

function resolveRequire(specifier: string, referrer: string): string {
  try {
    return nodeModule().createRequire(referrer).resolve(specifier);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    throw codedError("MODULE_NOT_FOUND", `Cannot find module '${specifier}'\nRequire stack:\n- ${referrer}`);
  }
}

function resolveImport(specifier: string, referrer: string): string {
  const { moduleResolve } = loadOnHost<typeof import("import-meta-resolve")>("import-meta-resolve");
  const url = moduleResolve(specifier, pathToFileURL(referrer), IMPORT_CONDITIONS, false);
  if (url.protocol === "file:") return fileURLToPath(url);
  throw codedError("ERR_UNSUPPORTED_ESM_URL_SCHEME", `Only files can be imported. Received '${specifier}'`);
}

/** Node's resolution on the disk, within the program's own modules and what it may read. */
export function fileLoader(
  program: string | undefined,
  grants: PathGrants,
  defaultFormat: ModuleFormat = "either",
): ModuleLoader {
  const scope = new ProgramScope(program, grants);
  const formats = new Map<string, ModuleFormat>();

  function formatIn(folder: string): ModuleFormat {
    if (!formats.has(folder)) {
      const owner = packageFolderOf(folder);
      formats.set(folder, owner === undefined ? "either" : declaredFormat(join(owner, "package.json")));
    }
    const format = formats.get(folder)!;
    return format === "either" ? defaultFormat : format;
  }

  return {
    resolve(specifier, referrer, by) {
      const target = targetOf(specifier, referrer, by);
      if (target === undefined && /(^|[/\\])\.\.([/\\]|$)/.test(specifier))
        throw codedError("ERR_INVALID_MODULE_SPECIFIER", `The module '${specifier}' leaves its package`);
      const real = scope.requireMayLookFor(target ?? referrer, specifier, referrer);
      // The resolvers take some milliseconds to load, and most specifiers name a file that is there.
      const isNamed = target !== undefined && !specifier.endsWith("/") && isFile(target);
      const path = isNamed ? real : (by === "require" ? resolveRequire : resolveImport)(specifier, referrer);
      scope.admit(path, specifier, referrer, target === undefined);
      return path;
    },
    load(path) {
      if (!scope.isAdmitted(path)) throw codedError("ERR_ACCESS_DENIED", `The module ${path} has not been resolved`);
      const extension = extname(path);
      if (extension === ".node")
        throw codedError("ERR_DLOPEN_DISABLED", `Flatplane cannot load the native addon ${path}`);
      const status = fs.statSync(path);
      if (!status.isFile() || status.size > LARGEST_SOURCE)
        throw codedError("ERR_FS_FILE_TOO_LARGE", `The module ${path} is not a regular file of at most 256 MiB`);
      const source = readSource(path);
      if (extension === ".json") return { source, format: "json" };
      const format = /^\.m[jt]s$/.test(extension)
        ? "module"
        : /^\.c[jt]s$/.test(extension)
          ? "commonjs"
          : formatIn(dirname(path));
      return { source, format };
    },
  };
}

function declaredFormat(manifest: string): ModuleFormat {
  try {
    const { type } = JSON.parse(readSource(manifest));
    return type === "module" || type === "commonjs" ? type : "either";
  } catch (error) {
    throw codedError("ERR_INVALID_PACKAGE_CONFIG", `Invalid package config ${manifest}: ${(error as Error).message}`);
  }
}

/** Reads UTF-8, without its byte order mark. */
export function readSource(path: string): string {
  const text = fs.readFileSync(path, "utf8");
  return text.startsWith("\ufeff") ? text.slice(1) : text;
}
