import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { entryPoints, packageFolders } from "../scripts/workspace.ts";

/** A package imports only from those before it. */
const ORDER = `wasm kernel-compiler event-loop parser bytecode layout heap objects regexp interpreter baseline optimizer
  builtins isolate runtime`.split(/\s+/);
const root = resolve(import.meta.dirname, "..");
const publicEntries = new Set(
  packageFolders().flatMap((folder) => entryPoints(folder).map((entry) => entry.specifier)),
);

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

function faultOf(owner, file, specifier) {
  if (specifier.startsWith(".")) {
    const target = resolve(dirname(file), specifier);
    if (owner === join(root, "src") && target === join(root, "package.json")) return undefined;
    const home = owner.startsWith(join(root, "apps")) && target.startsWith(join(root, "src")) ? root : owner;
    return relative(home, target).startsWith("..") ? "leaves its package" : undefined;
  }
  if (/^flatplane($|\/)/.test(specifier)) {
    if (dirname(owner) === join(root, "packages")) return "is against the package order";
    return `.${specifier.slice("flatplane".length)}` in manifestOf(root).exports
      ? undefined
      : "is not a public entry point";
  }
  if (!specifier.startsWith("@flatplane/")) return undefined;
  if (!publicEntries.has(specifier)) return "is not a public entry point";
  if (dirname(owner) !== join(root, "packages")) return undefined;
  const [from, to] = [basename(owner), specifier.split("/")[1]];
  if (ORDER.indexOf(to) > ORDER.indexOf(from)) return "is against the package order";
  if (from === "isolate" && (to === "baseline" || to === "optimizer"))
    return "is a tier, which only the root assembles";
  // The workspace would find it anyway, but someone who installs the package alone would not.
  const { dependencies, devDependencies } = manifestOf(owner);
  const isShipped = relative(owner, file).startsWith(`src${sep}`);
  const declared = { ...dependencies, ...(isShipped ? {} : devDependencies) };
  return to === from || `@flatplane/${to}` in declared ? undefined : "is not among the package's dependencies";
}

function faultsIn(owner, folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\.(tsx?|js)$/.test(name) && !name.split(sep).includes("node_modules"))
    .flatMap((name) => {
      const file = join(folder, name);
      return ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.flatMap(({ fileName }) => {
        const fault = faultOf(owner, file, fileName);
        return fault ? [`${relative(root, file)}: "${fileName}" ${fault}`] : [];
      });
    });
}

test("every package has a place in the order", () => {
  expect(
    packageFolders()
      .map((folder) => basename(folder))
      .sort(),
  ).toEqual(ORDER.toSorted());
});

test("imports follow the order and use public entry points", () => {
  const apps = readdirSync(join(root, "apps")).map((name) => join(root, "apps", name));
  const faults = [...packageFolders(), ...apps].flatMap((owner) =>
    ["src", "build"].flatMap((name) => faultsIn(owner, join(owner, name))),
  );
  const others = ["src", "examples"].flatMap((name) => faultsIn(join(root, name), join(root, name)));
  expect([...faults, ...others]).toEqual([]);
});

test.each([
  ["heap", "@flatplane/objects", "is against the package order"],
  ["heap", "@flatplane/layout/src/index.ts", "is not a public entry point"],
  ["heap", "../../layout/src/index.ts", "leaves its package"],
  ["isolate", "@flatplane/optimizer", "is a tier, which only the root assembles"],
  ["heap", "flatplane", "is against the package order"],
  ["heap", "@flatplane/parser", "is not among the package's dependencies"],
  ["heap", "@flatplane/layout/kernel", undefined],
])("%s importing %s: %s", (name, specifier, fault) => {
  const owner = join(root, "packages", name);
  expect(faultOf(owner, join(owner, "src/index.ts"), specifier)).toBe(fault);
});
