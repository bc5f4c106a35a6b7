import { describe, expect, test } from "vitest";
import { createOptimizer, defaultPasses } from "../../packages/optimizer/src/index.ts";
import { around, finalGraph, runNatives, stagesOf } from "./support.ts";

/** Each row: what the pass does, a function, its call, an operation, and how many there are before and after. */
function changes(pass, rows, count = (graph, operation) => graph.count(operation)) {
  test.each(rows)("%s", (_, source, call, operation, counts) => {
    const { before, after } = around(pass, source, call);
    expect([count(before, operation), count(after, operation)], after.text).toEqual(counts);
  });
}

const POINTS = "const point = (x) => { const p = { x: 0, y: 0 }; p.x = p.y = x; return p };";
/** The optimizer knows nothing of a proxy. */
const OPAQUE = "const opaque = new Proxy((value) => value, {});";

describe("building", () => {
  // biome-ignore format: a table
  test.each([
    ["inlines a call", "const g = (x) => x + 1, f = (x) => g(x)", "f(1)", "Call", 0],
    ["inlines each method of a polymorphic call", "class A { m() { return 1 } } class B { m() { return 2 } } const f = (a, b) => { let n = 0; for (const o of [a, b]) n += o.m(); return n }", "f(new A, new B)", "Call", 0],
    ["inlines a getter and a constructor", "class A { #x; constructor(x) { this.#x = x } get x() { return this.#x } } const f = (x) => new A(x).x", "f(1)", "Call", 0],
    ["inlines the library, and its callback", "const f = (a) => { let n = 0; a.forEach((x) => { n += x }); return n }", "f([1, 2])", "Call", 0],
    ["turns a built-in into an instruction", "const f = (x) => Math.sqrt(x)", "f(2)", "FloatSqrt", 1],
    ["takes a global that never changed for a constant", "var limit = 3; const f = (x) => x + limit", "f(1)", "Load[value]", 0],
    ["loads a global that has changed", "var limit = 3; limit = 4; const f = (x) => x + limit++", "f(1)", "Load[value]", 1],
    ["takes a field that never changed for a constant", "const config = { step: 3 }, f = (x) => x + config.step", "f(1)", "Load[step]", 0],
    ["takes a captured constant for one", "const f = ((step) => function f(x) { return x + step })(3)", "f(1)", "Load[slot0]", 0],
    ["leaves out what has never run", `${OPAQUE} const f = (x) => (x < 0 ? opaque(x) : x)`, "f(1)", "Call", 0],
  ])("%s", (_, source, call, operation, count) => {
    const graph = finalGraph(source, call);
    expect(graph.count(operation), graph.text).toBe(count);
  });
});

describe("prune-phis", () => {
  // biome-ignore format: a table
  changes("prune-phis", [
    ["removes the phi of a variable that a loop only sets to itself", "const f = (a, n) => { for (let i = 0; i < n; i++) { const b = a; a = b } return a }", "f(1, 2)", "Phi", [2, 1]],
  ]);
});

describe("number-values", () => {
  // biome-ignore format: a table
  changes("number-values", [
    ["computes a product once", "const f = (a, b) => a * b + a * b", "f(2, 3)", "CheckedMultiply", [2, 1]],
    ["checks a shape once", `${POINTS} const f = (p) => p.x + p.y`, "f(point(1))", "CheckShape", [2, 1]],
    ["loads a field once", `${POINTS} const f = (p) => p.x + p.x`, "f(point(1))", "Load[x]", [2, 1]],
    ["takes a load from the store before it", `${POINTS} const f = (p, n) => { p.x = n; return p.x }`, "f(point(1), 2)", "Load[x]", [1, 0]],
    ["keeps a load past a store of another field", `${POINTS} const f = (p, q) => p.x + (q.y = 1) + p.x`, "f(point(1), point(2))", "Load[x]", [2, 1]],
    ["loads again after a store that may alias", `${POINTS} const f = (p, q) => p.x + (q.x = 5) + p.x, p = point(1)`, "f(p, p)", "Load[x]", [2, 2]],
    ["loads again after a call", `${POINTS} ${OPAQUE} const f = (p) => p.x + opaque(1) + p.x`, "f(point(1))", "Load[x]", [2, 2]],
    ["loads again after a general operator", `${POINTS} const f = (p, o) => [p.x, o * 2, p.x]`, "f(point(1), {})", "Load[x]", [2, 2]],
    ["decides a branch that an earlier one has", "const f = (a, b) => (a < b ? (a < b ? 1 : 2) : 3)", "f(1, 2)", "Branch", [2, 1]],
  ]);
});

