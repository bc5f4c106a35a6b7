import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { runInThisContext } from "node:vm";
import { expect, test } from "vitest";
import { blocking, cachedSnapshot, DataCloneError, evaluate, Isolate } from "../../src/index.ts";
import { contextWith } from "./support.ts";

test("a query builder is awaited once, and its connection stays on the host", async () => {
  class Query {
    client = { password: "secret" };
    runs = 0;
    // biome-ignore lint/suspicious/noThenProperty: it is a thenable.
    then(...handlers) {
      return Promise.resolve(++this.runs).then(...handlers);
    }
  }
  const query = new Query();
  const source = "(async (result) => [result.client, await result])(find())";
  expect(await contextWith({ find: () => query }).eval(source)).toEqual([undefined, 1]);
  expect(query.runs).toBe(1);
});

test("a timer is its number, and shows nothing of the host's other timers", async () => {
  const source = `let isCleared = true;
    const timer = setTimeout(() => { isCleared = false; }, 1);
    clearTimeout(timer);
    const immediate = setImmediate(() => {});
    new Promise((resolve) => setTimeout(() => resolve([typeof timer, immediate, isCleared]), 2))`;
  const timers = { setTimeout, clearTimeout, setImmediate };
  // A deterministic isolate does not pause in so short a script, so no callback finds it busy.
  const context = contextWith(timers, { deterministic: true });
  expect(await context.eval(source)).toEqual(["number", undefined, true]);
});

test.each([
  ["A URL", new URL("https://example.com")],
  ["A Response", new Response("text")],
  ["An Intl.NumberFormat", new Intl.NumberFormat()],
  ["An EventEmitter", new EventEmitter()],
  ["An EventEmitter", new PassThrough()],
  ["A WeakMap", new WeakMap()],
  ["Symbol(id)", Symbol("id")],
])("%s is refused, by its place", (name, value) => {
  expect(() => evaluate("1", { globals: { job: { value } } })).toThrow(`${name}, at job.value, cannot be copied`);
});

test("a collection with a tag of its own keeps its entries", () => {
  class Cache extends Map {
    get [Symbol.toStringTag]() {
      return "Cache";
    }
  }
  expect(evaluate("cache", { globals: { cache: new Cache([[1, 2]]) } })).toEqual(new Map([[1, 2]]));
});

test("an error keeps its message when its cause cannot cross", () => {
  const fail = () => {
    throw new RangeError("refused", { cause: new Response() });
  };
  expect(evaluate("try { fail() } catch (error) { String(error) }", { globals: { fail } })).toBe("RangeError: refused");
});

test("an export that cannot cross throws only when it is read", async () => {
  const context = contextWith();
  const main = "export const id = Symbol(), seen = new WeakSet(), all = { seen, id, one: 1 }, two = () => 2";
  context.setModules({ main });
  const exports = await context.import("main");
  expect([exports.two(), { ...exports.all }]).toEqual([2, { one: 1 }]);
  for (const read of [() => exports.id, () => exports.seen, () => exports.all.seen])
    expect(read).toThrow(DataCloneError);
});

test.each([
  ["Use globals, modules", () => evaluate("price", { price: 1 })],
  ["must be an object, not null", () => evaluate("1", null)],
  ["Only a function", () => blocking(Promise.resolve())],
  ["array of identifiers", () => contextWith().compileFunction("a", { parameters: "a" })],
  ["array of identifiers", () => contextWith().compileFunction("a", { parameters: ["a, b"] })],
  [
    "data.json: Expected",
    () => {
      const context = contextWith();
      context.setModules({ "data.json": "{,}" });
      return context.eval("import('data.json', { with: { type: 'json' } })");
    },
  ],
  ["must be a string", () => cachedSnapshot({ path: "none", create() {} })],
  ["not a snapshot", () => cachedSnapshot({ path: "none", key: "", create() {} })],
])("a mistake says: %s", async (message, action) => {
  await expect(async () => action()).rejects.toThrow(message);
});

test("a method that objects share gets each as this, and a plain function stays one", () => {
  const source = `function own() { return this.n; } function plain() {}
    [1, 2, 3].map((n) => ({ n, own, again: own, plain }))`;
  const check = `(rows) => rows.map((row) => [row.own(), row.own === row.again, row.plain === rows[0].plain])`;
  const expected = [1, 2, 3].map((n) => [n, true, true]);
  expect(runInThisContext(check)(evaluate(source))).toEqual(expected);
  expect(evaluate(check)(runInThisContext(`{ ${source} }`))).toEqual(expected);
});

test("names that shared a function in a snapshot cannot be bound to two", () => {
  const ignore = () => {};
  const snapshot = contextWith({ log: ignore, warn: ignore }).isolate.snapshot();
  const two = { globals: { log: () => 1, warn: () => 2 } };
  expect(() => Isolate.restore(snapshot, two)).toThrow("log and warn are one function");
  const copy = Isolate.restore(snapshot, { globals: { warn: () => 2 } });
  expect(copy.contexts[0].evalSync("[log(), warn()]")).toEqual([2, 2]);
  expect(() => Isolate.restore(copy.snapshot(), two)).toThrow("one function");
});

test("an isolate is disposed of once, whatever its listener does", () => {
  const isolate = new Isolate();
  isolate.on("dispose", () => {
    isolate.dispose();
    throw new Error("from the listener");
  });
  expect(() => isolate.dispose()).toThrow("from the listener");
  expect(isolate.isDisposed).toBe(true);
});
