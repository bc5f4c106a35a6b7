import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { codedError } from "../binding.ts";
import { type Grant, type Grants, refusal } from "../permissions.ts";
import { fs } from "./load.ts";

const MOST_LINKS = 40;
const MOST_PATH_LENGTH = 4096;

/** Where the system would end up: each link followed before the `..` after it, even where the end does not exist yet. */
export function realPathOf(path: string, followsLast = true, links = 0): string {
  if (links > MOST_LINKS) throw codedError("ELOOP", `ELOOP: too many symbolic links encountered, '${path}'`);
  const name = basename(path);
  // A final slash, like a final dot, makes the system follow the last link.
  const follows = followsLast || name === "" || name === "." || name === ".." || path.endsWith(sep);
  try {
    if (follows) return fs.realpathSync.native(path);
  } catch {
    // It is resolved a part at a time, below.
  }
  if (dirname(path) === path) return resolve(path);
  const parent = realPathOf(dirname(path), true, links);
  const entry = join(parent, name);
  const target = follows ? linkTarget(entry) : undefined;
  return target === undefined
    ? entry
    : realPathOf(isAbsolute(target) ? target : parent + sep + target, true, links + 1);
}

function linkTarget(path: string): string | undefined {
  try {
    return fs.readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Both must be real paths. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

export type Access = "read" | "write";

/** The `read` and `write` grants, as real paths, fixed when the runtime is made. */
export class PathGrants {
  /** Whether some paths are granted and others not. */
  readonly isScoped: boolean;
  private readonly roots: Record<Access, true | string[]>;
  private readonly hidesEnvironment: boolean;

  constructor({ read, write, env }: Grants) {
    const resolveAll = (grant: Grant = false) =>
      grant === true ? true : (grant || []).map((path) => realPathOf(path));
    this.roots = { read: resolveAll(read), write: resolveAll(write) };
    this.isScoped = Object.values(this.roots).some((roots) => roots !== true && roots.length > 0);
    this.hidesEnvironment = env !== true;
  }

  covers(access: Access, realPath: string): boolean {
    const roots = this.roots[access];
    return roots === true || roots.some((root) => isWithin(root, realPath));
  }

  /** Whether the path, or anything under it, is granted. */
  reachesInto(access: Access, realPath: string): boolean {
    const roots = this.roots[access];
    return this.covers(access, realPath) || (roots !== true && roots.some((root) => isWithin(realPath, root)));
  }

  /** Any one of `accesses` will do. Gives the real path. */
  require(accesses: readonly Access[], path: unknown, followsLast: boolean): string {
    if (typeof path !== "string" || path.includes("\0")) {
      throw codedError("ERR_INVALID_ARG_VALUE", "The argument 'path' must be a string without null bytes", TypeError);
    }
    if (path.length > MOST_PATH_LENGTH) throw codedError("ENAMETOOLONG", "ENAMETOOLONG: name too long");
    const real = realPathOf(path, followsLast);
    if (!accesses.some((access) => this.covers(access, real)))
      throw refusal(accesses[0], accesses[0], this.isScoped ? real : resolve(path));
    this.requireNoEnvironment(real);
    return real;
  }

  /** Linux shows a process's environment and memory as files. */
  requireNoEnvironment(real: string): void {
    if (this.hidesEnvironment && /^\/proc\/.*\/(environ|mem)$/.test(real)) {
      throw codedError(
        "ERR_ACCESS_DENIED",
        `Permission denied to open ${real}, which holds the environment. Grant it with --allow-env`,
      );
    }
  }
}
