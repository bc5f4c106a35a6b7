import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { assembly: { type: "string" }, without: { type: "string", multiple: true, default: [] } },
});
const [bundle, filename] = positionals as [string, string];
const { defaultTiers, Isolate } = await import(pathToFileURL(bundle).href);
const assembly = values.assembly ? (await import(pathToFileURL(values.assembly).href)).default : {};

const tiers: { kind: string }[] = assembly.tiers ?? defaultTiers;
const isolate = new Isolate({
  limits: { memoryMb: Number.POSITIVE_INFINITY, cpuMs: Number.POSITIVE_INFINITY },
  ...assembly,
  tiers: tiers.filter(({ kind }) => !values.without.includes(kind)),
});
const context = isolate.createContext({
  globals: { console: { log: console.log }, performance: { now: () => performance.now() } },
  modules: (path: string) => readFileSync(path, "utf8"),
});
await context.eval(readFileSync(filename, "utf8"), { filename });