describe("remove-allocations", () => {
  // biome-ignore format: a table
  changes("remove-allocations", [
    ["removes an object that stays here", "const f = (x) => { const p = { x, y: 2 }; return p.x + p.y }", "f(1)", "Allocate", [1, 0]],
    ["removes one that a loop writes", "function f(n) { const p = { sum: 0 }; for (let i = 0; i < n; i++) p.sum += i; return p.sum }", "f(4)", "Allocate", [1, 0]],
    ["removes an array with its elements", "const f = (a, b) => { const pair = [a, b]; return pair[0] - pair[1] }", "f(1, 2)", "Allocate", [2, 0]],
    ["removes a closure with its scope", "function f(n) { const add = (x) => { n += x }; add(1); add(2); return n }", "f(1)", "Allocate", [2, 0]],
    ["removes the arguments of an inlined call", "function g() { 'use strict'; return arguments[1] } const f = (x) => g(1, x)", "f(2)", "Allocate", [3, 0]],
    ["keeps one that is returned", "const f = (x) => ({ x })", "f(1)", "Allocate", [1, 1]],
    ["keeps one that a call gets", `${OPAQUE} const f = (x) => opaque({ x }).x`, "f(1)", "Allocate", [1, 1]],
  ]);

  test("a deoptimization makes a removed object once, with what it then held", () => {
    const source = `
      function f(x) { const p = { n: 1.5 }, both = [p, p]; p.n++; const sum = x + 1; return sum > 2 ? both : both.length }
      f(1); f(1); %OptimizeFunctionOnNextCall(f); f(1);
      const [one, other] = f("a".length + 1.5);
      [one === other, one.n]`;
    expect(runNatives(source)).toEqual([true, 2.5]);
  });
});

describe("unbox-phis", () => {
  // biome-ignore format: a table
  test.each([
    ["int32", "const f = (n) => { let i = 0; while (i < n) i++; return i }", "f(3)"],
    ["float64", "const f = (x) => { while (x < 9) x *= 1.5; return x }", "f(1.5)"],
    ["bit", "const f = (x) => { return x > 0 ? x < 5 : x < -5 }", "f(1) || f(-1)"],
    ["uint32", "const f = (x) => { return x > 0 ? x >>> 0 : 7 }", "f(1) + f(-1)"],
    ["tagged", "const f = (x) => { return x > 0 ? x * 1.5 : null }", "f(1) + f(-1)"],
  ])("holds a phi as %s", (representation, source, call) => {
    const { before, after } = around("unbox-phis", source, call);
    const held = ({ text }) => [...new Set(text.match(/\w+(?= = Phi)/g))];
    expect([held(before), held(after)]).toEqual([["tagged"], [representation]]);
  });
});

describe("hoist-invariants", () => {
  const loop = (body) =>
    `${POINTS} ${OPAQUE} function f(p, q, n) { let sum = 0; for (let i = 0; i < n; i++) { ${body} } return sum }`;
  const call = "f(point(1), point(2), 3)";
  // Both shapes have `first` out of line, and the loop changes shapes, so it keeps the check for `second`.
  const GROWN = `const grown = (more) => { const p = [0]; p.first = 1; if (more) p.second = 1.5; return p };
    function f(p, items) { let sum = p.first; for (let i = 0; i < items.length; i++) { items[i].tag = 1; sum += p.second } return sum }`;
  // biome-ignore format: a table
  changes("hoist-invariants", [
    ["moves a check out", loop("sum += p.x"), call, "CheckShape", [1, 0]],
    ["moves a load out", loop("sum += p.x"), call, "Load[x]", [1, 0]],
    ["moves arithmetic out", loop("sum += n * n"), call, "CheckedMultiply", [1, 0]],
    ["leaves a load that the loop may overwrite", loop("sum += p.x; q.x = i"), call, "Load[x]", [1, 1]],
    ["leaves a load in a loop that calls", loop("sum += p.x; opaque(i)"), call, "Load[x]", [1, 1]],
    ["leaves a load whose check stays", GROWN, "f(grown(true), [{}, {}]) + f(grown(), [])", "Load[second]", [1, 1]],
    ["leaves a load that not every turn reaches", loop("if (i & 1) sum += p.x"), call, "Load[x]", [1, 1]],
  ], (graph, operation) => graph.inLoop(operation));
});

describe("remove-dead-code", () => {
  // biome-ignore format: a table
  changes("remove-dead-code", [
    ["removes arithmetic that nothing uses", "function f(x) { x * 1.5; return x }", "f(1.5)", "FloatMultiply", [1, 0]],
    ["keeps the check that stands for its conversion", "function f(x) { x * 1.5; return x }", "f(1.5)", "ToFloat64", [1, 1]],
    ["keeps an operator that may call valueOf", "function f(x) { x * 1.5; return 1 }", "f({})", "Operate", [1, 1]],
  ]);
});

