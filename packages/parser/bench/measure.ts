// One process: prints the CPU time of a first parse and the best wall time of later ones, in milliseconds.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parse as meriyah } from "meriyah";
import { parse } from "../src/index.ts";

const [mode, specifier] = process.argv.slice(2);
const source = readFileSync(createRequire(import.meta.url).resolve(specifier), "utf8");

function run(): void {
  if (mode !== "meriyah") parse(source, { lazy: mode === "preparse", summaries: new Map() });
  // The same job: offsets, raw text and redeclaration errors, and no pattern check.
  else
    meriyah(source, {
      ranges: { start: true, end: true },
      raw: true,
      lexical: true,
      webcompat: true,
      validateRegex: false,
    });
}

const before = process.cpuUsage();
run();
const { user, system } = process.cpuUsage(before);
let warm = Infinity;
for (const deadline = performance.now() + 700; performance.now() < deadline; ) {
  const start = performance.now();
  run();
  warm = Math.min(warm, performance.now() - start);
}
console.log(JSON.stringify({ cold: (user + system) / 1000, warm }));
