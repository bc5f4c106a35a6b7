// A function's variables and temporaries share one frame, and must not see each other's values.
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

const context = new Isolate().createContext();

const STARTS = [
  "(function () { BODY })()",
  "(function (a = [1, 2]) { BODY })()",
  "(function ({ length }, ...rest) { arguments; BODY })('')",
  "(function* () { BODY; yield; })().next()",
  "(async function () { BODY })()",
  "(async function (a) { BODY; await a; })()",
  "(async function () { await 0; BODY })()",
  "(async ([a]) => { BODY; await a; })([1])",
  "({ async method() { super.x; await this; BODY } }).method()",
  "(async function* () { BODY; yield; })().next()",
  "new (class { field = [1]; constructor() { BODY } })()",
  "new (class extends Object { constructor() { super(); BODY } })()",
  "(class { static field = [1, 2]; static { BODY } })",
];

test.each(STARTS)("a var starts as undefined in %s", async (start) => {
  const body = "var first, second, third; seen = [first, second, third]";
  const source = `var seen = null; Promise.resolve(${start.replace("BODY", body)}).then(() => seen)`;
  expect(await context.eval(source)).toStrictEqual([undefined, undefined, undefined]);
});

test("a call by a dynamic name has a receiver only in `with`", () => {
  const source = `(function () {
    function self() { "use strict"; return this?.name }
    eval("var declared = self");
    with ({ name: "outer", held: self }) with ({ name: "inner" }) return [held(), declared(), self()];
  })()`;
  expect(context.evalSync(source)).toStrictEqual(["outer", undefined, undefined]);
});

test("wide calls nest as deep as narrow ones", () => {
  const calls = `${`count(${"0,".repeat(250)}`.repeat(70)}0${")".repeat(70)}`;
  expect(context.evalSync(`var count = (...values) => values.length; ${calls}`)).toBe(251);
});

test("an operand keeps its value, in whatever order the writes around it are found", () => {
  const source = "(function (a) { for (; a < 9; a = a + a++) a = a + (a = 1); return a })(1)";
  expect(context.evalSync(source)).toBe(10);
});

test.each([0, 1, 127, 128, 129, 256, 20_000])("a pattern may have %i keys before its rest", async (count) => {
  const keys = Array.from({ length: count }, (_, n) => [`k${n}: x`, `["k" + ${n}]: x`, `${n}: x`][n % 3]);
  const pattern = `{ ${[...keys, "...rest"]} }`;
  const object = `Object.fromEntries(Array.from({ length: ${count + 2} }, (_, n) => [n % 3 < 2 ? "k" + n : n, n]))`;
  const source = `(async () => { var x, rest; (${pattern.replace("...", "[await 'none']: x, ...")} = ${object});
    return [rest, ((${pattern.replaceAll(": x", ": {}")}) => rest)(${object})].map(Object.values) })()`;
  for (const values of await context.eval(source)) expect(values.sort((a, b) => a - b)).toEqual([count, count + 1]);
});

test.each([
  ["too many parameters", `(function (${Array.from({ length: 17_000 }, (_, n) => `p${n}`)}) {})()`],
  ["too many awaits and yields", `(function* () { ${"yield;".repeat(66_000)} })()`],
])("a function with %s is refused as such", (message, source) => {
  expect(() => context.evalSync(source)).toThrow(message);
});
