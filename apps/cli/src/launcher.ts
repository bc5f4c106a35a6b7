#!/usr/bin/env node
/** Runs the bundle of `main.ts` from V8's code cache, which saves most of the time to start. V8 ignores a stale one. */

// An `import` of one of Node's modules would evaluate all of its lazy exports.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");

const filename = `${import.meta.dirname}/cli/main.cjs`;
const cache = `${filename}.cache`;
const source = `(function (require, __filename, __dirname) {${readFileSync(filename, "latin1")}\n})`;
const script = new Script(source, { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined });

// The build sets this, and runs a program that makes V8 compile what most programs need.
if (process.env.FLATPLANE_WRITE_CODE_CACHE) process.on("exit", () => writeFileSync(cache, script.createCachedData()));

function load(name: string): unknown {
  return process.getBuiltinModule(name) ?? process.getBuiltinModule("node:module").createRequire(filename)(name);
}

script.runInThisContext()(load, filename, `${import.meta.dirname}/cli`);
