/** Finds test262's tests and reads what they say of themselves, as its INTERPRETING.md lays down. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";

export interface Test {
  /** From the `test` folder, with forward slashes. */
  readonly path: string;
  readonly source: string;
  readonly flags: readonly string[];
  /** Harness files, in the order in which they run. */
  readonly includes: readonly string[];
  readonly negative: { readonly phase: "parse" | "resolution" | "runtime"; readonly type: string } | undefined;
}

/** Internationalization is a separate standard, and staging is not part of any yet. */
const LEFT_OUT = /^(intl402|staging)\/|_FIXTURE/;

/** With no filters, all of them; otherwise those whose path contains one. */
export function findTests(root: string, filters: readonly string[]): string[] {
  return readdirSync(join(root, "test"), { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".js") && !LEFT_OUT.test(path))
    .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
    .sort();
}

export function readTest(root: string, path: string): Test {
  const source = readFileSync(join(root, "test", path), "utf8");
  const header = /\/\*---(.*?)---\*\//s.exec(source)?.[1] ?? "";
  const { flags = [], includes = [], negative } = (load(header) ?? {}) as Partial<Test>;
  const standard = flags.includes("async") ? ["assert.js", "sta.js", "doneprintHandle.js"] : ["assert.js", "sta.js"];
  return { path, source, flags, includes: flags.includes("raw") ? [] : [...standard, ...includes], negative };
}

export type Mode = "sloppy" | "strict" | "module";

export function modesOf({ flags }: Test): Mode[] {
  if (flags.includes("module")) return ["module"];
  if (flags.includes("onlyStrict")) return ["strict"];
  return flags.includes("noStrict") || flags.includes("raw") ? ["sloppy"] : ["sloppy", "strict"];
}
