import fc from "fast-check";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { agreesWithNode, run } from "./oracle.ts";
import { RANDOM_OBJECTS } from "./random-objects.ts";

const inNode = (source) => new Function(`return eval(${JSON.stringify(source)})`)();

test("caches never change what an access does, whatever happens to shapes and prototypes", () => {
  agreesWithNode(RANDOM_OBJECTS, [fc.nat(1e6), fc.constant(300)], { numRuns: 300 });
});

test.each([
  "function P(x) { this.x = x; } const all = [1, 1.5, 2, 'a', 2.5].map((x) => new P(x)); all[1].x += 1; all.map((p) => p.x)",
  "const a = { x: 0.5 }; const b = { ...a }; const held = a.x; a.x = 1.5; [held, a.x, b.x]",
  "function T(n) { this.next = n ? new T(n - 1) : null; for (let i = 0; i < 9; i++) this['f' + i] = n; } new T(40).next.f8",
  "const o = {}; for (let i = 0; i < 5000; i++) { o['k' + i] = i; delete o['k' + (i - 3)]; } Object.keys(o)",
  "const o = {}; for (const i of [9e3, 5, 2 ** 32 - 2, 2 ** 32 - 1, -1, 70, 2 ** 30]) o[i] = 1; Object.keys(o)",
  "const a = []; for (let i = 2999; i >= 0; i--) a[i] = i; [a.length, a.reduce((x, y) => x + y)]",
  "const a = [1, 2, 3]; Object.defineProperty(a, 1, { configurable: false }); a.length = 0; a",
  "const read = (a) => a[1]; const p = {}; const o = Object.create(p); [read(o), (p[1] = 'new'), read(o)]",
  "function f() {} f.extra = 1; delete f.length; Object.defineProperty(f, 'name', { value: 'g' }); [f.name, f.length, f.extra]",
  "function f(a, b) { a = 5; arguments[1] = 6; Object.freeze(arguments); a = 7; return [arguments[0], b]; } f(1, 2)",
  "let o = { deep: 1 }; for (let i = 0; i < 20000; i++) o = Object.create(o); [o.deep, o.absent, 'deep' in o]",
  "const t = new Int8Array(2); t[5] = 1; t['1.5'] = 1; t['-0'] = 1; t.other = 1; Reflect.ownKeys(t)",
  "const p = {}, o = Object.create(p); Object.setPrototypeOf(p, new Int8Array(1)); o.Infinity = 1; Object.keys(o)",
  "const s = Symbol(), seen = []; Object.assign({ set b(_) { seen.push(this[s]); } }, { [s]: 1, b: 2 }); seen",
  "['length', 'name'].map((key) => { function* f() {} delete f[key]; return Reflect.ownKeys(Object.defineProperty(f, key, {})); })",
  "const s = Symbol(), o = { ...{ [s]: 1, b: 2 } }; [o[s], o.b]",
  "class A { #x = 1; static read(o) { return o.#x; } } A.read(Object.freeze(new A()))",
])("%s", (source) => {
  expect(run(source)).toEqual(inNode(source));
});

test.each([500, 600, 1000])("objects of %i fields that become dictionaries meet the memory limit cleanly", (count) => {
  const fields = Array.from({ length: count }, (_, index) => `k${index}: 1`);
  const source = `for (const kept = []; ; ) { const o = { ${fields} }; delete o.k1; kept.push(o); }`;
  const context = new Isolate({ limits: { memoryMb: 24 } }).createContext();
  expect(() => context.evalSync(source)).toThrow(expect.objectContaining({ limit: "memory" }));
  expect(context.evalSync("({ a: 1 }).a")).toBe(1);
});

test.each([
  "null.x",
  "undefined[1] = 2",
  "'a' in 'b'",
  "Object.freeze({ a: 1 }).a = 2",
  "Object.seal({}).a = 2",
  "({ get a() {} }).a = 1",
  "'text'.a = 1",
  "delete Object.freeze([1])[0]",
  "Object.defineProperty(Object.freeze({ a: 1 }), 'a', { value: 2 })",
  "Object.defineProperty({}, 'a', { get: 1 })",
  "const a = {}; a.__proto__ = Object.create(a)",
  "Object.create(1)",
  "[].length = -1",
  "new Proxy({}, { set() {} }).a = 1",
  "const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); proxy.a",
  "new Proxy(Object.freeze({ a: 1 }), { get: () => 2 }).a",
  "class A { #x; static read(o) { return o.#x; } } A.read({})",
  "missing = 1",
])("the error of %s is worded as Node's is", (statements) => {
  const source = `"use strict"; try { ${statements}; } catch (error) { String(error); }`;
  expect(run(source)).toBe(inNode(source));
});
