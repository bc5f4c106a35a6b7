/** Gathers the licences of the npm packages and the data that the build copies into what is published. */

import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export const NOTICES_FILE = "THIRD_PARTY_NOTICES.txt";

/** The packages whose `build/` copies their development dependencies into `generated/`. */
const EMBEDDING = ["@flatplane/regexp", "@flatplane/runtime"];
/** Only its `machine` entry is bundled, which imports nothing. */
const BUILD_TOOL = "@flatplane/kernel-compiler";
/** Terms that a package's own licence leaves out: whose work they cover, and the file that has them. */
const FURTHER_TERMS: Record<string, [work: string, file: string]> = {
  "@flatplane/regexp": ["The Unicode Character Database", "build/unicode-license.txt"],
  pako: ["zlib, of which pako is a port", "lib/zlib/README"],
};

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

const read = (folder: string, file: string): string => readFileSync(join(folder, file), "utf8").trim();
const manifestOf = (folder: string): Manifest => JSON.parse(read(folder, "package.json"));
const isOurs = (name: string): boolean => name.startsWith("@flatplane/");

/** `require.resolve` cannot do this for a package whose `exports` hide its manifest. */
function locate(name: string, from: string): string {
  const parents = createRequire(join(from, "package.json")).resolve.paths(`${name}/`) ?? [];
  const folder = parents.map((parent) => join(parent, name)).find((each) => existsSync(each));
  if (!folder) throw new Error(`${name}, which ${from} depends on, is not installed`);
  return realpathSync(folder);
}

/** The folders of these dependencies, and of theirs in turn. */
function reach(from: string, dependencies: Record<string, string> = {}, found = new Set<string>()): Set<string> {
  for (const name of Object.keys(dependencies)) {
    if (isOurs(name) || name.startsWith("@types/")) continue;
    const folder = locate(name, from);
    if (!found.has(folder)) reach(folder, manifestOf(folder).dependencies, found.add(folder));
  }
  return found;
}

function licenceOf(folder: string): string {
  const { name, version, license, author } = manifestOf(folder);
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => read(folder, file));
  if (texts.length === 0 && !(license && author)) throw new Error(`${name} states no licence, so it cannot be bundled`);
  const credit = `By ${typeof author === "object" ? author.name : author}, under the ${license} licence.`;
  return `${name} ${version}\n\n${texts.join("\n\n") || credit}`;
}

function furtherTermsOf(folder: string): string[] {
  const terms = FURTHER_TERMS[manifestOf(folder).name];
  return terms ? [`${terms[0]}\n\n${read(folder, terms[1])}`] : [];
}

function embeddedBy(folder: string): string[] {
  const { name, devDependencies } = manifestOf(folder);
  return EMBEDDING.includes(name) ? [...reach(folder, devDependencies)] : [];
}

function format(ours: readonly string[], theirs: readonly string[]): string {
  const notices = new Set([...theirs.map(licenceOf).sort(), ...[...ours, ...theirs].flatMap(furtherTermsOf)]);
  const heading = "This build of Flatplane holds code or data from the works below, some of it changed.";
  return `${[heading, ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/** For a bundle of these workspace packages that leaves out the `external` dependencies. */
export function noticesOfBundle(folders: readonly string[], external: readonly string[]): string {
  const bundled = folders.flatMap((folder) => {
    const { name, dependencies = {} } = manifestOf(folder);
    const kept = Object.entries(dependencies).filter(([other]) => name !== BUILD_TOOL && !external.includes(other));
    return [...embeddedBy(folder), ...reach(folder, Object.fromEntries(kept))];
  });
  return format(folders, bundled);
}

/** For one package, which installs its dependencies. Writes nothing where it holds only its own code. */
export function writeNoticesOfPackage(folder: string): void {
  const embedded = embeddedBy(folder);
  if (embedded.length > 0) writeFileSync(join(folder, "dist", NOTICES_FILE), format([folder], embedded));
}
