import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, run } from "./oracle.ts";

const document = fc.json({ stringUnit: "binary", maxDepth: 4 });
const anyText = fc.string({
  unit: fc.nat(0xffff).map((unit) => String.fromCharCode(unit < 0x8000 ? unit & 0xff : unit)),
});
/** Versions of Node differ on a missing colon, and on whether they add a line and column. */
const parse = String.raw`(text) => {
  try {
    return JSON.stringify(JSON.parse(text));
  } catch (error) {
    const message = String(error).replace(/ \(line.*/, "");
    return /Expected ':'|Unexpected (string|number|token|end)/.test(message) && text.includes("{") ? error.name : message;
  }
}`;

test("parse and stringify give back Node's text", () => {
  const gap = fc.constantFrom(undefined, 2, 20, "\t", "→");
  agreesWithNode("(text, gap) => JSON.stringify(JSON.parse(text), null, gap)", [fc.oneof(document, fc.json()), gap]);
});

test("a damaged document fails in Node's words", () => {
  const damage = fc.constantFrom("", ...'{}[]":,\\0-.e\nux', "\\u12", "tru");
  const damaged = fc
    .tuple(fc.json({ maxDepth: 3 }), fc.nat(), fc.nat(2), damage)
    .map(
      ([text, place, cut, added]) =>
        text.slice(0, place % text.length) + added + text.slice((place % text.length) + cut),
    );
  agreesWithNode(parse, [damaged], { numRuns: 3000, examples: [[""], ["undefined"], ["\ufeff1"], ['"\\']] });
});

test("numbers are read exactly", () => {
  agreesWithNode("JSON.parse", [fc.stringMatching(/^-?(0|[1-9]\d{0,19})(\.\d{1,18})?([eE][+-]?\d{1,3})?$/)], {
    numRuns: 2000,
  });
});

test("any string is quoted as in Node, and reads back", () => {
  agreesWithNode("(a, b) => [JSON.stringify({ [a]: b }), JSON.parse(JSON.stringify(a + b))]", [anyText, anyText]);
});

test("guest code runs in the specification's order, and may change what is being written", () => {
  const source = `(text, mode) => {
    const log = [];
    const watch = (value) => Object(value) !== value ? value : new Proxy(value, {
      get: (target, key) => (log.push(String(key)), watch(target[key])),
    });
    const value = JSON.parse(text, (key, value) => (log.push(key), value === null ? undefined : value));
    const odd = { get first() { delete this.gone; return new Number(1); }, gone: 1, date: new Date(0), value, f() {} };
    const replacer = [undefined, (key, value) => (log.push(key), value), ["value", "a", 0, "first"]][mode % 3];
    return [JSON.stringify(mode < 3 ? odd : watch(value), replacer), log];
  }`;
  agreesWithNode(source, [fc.json({ maxDepth: 3 }), fc.nat(5)]);
});

test("a reviver is given the source of primitives that are still as they were parsed", () => {
  const source = `const seen = [];
    JSON.parse('[1.0, {"a": "\\\\u0041"}, 3]', function (key, value, { source }) { this[2] &&= 4; seen.push(source); return value; });
    [seen, JSON.stringify({ big: JSON.rawJSON("1e1000") })]`;
  expect(run(source)).toEqual([["1.0", '"\\u0041"', undefined, undefined, undefined], '{"big":1e1000}']);
});

test("a circle is described as in Node", () => {
  const source = `(links) => {
    const first = { lead: [] };
    let last = first.lead;
    for (let link = 0; link < links; link++) last = last[link % 2 ? "next" : 0] = link % 2 ? [] : {};
    last[Array.isArray(last) ? 0 : "back"] = first.lead;
    try { JSON.stringify(first); } catch (error) { return error.message; }
  }`;
  agreesWithNode(source, [fc.nat(6)], { numRuns: 30 });
});

test("depth never reaches the host's stack", () => {
  const nested = `JSON.parse("[".repeat(2e5) + "]".repeat(2e5))`;
  expect(run(`${nested}.length`)).toBe(1);
  expect(run(`try { JSON.stringify(${nested}); } catch (error) { error.name; }`)).toBe("RangeError");
});

test("numbers of every length are written and read as in Node", () => {
  const source = `(seed) => {
    const numbers = [];
    for (let digits = 1; digits <= 19; digits++) {
      for (let power = -8; power < 17; power++) numbers.push((((seed * (power + 9.5)) % 1) * 10 ** power).toPrecision(digits));
    }
    return JSON.stringify(JSON.parse("[" + numbers + "]"));
  }`;
  agreesWithNode(source, [fc.double({ min: -99, max: 99, noNaN: true }).map((number) => number + Math.PI)], {
    numRuns: 200,
  });
});
