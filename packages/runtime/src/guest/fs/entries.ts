/** The functions of `node:fs` that work on names and folders. */

import type { CodedError } from "../errors.ts";
import { load } from "../host.ts";
import { masked } from "../process/umask.ts";
import {
  encodeName,
  type Options,
  type OptionsGiven,
  requireBooleans,
  type Time,
  toMode,
  toOptions,
  toPath,
  toSeconds,
} from "./arguments.ts";
import { Dir } from "./directory.ts";
import { Dirent, Stats } from "./stats.ts";
import { call, type Steps, settled } from "./steps.ts";

const join = (folder: string, name: string): string => (folder.endsWith("/") ? folder + name : `${folder}/${name}`);
const codeOf = (error: unknown) => (error as CodedError).code;

function* status(name: "stat" | "lstat", path: unknown, options?: Options): Steps<Stats | undefined> {
  try {
    return new Stats(yield* call(name, toPath(path)), options?.bigint);
  } catch (error) {
    if (options?.throwIfNoEntry === false && (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR"))
      return undefined;
    throw error;
  }
}

function* nameFrom(name: "mkdtemp" | "readlink" | "realpath", path: string, given: OptionsGiven): Steps<string> {
  const { encoding } = toOptions(given);
  return encodeName(yield* call(name, path), encoding);
}

export const stat = (path: unknown, options?: Options) => status("stat", path, options);
export const lstat = (path: unknown, options?: Options) => status("lstat", path, options);
export const access = (path: unknown, mode = 0) => call("access", toPath(path), mode);
export const chmod = (path: unknown, mode: number | string) => call("chmod", toPath(path), toMode(mode));
export const utimes = (path: unknown, accessed: Time, modified: Time) =>
  call("utimes", toPath(path), toSeconds(accessed), toSeconds(modified));
export const mkdtemp = (prefix: unknown, options?: OptionsGiven) =>
  nameFrom("mkdtemp", toPath(prefix, "prefix"), options);
export const unlink = (path: unknown) => call("unlink", toPath(path));
export const rename = (from: unknown, to: unknown) => call("rename", toPath(from, "oldPath"), toPath(to, "newPath"));
export const copyFile = (from: unknown, to: unknown, mode = 0) =>
  call("copyFile", toPath(from, "src"), toPath(to, "dest"), mode);
export const link = (existing: unknown, path: unknown) =>
  call("link", toPath(existing, "existingPath"), toPath(path, "newPath"));
export const symlink = (target: unknown, path: unknown) => call("symlink", toPath(target, "target"), toPath(path));
export const readlink = (path: unknown, options?: OptionsGiven) => nameFrom("readlink", toPath(path), options);
export const realpath = (path: unknown, options?: OptionsGiven) => nameFrom("realpath", toPath(path), options);

export function* readdir(path: unknown, given?: OptionsGiven): Steps<(string | Dirent)[]> {
  const { recursive, withFileTypes, encoding } = toOptions(given);
  const found: (string | Dirent)[] = [];
  const folders = [{ folder: toPath(path), prefix: "" }];
  for (const { folder, prefix } of folders) {
    for (const { name, kind } of yield* call("scandir", folder)) {
      found.push(
        withFileTypes ? new Dirent(encodeName(name, encoding), kind, folder) : encodeName(prefix + name, encoding),
      );
      if (recursive && kind === "directory") folders.push({ folder: join(folder, name), prefix: `${prefix}${name}/` });
    }
  }
  return found;
}

export function* opendir(path: unknown, options?: Options): Steps<Dir> {
  return new Dir(toPath(path), (yield* readdir(path, { ...options, withFileTypes: true })) as Dirent[]);
}

/** Gives the first folder that it made. */
function* makeWithParents(path: string, mode: number, hasParent = false): Steps<string | undefined> {
  try {
    yield* call("mkdir", path, masked(mode));
    return path;
  } catch (error) {
    if (codeOf(error) === "EEXIST" && (yield* stat(path))!.isDirectory()) return undefined;
    const parent = path.replace(/\/+[^/]+\/*$/, "");
    if (codeOf(error) !== "ENOENT" || hasParent || parent === path || parent === "") throw error;
    const first = yield* makeWithParents(parent, mode);
    const own = yield* makeWithParents(path, mode, true);
    return first ?? own;
  }
}

export function* mkdir(path: unknown, given?: Options | number | string): Steps<string | undefined> {
  const { recursive, mode }: Options = typeof given === "object" && given !== null ? given : { mode: given };
  if (recursive) return yield* makeWithParents(toPath(path), toMode(mode, 0o777));
  yield* call("mkdir", toPath(path), masked(toMode(mode, 0o777)));
  return undefined;
}

/** Something else may be removing the same tree. */
function* unlessGone(removal: Steps<void>): Steps<void> {
  try {
    yield* removal;
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

function* removeTree(folder: string): Steps<void> {
  // As in Node, a path that can never be removed, such as "." or "link/", fails before it is emptied.
  try {
    return yield* call("rmdir", folder);
  } catch (error) {
    if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(codeOf(error)!)) throw error;
  }
  for (const { name, kind } of yield* call("scandir", folder)) {
    yield* unlessGone(kind === "directory" ? removeTree(join(folder, name)) : unlink(join(folder, name)));
  }
  yield* call("rmdir", folder);
}

export function* rmdir(given: unknown, options: Options = {}): Steps<void> {
  const path = toPath(given);
  requireBooleans(options, "recursive");
  const isTree = options.recursive && (yield* lstat(path))!.isDirectory();
  yield* isTree ? removeTree(path) : call("rmdir", path);
}

function pathError(code: string, message: string, path: string): Error {
  return Object.assign(new Error(message), { code, path });
}

export function* rm(given: unknown, options: Options = {}): Steps<void> {
  const path = toPath(given);
  requireBooleans(options, "recursive", "force");
  const { recursive, force } = options;
  const stats = yield* lstat(path, { throwIfNoEntry: !force });
  if (!stats) return;
  if (!stats.isDirectory()) return yield* unlessGone(unlink(path));
  if (recursive) return yield* unlessGone(removeTree(path));
  throw pathError("ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${path}`, path);
}

interface CopyOptions extends Options {
  dereference?: boolean;
  errorOnExist?: boolean;
  preserveTimestamps?: boolean;
  verbatimSymlinks?: boolean;
  filter?(from: string, to: string): boolean | Promise<boolean>;
}

/** What a copy of this link is to say, so that it leads to the same place. */
function* targetOf(link: string, { verbatimSymlinks }: CopyOptions): Steps<string> {
  const target = yield* readlink(link);
  if (verbatimSymlinks || target.startsWith("/")) return target;
  return load<{ default: typeof import("node:path") }>("node/path").default.resolve(link, "..", target);
}

function* copyLeaf(from: string, to: string, stats: Stats, options: CopyOptions): Steps<void> {
  const existing = yield* lstat(to, { throwIfNoEntry: false });
  if (existing?.ino === stats.ino && existing.dev === stats.dev)
    throw pathError("ERR_FS_CP_EINVAL", `src and dest cannot be the same: ${to}`, to);
  if (existing?.isDirectory())
    throw pathError("ERR_FS_CP_NON_DIR_TO_DIR", `Cannot overwrite directory ${to} with non-directory ${from}`, to);
  if (existing && options.force === false) {
    if (options.errorOnExist) throw pathError("ERR_FS_CP_EEXIST", `Target already exists: ${to} already exists`, to);
    return;
  }
  // A file is written over in place, so that a copy that fails to start loses nothing, unless it has other names.
  if (existing && (stats.isSymbolicLink() || existing.isSymbolicLink() || existing.nlink > 1)) yield* unlink(to);
  else if (!existing && /.\//.test(to)) yield* makeWithParents(to.slice(0, to.lastIndexOf("/")), 0o777);
  if (stats.isSymbolicLink()) return yield* symlink(yield* targetOf(from, options), to);
  yield* copyFile(from, to);
  if (options.preserveTimestamps) yield* utimes(to, stats.atime, stats.mtime);
}

export function* cp(givenFrom: unknown, givenTo: unknown, options: CopyOptions = {}): Steps<void> {
  const [from, to] = [toPath(givenFrom, "src"), toPath(givenTo, "dest")];
  requireBooleans(
    options,
    "dereference",
    "errorOnExist",
    "force",
    "preserveTimestamps",
    "recursive",
    "verbatimSymlinks",
  );
  if (options.filter && !(yield* settled(options.filter(from, to)))) return;
  const stats = (yield* (options.dereference ? stat : lstat)(from))!;
  if (!stats.isDirectory()) return yield* copyLeaf(from, to, stats, options);
  if (!options.recursive)
    throw pathError("ERR_FS_EISDIR", `Path is a directory: ${from} is a directory (not copied)`, from);
  if ((yield* stat(to, { throwIfNoEntry: false }))?.isDirectory() === false)
    throw pathError("ERR_FS_CP_DIR_TO_NON_DIR", `Cannot overwrite non-directory ${to} with directory ${from}`, to);
  const made = yield* makeWithParents(to, 0o777);
  if (`${yield* realpath(to)}/`.startsWith(`${yield* realpath(from)}/`)) {
    if (made) yield* removeTree(made);
    throw pathError("ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
  for (const { name } of yield* call("scandir", from)) yield* cp(join(from, name), join(to, name), options);
  if (made) yield* chmod(to, stats.mode);
}
