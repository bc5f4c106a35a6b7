import { basename, dirname, extname, join, relative, sep } from "node:path";
import { refusal } from "../../permissions.ts";
import { fs } from "../load.ts";
import { isWithin, type PathGrants, realPathOf } from "../paths.ts";

const CODE = /^\.[cm]?[jt]s$/;

/** The folder of the nearest `package.json`, as Node finds it. */
export function packageFolderOf(folder: string): string | undefined {
  if (basename(folder) === "node_modules") return undefined;
  if (fs.existsSync(join(folder, "package.json"))) return folder;
  return dirname(folder) === folder ? undefined : packageFolderOf(dirname(folder));
}

/** A stray `package.json` does not make all of a user's files one program. */
function isTooWide(folder: string): boolean {
  return dirname(folder) === folder || isWithin(folder, realPathOf(process.env.HOME ?? sep));
}

export const isRelative = (specifier: string): boolean => /^\.\.?([/\\]|$)/.test(specifier);

/** Decides which files are the program's own modules, so that loading is no way to read any other. */
export class ProgramScope {
  private readonly roots = new Set<string>();
  private readonly admitted = new Set<string>();
  /** For a program in no package, the folder above its own: `bin/tool.js` may need `../lib/tool.js`. */
  private readonly surroundings: string | undefined;

  constructor(
    program: string | undefined,
    private readonly grants: PathGrants,
  ) {
    if (program === undefined) return;
    const real = realPathOf(program);
    const isFolder = fs.statSync(real, { throwIfNoEntry: false })?.isDirectory();
    const folder = isFolder ? real : dirname(real);
    const owner = packageFolderOf(folder);
    const isPackage = owner !== undefined && !isTooWide(owner);
    this.roots.add(isPackage ? owner : folder);
    if (!isPackage && !isTooWide(dirname(folder))) this.surroundings = dirname(folder);
    if (!isFolder) this.admitted.add(real);
  }

  isAdmitted(path: string): boolean {
    return this.admitted.has(path);
  }

  /** Checked before resolving, so that a refusal is the same whether or not the file exists. Gives the real path. */
  requireMayLookFor(target: string, specifier: string, referrer: string): string {
    const real = realPathOf(target);
    if (!this.isOpen(real) && !this.isSpelledOut(real, specifier, referrer) && !this.isAdmitted(real))
      throw refusal("read", "load", target);
    return real;
  }

  /** `path` is real. `isPackage` says that Node's search for a package by name found it. */
  admit(path: string, specifier: string, referrer: string, isPackage: boolean): void {
    if (this.isAdmitted(path)) return;
    this.grants.requireNoEnvironment(path);
    if (isPackage && (this.isAdmitted(referrer) || this.isOpen(realPathOf(referrer))))
      this.addPackage(specifier, referrer);
    const extension = extname(path);
    const root = [...this.roots].find((folder) => isWithin(folder, path));
    const isAllowed =
      this.grants.covers("read", path) ||
      (CODE.test(extension) &&
        (root !== undefined ||
          (isPackage && basename(dirname(path)) === "node_modules") ||
          this.isSpelledOut(path, specifier, referrer))) ||
      (root !== undefined && extension === ".json" && !hasHiddenPart(relative(root, path)));
    if (!isAllowed) throw refusal("read", "load", path);
    this.admitted.add(path);
  }

  /** A package may be installed above the program, or linked from anywhere. */
  private addPackage(specifier: string, referrer: string): void {
    const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)![0];
    for (let folder = dirname(referrer); ; folder = dirname(folder)) {
      const installed = join(folder, "node_modules", name);
      if (fs.existsSync(installed)) {
        const real = realPathOf(installed);
        // A link to just any folder is no package.
        const isPackage = real.split(sep).includes("node_modules") || fs.existsSync(join(real, "package.json"));
        if (isPackage && !isTooWide(real)) this.roots.add(real);
        return;
      }
      if (dirname(folder) === folder) return;
    }
  }

  private isOpen(path: string): boolean {
    return this.grants.covers("read", path) || [...this.roots].some((folder) => isWithin(folder, path));
  }

  /** Code beside the program's folder is its own if one of its modules names it in a literal, as a reader can see. */
  private isSpelledOut(path: string, specifier: string, referrer: string): boolean {
    if (this.surroundings === undefined || !isWithin(this.surroundings, path)) return false;
    if (!isRelative(specifier) || !this.isAdmitted(referrer)) return false;
    const source = fs.readFileSync(referrer, "utf8");
    return source.includes(`"${specifier}"`) || source.includes(`'${specifier}'`);
  }
}

/** Folders such as `.docker` keep credentials in JSON. Package managers keep packages in such folders too. */
function hasHiddenPart(route: string): boolean {
  const parts = route.split(sep);
  return parts.slice(parts.lastIndexOf("node_modules") + 1).some((part) => part.startsWith("."));
}
