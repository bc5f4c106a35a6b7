import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

const { wasmTypes } = new Isolate().boundary.engine.linkage;

function matchesIn(folder, pattern) {
  const root = new URL(`../../packages/${folder}/`, import.meta.url);
  return readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .flatMap((name) => [...readFileSync(new URL(name, root), "utf8").matchAll(pattern)].map((match) => match.slice(1)));
}

// Most of these are on paths so rare that a wrong one would first show in a user's program.
test("each kernel function that the optimizer declares is exported, with that signature", () => {
  const declared = matchesIn("optimizer/src", /kernelFunction\(\s*"(\w+)",\s*"([^"]+)"/g);
  const toWasm = (signature) => signature.replace(/[tub]/g, "i").replace(/f/g, "d").replace(">", ":").replace("-", "");
  expect(declared.length).toBeGreaterThan(30);
  expect(declared.map(([name]) => [name, wasmTypes[name]])).toEqual(
    declared.map(([name, type]) => [name, toWasm(type)]),
  );
});

test("each function whose effects the optimizer lists, or that it reduces, exists", () => {
  const lists = matchesIn("optimizer/src/build/builtins", /^ +(?:\[\w+, )?[`"](\w+(?:\s+\w+){3,})[`"]/gm);
  const reduced = matchesIn("optimizer/src/build/builtins", /^ {2}(\w+Entry):/gm).flat();
  const names = [...lists.flatMap(([list]) => list.split(/\s+/)).filter((name) => /^[a-z]/.test(name)), ...reduced];
  expect(names).toEqual(
    expect.arrayContaining(["ownValue", "beginStep", "mapSetEntry", "appendEntry", "mathAbsEntry"]),
  );
  expect(names.filter((name) => !wasmTypes[name])).toEqual([]);
});

test("each kernel function that the emitter calls is exported", () => {
  const called = matchesIn("optimizer/src", /callKernel\("(\w+)"/g).flat();
  expect(called.length).toBeGreaterThan(10);
  expect(called.filter((name) => !wasmTypes[name])).toEqual([]);
});
