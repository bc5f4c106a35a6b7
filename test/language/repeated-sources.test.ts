// The code of a source that comes again is reused, which nothing in the guest may show.
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { parser } from "../../packages/parser/src/index.ts";
import { Isolate } from "../../src/index.ts";

const LONG = `/* ${"-".repeat(300)} */`;

test.each([
  ["template objects", "const all = times(() => new Function('tag', 'return tag`a`')((s) => s)); new Set(all).size"],
  ["functions and prototypes", "new Set(times(() => Function('')).flatMap((f) => [f, f.prototype])).size"],
  [
    "private names",
    "const [a, , , b] = times(() => eval('(class { #x; static has(o) { return #x in o } })')); a.has(new b())",
  ],
  ["the scope of a direct eval", "[1, 2].flatMap((x) => [...times(() => eval('x')), ...times((y, x) => eval('x'))])"],
  [
    "strictness",
    "[times(() => eval('var v; typeof (function () { return this })()')), times(() => { 'use strict'; return eval('var v; typeof (function () { return this })()') })]",
  ],
  [
    "where the parameters end",
    "times(() => Function('a', '/*\\n) {\\n*/')); try { Function('a\\n) {\\n/*', '*/'); 0 } catch (e) { e.name }",
  ],
  [
    "a function's text as eval code",
    "times(() => Function('return typeof anonymous')()).concat(times(() => (0, eval)('(function anonymous(\\n) {\\nreturn typeof anonymous\\n})')()))",
  ],
  [
    "lazy inner functions",
    `times((_, i) => Function('n', '${LONG} function twice() { return 2 * n } return twice()')(i))`,
  ],
  [
    "each kind of function",
    `[function () {}, function* () {}, async function () {}, async function* () {}].flatMap(({ constructor }) => times(() => { const f = constructor('a', 'b', '${LONG} return 1'); return [f.name, f.length, String(f), Object.hasOwn(f, 'prototype'), String(f())] }))`,
  ],
  ["syntax errors", "times(() => { try { eval('1 +') } catch (e) { return e.name } })"],
])("%s", (_, code) => {
  const source = `const times = (action) => Array.from({ length: 4 }, action); JSON.stringify(eval(${JSON.stringify(code)}))`;
  expect(new Isolate().createContext().evalSync(source)).toBe(runInNewContext(source));
});

test("a source is parsed twice at most, and an error still names the file that it came as", () => {
  let parses = 0;
  function parse(source, options) {
    parses++;
    return parser.parse(source, options);
  }
  const context = new Isolate({ parser: { ...parser, parse } }).createContext();
  for (let round = 0; round < 5; round++) context.evalSync("1 + 1");
  expect(parses).toBe(2);
  for (const filename of ["a.js", "a.js", "a.js", "b.js"])
    expect(context.evalSync("new Error().stack", { filename })).toContain(`${filename}:1:1`);
});
