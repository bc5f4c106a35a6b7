import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { context, run } from "./oracle.ts";

const inNode = (source) => structuredClone(runInNewContext(source, {}, "test.js"));

test.each([
  "function f() { return new Error('boom'); } f().stack",
  "class A { m() { return new TypeError('x'); } } new A().m().stack",
  "class A { constructor() { this.e = new Error('x'); } } new A().e.stack",
  "class Mine extends Error {} function f() { return new Mine('x'); } f().stack",
  "[1].map(function each() { return new Error('x'); })[0].stack",
  "const o = { name: 'N', message: 'm' }; function f() { Error.captureStackTrace(o, f); } function g() { f(); } g(); o.stack",
  "Error.stackTraceLimit = 1; function f() { return Error('x'); } f().stack",
  "class A { static m() { return new Error('x'); } } A.m().stack",
  "function A() {} A.prototype.m = function () { return new Error('x'); }; new A().m().stack",
  "const o = { a: {} }; o.a.m = () => new Error('x'); o.a.m().stack",
  "({ m: function named() { return new Error('x'); } }).m().stack",
  "function make() { return () => new Error('x'); } Object.create({ m: make() }).m().stack",
  "function make() { return () => new Error('x'); } const f = make(); ({ a: f, b: f }).a().stack",
  ...[
    "function f() { return new Error().stack; } f.call([])",
    "const o = {}; o.m = function () { return new Error().stack; }; o.m()",
    "({ get g() { return new Error().stack; } }).g",
    "new (class A { constructor() { this.stack = new Error().stack; } })().stack",
  ].map((use) => `Error.prepareStackTrace = (e, [top]) => [top.getTypeName(), top.getMethodName()].join(); ${use}`),
  "function f() { return new Error('x'); } f.call(null, 1, 2, 3, 4).stack",
  "try { JSON.parse('{'); } catch (e) { e.stack }",
  "try { 'a'.repeat(-1); } catch (e) { e.stack }",
  "function f() { return eval('eval(\"new Error(1)\")'); } f().stack",
  "new Function('return new Error(1)')().stack",
  "eval('new Error(1)\\n//# sourceURL=test.js.eval').stack",
  "Error.stackTraceLimit = 0; new Error('x').stack",
  "Error.stackTraceLimit = undefined; String(new Error('x').stack)",
  "const e = new Error('x'); e.stack = 'mine'; e.stack",
  "const e = new Error('x'); Object.create(e).stack",
  "Error.prepareStackTrace = (e, [top]) => [top.getFileName(), top.getLineNumber(), top.getFunctionName(), new Error('inner').stack.slice(0, 12)].join(); (function f() { return new Error().stack; })()",
])("stack of %s", (source) => {
  const lines = (stack) =>
    stack.split("\n").filter((line, index) => index === 0 || /test\.js|\(<anonymous>\)/.test(line));
  const withoutColumns = (stack) => lines(stack).map((line) => line.replace(/:\d+(\)?)$/, "$1"));
  const expected = withoutColumns(inNode(source));
  const last = expected.findLastIndex((line) => line.includes("test.js"));
  expect(withoutColumns(run(source))).toEqual(expected.slice(0, Math.max(last, 0) + 1));
});

test.each([
  "const o = {}; o.f()",
  "const o = { f() { return {}; } }; o.f(1, 2)\n  .g()",
  "const o = {}; (0, o['f'])()",
  "const o = { a: {} }, k = 'a'; o?.[k]?.f()",
  "(function () {}).f()",
  "new Map(1)",
  "const o = { [Symbol.iterator]: () => ({}) }; for (const x of o);",
  "(function ([a]) {})({})",
  "class A extends (() => 1) {}",
  "class A { #m() {} static f(o) { o.#m(); } } A.f({})",
  "class A { static #m() {} static f(o) { o.#m(); } } A.f({})",
  "const a = 1; new a()",
  "class A {} A()",
  "x; let x",
  "1n + 1",
  "+Symbol()",
  "({}) instanceof 1",
  "Object.create(null) + ''",
  "new Promise(1)",
  "BigInt(1.5)",
  "(1).toFixed(101)",
  "Date.prototype.getTime.call({})",
])("message of %s", (source) => {
  const caught = `try { ${source} } catch (e) { String(e) }`;
  expect(run(caught)).toBe(inNode(caught));
});

test("a stack goes on through the functions that await", async () => {
  const source = `async function a() { await 1; null.x; }
    async function b() { await 1; await a().then((x) => x); }
    async function c() { try { await b(); } catch (e) { return e.stack; } }
    c()`;
  const stack = await context.eval(source, { filename: "test.js" });
  expect(stack.split("\n").slice(1)).toEqual([
    "    at a (test.js:1:36)",
    "    at async b (test.js:2:35)",
    "    at async c (test.js:3:32)",
  ]);
});

test("a message runs no guest code and stays short", () => {
  const hostile = "new Proxy({}, new Proxy({}, { get() { for (;;); } }))";
  expect(() => run(`new Promise(${hostile})`)).toThrow("Promise resolver [object Object] is not a function");
  expect(run("try { new Promise('x'.repeat(1e6)); } catch (e) { e.message.length }")).toBeLessThan(200);
});

test.each([
  ["inner()", "[...outer()]"],
  ["inner()", "[outer().next().value]"],
  ["inner()", "{ const it = outer(); it.next(); [it.throw(1).value] }"],
  ["inner()", "{ const it = outer(); it.next(); [it.return(1).value] }"],
  ["inner().wrap()", "[...outer()]"],
  ["inner()", "Error.stackTraceLimit = 2; [outer().next().value].map((text) => text.split('\\n', 2).join('\\n'))"],
])("a stack has the generators that wait in yield* %s: %s", (delegate, use) => {
  const source = `function* inner() { try { yield new Error().stack; } finally { yield new Error().stack; } }
    inner.prototype.wrap = function () { return { [Symbol.iterator]: () => ({ next: () => this.next() }) }; };
    function* middle() { yield* ${delegate}; }
    function* outer() { yield* middle(); }
    ${use}`;
  const lines = (stacks) => stacks.map((stack) => stack.match(/at (inner|middle|outer) \(test.js:\d+/g));
  expect(lines(run(source))).toEqual(lines(inNode(source)));
});

test("a generator that delegates to itself throws", () => {
  const source = `function* again() { yield* inner; } function* outer() { yield* inner; }
    const inner = again();
    try { outer().next(); } catch (error) { error.message }`;
  expect(run(source)).toBe("Generator is already running");
});

test("each of a function's many places is right, the first time and again", () => {
  const lines = Array.from({ length: 30 }, (_, index) => `${" ".repeat(index)}stacks.push(new Error().stack);`);
  const stacks = run(`const stacks = []; function make() {\n${lines.join("\n")}\n} make(); make(); stacks`);
  const places = lines.map((_, index) => `at make (test.js:${index + 2}:${index + 13})`);
  expect(stacks.map((stack) => stack.split("\n")[1].trim())).toEqual([...places, ...places]);
});

test.each([
  "Map.prototype.size",
  "Set.prototype.size",
  "new (new Proxy(function () {}, { construct: () => 1 }))",
  "'a' in new Proxy(Object.freeze({ a: 1 }), { has: () => false })",
  "(function* () {})().next.call({})",
  "Atomics.load([], 0)",
  "Uint8Array.from(null)",
])("%s is refused in Node's words", (source) => {
  const guarded = `try { ${source} } catch (error) { error.message }`;
  expect(run(guarded)).toBe(inNode(guarded));
});
