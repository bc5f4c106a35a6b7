import { expect, test } from "vitest";
import { Isolate } from "../src/index.ts";

/** Short sources are compiled at once, and so are never released. */
const PADDING = `/*${" ".repeat(300)}*/`;

function start(source) {
  const isolate = new Isolate();
  const age = () => {
    for (let count = 0; count < 9; count++) isolate.collectGarbage();
  };
  const context = isolate.createContext({ globals: { age } });
  context.evalSync(source + PADDING);
  const tierOf = (name) => isolate.inspect(context.evalRef(name)).tier;
  return { isolate, context, age, tierOf };
}

test("the bytecode of functions that are not called is freed, and made again", () => {
  const body = "total += index * 3 + 1;".repeat(50);
  const functions = Array.from(
    { length: 300 },
    (_, id) => `function (index) { let total = ${id}; ${body} return total }`,
  );
  const { isolate, context, age } = start(`var all = [${functions}], sum = () => all.reduce((s, f) => s + f(1), 0)`);
  isolate.collectGarbage();
  const before = isolate.heapStatistics().fixed;
  const sum = context.evalSync("sum()");
  const compiled = isolate.heapStatistics().fixed - before;
  age();
  expect(isolate.heapStatistics().fixed - before).toBeLessThan(compiled / 10);
  expect(context.evalSync("sum()")).toBe(sum);
});

test("compiled code is released too, but not that of a function in use", () => {
  const { isolate, context, tierOf } = start(`
    function once(n) { let s = 0; for (let i = 0; i < n; i++) s ^= i; return s }
    function often(n) { let s = 0; for (let i = 0; i < n; i++) s ^= i; return s }
    for (let i = 0; i < 2000; i++) once(999), often(999);`);
  const tier = tierOf("often");
  expect(tier).toMatch(/baseline|optimized/);
  for (let count = 0; count < 9; count++) {
    isolate.collectGarbage();
    context.evalSync("often(1)");
  }
  expect([tierOf("once"), tierOf("often")]).toEqual(["lazy", tier]);
  expect(context.evalSync("once(7)")).toBe(7);
});

test("a function that is running keeps its handlers", () => {
  const { context } = start("function run() { try { age(); throw 4 } catch (thrown) { return thrown } }");
  expect(context.evalSync("run()")).toBe(4);
});

test("closures, classes, generators and templates outlive their makers' bytecode", () => {
  const { context, age, tierOf } = start(`
    function counter() { let count = 0; return () => ++count }
    class Point { #x = 3; constructor(y) { this.y = y } sum() { return this.#x + this.y } }
    function* letters() { yield "a"; yield "b" }
    function template() { return () => ((strings) => strings)\`text\` }
    var next = counter(), point = new Point(1), iterator = letters(), strings = template()();
    next(), point.sum(), iterator.next();`);
  age();
  expect([tierOf("counter"), tierOf("point.sum")]).toEqual(["lazy", "lazy"]);
  expect(
    context.evalSync(
      "[next(), counter()(), point.sum(), new Point(2).sum(), iterator.next().value, template()() === strings]",
    ),
  ).toEqual([2, 1, 4, 5, "b", true]);
  expect(() => context.evalSync("Point(1)")).toThrow(/new/);
});

test("an error's stack has its places after the bytecode has gone", () => {
  const { context, age, tierOf } = start("function make() {\n  return new Error('kept')\n}\nvar error = make();");
  age();
  expect(tierOf("make")).toBe("lazy");
  expect(context.evalSync("error.stack")).toMatch(/at make \(.*:2:10\)/);
});

test("a constructor that is only ever used with new counts as called", () => {
  const { isolate, context, tierOf } = start("function Point(x) { this.x = x }");
  for (let count = 0; count < 13; count++) {
    context.evalSync("new Point(1).x");
    isolate.collectGarbage();
    expect(tierOf("Point")).toBe("interpreter");
  }
});

test("a template in two-byte source keeps its array", () => {
  const { context, age, tierOf } = start(`"€";
    function plain() { return 1 }
    function template() { return ((strings) => strings)\`text\` }
    var strings = template(); plain();`);
  age();
  expect([tierOf("plain"), context.evalSync("template() === strings")]).toEqual(["lazy", true]);
});
