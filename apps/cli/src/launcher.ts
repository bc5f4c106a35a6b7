#!/usr/bin/env node
/** Runs the bundle of `main.ts` from V8's code cache, which saves most of the time to start. V8 ignores a stale one. */

import { createRequire } from "node:module";
import { startOptimizingKernel } from "./head-start.ts";

const folder = `${import.meta.dirname}/cli`;
// An `import` of one of Node's modules would evaluate all of its lazy exports.
const load = createRequire(`${folder}/`);
const { existsSync, readFileSync, writeFileSync }: typeof import("node:fs") = load("node:fs");
const { Script }: typeof import("node:vm") = load("node:vm");

/** Each part of the bundle is the text of one function. */
function loadPart(name: string): (...values: unknown[]) => unknown {
  const filename = `${folder}/${name}.cjs`;
  const cache = `${filename}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  // The build sets this, and runs a program that makes V8 compile what most programs need.
  if (process.env.FLATPLANE_WRITE_CODE_CACHE === name)
    process.on("exit", () => writeFileSync(cache, script.createCachedData()));
  return script.runInThisContext();
}

// It is passed on only to keep it alive.
const kernel = startOptimizingKernel(readFileSync(`${folder}/../kernel.wasm`));
loadPart("main")(load, `${folder}/main.cjs`, folder, loadPart, kernel);
