/** The functions of `node:fs` that work on names and folders. */

import type { CodedError } from "../errors.ts";
import { type Options, type OptionsGiven, toMode, toOptions, toPath, toSeconds } from "./arguments.ts";
import { Dirent, Stats } from "./stats.ts";
import { call, type Steps } from "./steps.ts";

type Time = number | string | Date;

const join = (folder: string, name: string): string => (folder.endsWith("/") ? folder + name : `${folder}/${name}`);
const codeOf = (error: unknown) => (error as CodedError).code;

function* status(name: "stat" | "lstat", path: unknown, options?: Options): Steps<Stats | undefined> {
  try {
    return new Stats(yield* call(name, toPath(path)));
  } catch (error) {
    if (options?.throwIfNoEntry === false && (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR"))
      return undefined;
    throw error;
  }
}

export const stat = (path: unknown, options?: Options) => status("stat", path, options);
export const lstat = (path: unknown, options?: Options) => status("lstat", path, options);
export const access = (path: unknown, mode = 0) => call("access", toPath(path), mode);
export const chmod = (path: unknown, mode: number | string) => call("chmod", toPath(path), toMode(mode, 0));
export const utimes = (path: unknown, accessed: Time, modified: Time) =>
  call("utimes", toPath(path), toSeconds(accessed), toSeconds(modified));
export const mkdtemp = (prefix: unknown) => call("mkdtemp", toPath(prefix, "prefix"));
export const unlink = (path: unknown) => call("unlink", toPath(path));
export const rename = (from: unknown, to: unknown) => call("rename", toPath(from, "oldPath"), toPath(to, "newPath"));
export const copyFile = (from: unknown, to: unknown, mode = 0) =>
  call("copyFile", toPath(from, "src"), toPath(to, "dest"), mode);
export const link = (existing: unknown, path: unknown) =>
  call("link", toPath(existing, "existingPath"), toPath(path, "newPath"));
export const symlink = (target: unknown, path: unknown) => call("symlink", toPath(target, "target"), toPath(path));
export const readlink = (path: unknown) => call("readlink", toPath(path));
export const realpath = (path: unknown) => call("realpath", toPath(path));

export function* readdir(path: unknown, given?: OptionsGiven): Steps<(string | Dirent)[]> {
  const { recursive, withFileTypes } = toOptions(given);
  const found: (string | Dirent)[] = [];
  const folders = [{ folder: toPath(path), prefix: "" }];
  for (const { folder, prefix } of folders) {
    for (const { name, kind } of yield* call("scandir", folder)) {
      found.push(withFileTypes ? new Dirent(name, kind, folder) : prefix + name);
      if (recursive && kind === "directory") folders.push({ folder: join(folder, name), prefix: `${prefix}${name}/` });
    }
  }
  return found;
}

/** Gives the first folder that it made. */
function* makeWithParents(path: string, mode: number, hasParent = false): Steps<string | undefined> {
  try {
    yield* call("mkdir", path, mode);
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
  yield* call("mkdir", toPath(path), toMode(mode, 0o777));
  return undefined;
}

function* removeTree(folder: string): Steps<void> {
  for (const { name, kind } of yield* call("scandir", folder)) {
    yield* kind === "directory" ? removeTree(join(folder, name)) : unlink(join(folder, name));
  }
  yield* call("rmdir", folder);
}

export function rmdir(path: unknown, options?: Options): Steps<void> {
  return options?.recursive ? rm(path, options) : call("rmdir", toPath(path));
}

function pathError(code: string, message: string, path: string): Error {
  return Object.assign(new Error(message), { code, path });
}

export function* rm(given: unknown, { recursive, force }: Options = {}): Steps<void> {
  const path = toPath(given);
  const stats = yield* lstat(path, { throwIfNoEntry: !force });
  if (!stats) return;
  if (!stats.isDirectory()) return yield* unlink(path);
  if (recursive) return yield* removeTree(path);
  throw pathError("ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${path}`, path);
}

export function* cp(givenFrom: unknown, givenTo: unknown, options: Options = {}): Steps<void> {
  const [from, to] = [toPath(givenFrom, "src"), toPath(givenTo, "dest")];
  const stats = (yield* lstat(from))!;
  if (!stats.isDirectory()) {
    if (options.force === false && (yield* lstat(to, { throwIfNoEntry: false }))) return;
    if (/.\//.test(to)) yield* makeWithParents(to.slice(0, to.lastIndexOf("/")), 0o777);
    return yield* stats.isSymbolicLink() ? symlink(yield* realpath(from), to) : copyFile(from, to);
  }
  if (!options.recursive)
    throw pathError("ERR_FS_EISDIR", `Path is a directory: ${from} is a directory (not copied)`, from);
  yield* makeWithParents(to, 0o777);
  if (`${yield* realpath(to)}/`.startsWith(`${yield* realpath(from)}/`)) {
    throw pathError("ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`, to);
  }
  for (const { name } of yield* call("scandir", from)) yield* cp(join(from, name), join(to, name), options);
}
