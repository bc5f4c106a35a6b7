import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { baseline, defaultPolicy, Isolate } from "../../src/index.ts";
import { runNatives } from "./support.ts";

const RARE_PATHS = [
  "total += Math.max(n, 2)",
  "total += box.size",
  "total += box.last = n * 2.5",
  "total += new Array(n).length",
  "for (let turn = 0; turn < n; turn++) total += String(turn).length",
  "try { box.missing() } catch (error) { total += error.name.length }",
];

/** The size of the code for `f`, compiled after a first call, and what later calls give. */
function compileAfter(firstCall, path) {
  const source = `const box = { size: 3 };
    function f(n) { let total = 0; for (let i = 0; i < 3; i++) { if (n > i) { ${path}; ${path}; } total++; } return total; }
    f(${firstCall});`;
  let size = 0;
  const listeners = { tier: ({ bytes }) => (size = bytes) };
  const results = runNatives(`${source} %CompileBaseline(f); [f(0), f(2), f(9)]`, { tiers: [baseline], listeners });
  expect(results).toEqual([...runInNewContext(`${source} [f(0), f(2), f(9)]`)]);
  return size;
}

test.each(RARE_PATHS)("baseline code leaves to the interpreter what had not run: %s", (path) => {
  expect(compileAfter(0, path)).toBeLessThan(compileAfter(9, path));
});

function compiledIn(source, tierUpPolicy) {
  const isolate = new Isolate({ tiers: [baseline], tierUpPolicy });
  const names = [];
  isolate.on("tier", (event) => names.push(event.function));
  isolate.createContext().evalSync(source);
  return names;
}

const impatient = { ...defaultPolicy, baseline: { ...defaultPolicy.baseline, patience: 0 } };

test("code that is jumped over does not warm a function", () => {
  const source = (flag) => `function f(flag, n) { if (flag) { ${"n = (n * 3) & 255;".repeat(100)} } return n; }
    for (let i = 0; i < 12000; i++) f(${flag}, i);`;
  const policy = { ...impatient, allows: (each) => each.function === "f" };
  expect(compiledIn(source(true), policy)).toContain("f");
  expect(compiledIn(source(false), policy)).toEqual([]);
});

test("a short job compiles nothing, unless the policy has no patience", () => {
  const source = "function f(n) { return n + 1; } for (let i = 0; i < 50000; i++) f(i);";
  expect(compiledIn(source, defaultPolicy)).toEqual([]);
  expect(compiledIn(source, impatient)).toContain("f");
});

test("the optimizer waits out a patience of its own", () => {
  const kindsIn = (patience) => {
    const isolate = new Isolate({ tierUpPolicy: { ...impatient, optimizing: { ...impatient.optimizing, patience } } });
    const kinds = new Set();
    isolate.on("tier", ({ tier }) => kinds.add(tier));
    isolate.createContext().evalSync("let sum = 0; for (let i = 0; i < 400000; i++) sum ^= i;");
    isolate.dispose();
    return [...kinds];
  };
  expect(kindsIn(1e9)).toEqual(["baseline"]);
  expect(kindsIn(5e6)).toEqual(["baseline", "optimizer"]);
});
