/** The kernel's shortcuts for common cases must give what the full versions do. */

import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, run } from "./oracle.ts";

const textOf = (alphabet, maxLength) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength });

test("toFixed rounds as Node does, at ties too", () => {
  const value = fc.tuple(fc.integer(), fc.constantFrom(1, 8, 97, 1000, 2000, 1e12, 1e-5)).map(([n, d]) => n / d);
  agreesWithNode("(value, digits) => value.toFixed(digits)", [value, fc.nat(17)], { examples: [[1.005, 2]] });
});

test("short decimals are read as Node reads them", () => {
  agreesWithNode("(text) => +text", [textOf("0019..-", 17)], { examples: [["-0"], ["-."], ["."]] });
});

test("ISO dates, whole and with one character changed", () => {
  const source = `(time, length, at, character) => {
    const text = new Date(time).toISOString();
    const cut = length === 19 ? text.slice(0, 19) + "Z" : text.slice(0, length);
    return [text, Date.parse(cut), Date.parse(cut.slice(0, at) + character + cut.slice(at + 1))];
  }`;
  const time = fc.integer({ min: -7e13, max: 26e13 });
  agreesWithNode(source, [time, fc.constantFrom(10, 19, 24), fc.nat(23), fc.constantFrom(..."0123469-:T Z")]);
});

test("localeCompare on ASCII, and where an accent follows", () => {
  agreesWithNode("(a, b) => a.localeCompare(b)", [textOf("aAbB -_1é\u0301\t", 4), textOf("aAbB -_1é\u0301\t", 4)]);
  const printable = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
  agreesWithNode("(list) => list.sort((a, b) => a.localeCompare(b))", [fc.constant(printable)], { numRuns: 1 });
});

test("flat copies packed arrays whole, and skips holes", () => {
  agreesWithNode("(depth) => [[1, [2, , 3]], [{}, [4.5]], ['a'], [, 1]].flat(depth)", [fc.nat(3)], { numRuns: 10 });
});

test("a reviver gets the source text by any means of reading its third argument", () => {
  const source = `[(k, v, c) => c.source, (...all) => all[2].source, function () { return arguments[2].source; },
    function () { return eval("arguments[2].source"); }, (k, v, { source } = {}) => source, (k, v) => v]
    .map((reviver) => JSON.parse("1.0", reviver))`;
  expect(run(source)).toEqual(["1.0", "1.0", "1.0", "1.0", "1.0", 1]);
});

test("a string has its length at a site that has met too many keys to cache", () => {
  const source = `const get = (value, key) => value[key]; get({}, "a"); get({}, "b"); get("four", "length")`;
  expect(run(source)).toBe(4);
});

test("a dictionary is spread, assigned and listed in order, without what was deleted or hidden", () => {
  const source = `(size, gone) => {
    const table = Object.create(null);
    for (let index = 0; index < size; index++) table["k" + index] = index / 2;
    delete table["k" + gone];
    Object.defineProperty(table, "hidden", { value: 1 });
    const { k0, ...rest } = table;
    return JSON.stringify([{ ...table }, rest, Object.assign({ k2: 0 }, table), Object.entries(table)]);
  }`;
  agreesWithNode(source, [fc.nat(600), fc.nat(5)], { numRuns: 15 });
});

test("dates as text, in years of any length", () => {
  const source = "(time) => [new Date(time).toUTCString(), new Date(time).toDateString()]";
  agreesWithNode(source, [fc.integer({ min: -1e14, max: 4e14 })], { examples: [[Number.NaN], [-62198755200000]] });
});