describe("truncate", () => {
  // biome-ignore format: a table
  changes("truncate", [
    ["lets sums wrap when only their low bits are used", "const f = (a, b, c) => (a + b + c) & 255", "f(1, 2, 3)", "CheckedAdd", [2, 0]],
    ["checks a sum that is also used whole", "const f = (a, b) => { const sum = a + b; return (sum & 255) ? sum : 0 }", "f(1, 2)", "CheckedAdd", [1, 1]],
  ]);
});

describe("analyze-ranges", () => {
  const sum = (last) => `function f(a) { let n = 0; for (let i = 0; i < ${last}; i++) n ^= a[i]; return n }`;
  // biome-ignore format: a table
  changes("analyze-ranges", [
    ["drops the overflow check of small operands", "const f = (a, b) => (a & 255) * (b & 255)", "f(2, 3)", "CheckedMultiply", [1, 0]],
    ["keeps a check for -0", "const f = (a, b) => (a & 255) * ((b & 255) - 9)", "f(2, 3)", "CheckedMultiply", [1, 1]],
    ["drops the overflow check of a loop's counter", sum("a.length"), "f(new Int32Array(3))", "CheckedAdd", [1, 0]],
    ["drops a bounds check that the loop's test makes", sum("a.length"), "f(new Int32Array(3))", "CheckBounds", [1, 0]],
    ["keeps one that it does not", sum("3"), "f(new Int32Array(3))", "CheckBounds", [1, 1]],
    ["divides integers when only the low bits are used", "const f = (a) => ((a & 1023) / 4) & 63", "f(8)", "Divide", [0, 1]],
  ]);
});

describe("sink-allocations", () => {
  // biome-ignore format: a table
  changes("sink-allocations", [
    ["makes a constructor's stores the object's first values", "function P(x) { this.x = x; this.y = x } const f = (x) => new P(x)", "f(1)", "Store", [4, 0]],
  ]);
});

describe("box-numbers", () => {
  // biome-ignore format: a table
  changes("box-numbers", [
    ["boxes a double once, where it leaves", "const f = (x) => x * 1.5 + 0.25", "f(1.5)", "Box", [0, 1]],
    ["needs no box for a small integer", "const f = (x) => x & 255", "f(1)", "Box", [0, 0]],
    ["needs none for a field of doubles", "const p = { x: 0.5 }; function f(p) { p.x *= 1.5 }", "f(p)", "Box", [0, 0]],
  ]);
});

describe("fold-allocations", () => {
  const { text } = finalGraph("const f = (a) => [a, a]", "f(1)");

  test("makes room once for an array and its elements", () => {
    expect([text.match(/Allocate/g).length, text.match(/room for/g).length]).toEqual([2, 1]);
  });

  test.each([
    ["an object", "{}", true],
    ["a small integer", "1", false],
  ])("a store of %s has the barrier: %s", (_, value, hasBarrier) => {
    const graph = finalGraph("const f = (o, value) => { o.x = value }", `f({ x: ${value} }, ${value})`);
    expect(graph.text.match(/Store\[x.*\]/)[0].includes("barrier")).toBe(hasBarrier);
  });
});

describe("the pipeline", () => {
  const source = `
    function f(items, scale) {
      const total = { sum: 0, bits: 0 };
      for (const [index, item] of items.entries()) { total.sum += item.x * scale; total.bits = (total.bits + index) | 0 }
      return [total.sum, total.bits, ...items.map(({ x }) => x >>> 1)];
    }`;
  const call = "f([{ x: 1 }, { x: -2 }, { x: 3 }], 1.5)";

  test.each([
    ["no pass", []],
    ["each twice", defaultPasses.flatMap((pass) => [pass, pass])],
    ...[...new Set(defaultPasses)].map((pass) => [`no ${pass.name}`, defaultPasses.filter((each) => each !== pass)]),
  ])("gives the same result with %s", (_, passes) => {
    const names = stagesOf(source, call, passes).map(({ stage }) => stage);
    expect(names.slice(0, passes.length + 1)).toEqual(["build", ...passes.map(({ name }) => name)]);
  });

  test("the verifier names the pass that broke the graph", () => {
    const careless = { name: "careless", run: ({ blocks }) => blocks[0].nodes.shift() };
    const tiers = [createOptimizer({ passes: [careless], verify: true })];
    const program = "const f = (x) => x + 1; f(1); %OptimizeFunctionOnNextCall(f); f(1)";
    expect(() => runNatives(program, { tiers })).toThrow(/After careless, b0 has .* which is not available/);
  });
});
