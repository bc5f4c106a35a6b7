import { expect, test } from "vitest";
import { parse, parseFunction } from "../src/index.ts";

function* functionsIn(node) {
  if (node === null || typeof node !== "object") return;
  if (node.params) yield node;
  for (const child of Object.values(node)) yield* functionsIn(child);
}

/** The first summary, as its sorted free names (`=` marks the assigned), private names and flags. */
function describeSummary(source, summaries) {
  const { summary } = [...functionsIn(parse(source, { lazy: true, summaries }))].find((node) => node.summary);
  const names = summary.freeNames.map((name) => (summary.assignedNames.includes(name) ? `${name}=` : name));
  const flags = Object.keys(summary).filter((key) => summary[key] === true);
  return [...names.sort(), ...summary.privateNames.map((name) => `#${name}`), ...flags].join(" ");
}

test.each([
  ["function f(a) { var b; a; b; c; f; d.e; ({ g: h, i }) }", "c d f h i"],
  ["x = function f() { f; a; var a; b; function b() {} }", ""],
  ["function f() { { let a } a; for (let b of c) b; try {} catch (e) { e } }", "a c"],
  ["function f(a = b) { var b }", "b"],
  ["function f() { a = 1; b++; [c, { d = e }] = g; for (h in i); j.k = 1 }", "a= b= c= d= e g h= i j"],
  ["function f() { a; function g() { a = 1; let b; b = 1 } b }", "a= b"],
  ["a; x = (b = a, [c] = d) => { b; c }", "a d"],
  ["function f() { a => a; (b, c = 1) => b; async (d) => d; async(e) }", "async e"],
  ["function f() { a: for (;;) break a; (class B extends C { m() { B } }) }", "C"],
  [
    "function f() { 'use strict'; () => { this; arguments; new.target } }",
    "strict usesThis usesArguments usesNewTarget",
  ],
  ["function f() { function g() { this; arguments } class A { x = this } }", ""],
  ["x = (a = this) => { arguments }", "arguments usesThis usesArguments"],
  ["this; x = () => {}", ""],
  ["x = { get: (a) => a + b + this.c }", "b usesThis"],
  ["x = [(a) => (b) => (c = a + b)]", "c="],
  ["const f = async (a) => await b(a)", "b"],
  ["function f() { function g() { eval('') } }", "eval usesEval"],
  ["function f() { eval?.(''); (0, eval)('') }", "eval"],
  ["x = { m() { () => super.a } }", "usesThis usesSuperProperty"],
  ["class A extends B { constructor() { super() } }", "strict usesThis usesNewTarget usesSuperCall"],
  ["class A { m() { this.#a; class B { #b; n() { #b in this } } } #a }", "#a strict usesThis"],
])("%s has the summary %j", (source, expected) => {
  expect(describeSummary(source)).toBe(expected);
  expect(describeSummary(source, new Map())).toBe(expected);
});

test("functions that are likely to be called at once are parsed in full", () => {
  const source = "(function () { a })(); !function () { a }(); (async () => { a })(); f(function () { a })";
  const sizes = [...functionsIn(parse(source, { lazy: true }))].map((node) => node.body.body.length);
  expect(sizes).toEqual([1, 1, 1, 0]);
});

test("an arrow without braces is preparsed only where it is stored", () => {
  const source = "const a = (x) => x; f((x) => x, [(x) => x], { b: (x) => x }); { const c = (x) => x }";
  const preparsed = [...functionsIn(parse(source, { lazy: true }))].map((node) => node.summary !== undefined);
  expect(preparsed).toEqual([true, false, true, true, false]);
});

test("parseFunction jumps over inner functions, and gives the same without the cache", () => {
  const source = "function f() { function g() { return a } return g }";
  const summaries = new Map();
  const { start, end } = parse(source, { lazy: true, summaries }).body[0];
  const location = { start, end, kind: "declaration", strict: false };
  const expected = parseFunction(source, location, { lazy: true });
  expect(expected.body.body[0].summary.freeNames).toEqual(["a"]);
  expect(parseFunction(source.replace("return a", "@@@@@@@@"), location, { lazy: true, summaries })).toEqual(expected);
});

test("an arrow in the head of a for-in ends where it did", () => {
  const node = parseFunction("for (var f = () => a in b = c);", { start: 13, end: 20, kind: "arrow", strict: false });
  expect(node.body.name).toBe("a");
});
