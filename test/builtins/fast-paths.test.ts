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

test("flat and flatMap copy packed arrays whole, and skip holes", () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(fc.array(tie("item")), fc.array(fc.integer()), fc.sparseArray(tie("item"), { maxLength: 3 })),
    item: fc.oneof({ maxDepth: 3 }, fc.constantFrom(1, 2.5, "a", undefined), tie("tree")),
  }));
  const source = `(tree, depth, copies) => {
    const wide = Array(copies).fill(tree);
    return [tree.flat(depth), [wide, new Proxy([tree], {})].flat(depth), wide.flatMap((each) => each), [wide].flatMap((each) => each)].map((list) => JSON.stringify(list));
  }`;
  agreesWithNode(source, [tree, fc.constantFrom(0, 1, 2, 3, Infinity), fc.constantFrom(1, 2, 3, 4, 1100)], {
    numRuns: 150,
  });
});

test("short strings are replaced in, repeated and padded", () => {
  const source = `(text, sought, other, count) => [text.replace(sought, other), text.replaceAll(sought, other),
    text.padStart(count, other), text.padEnd(count), text.repeat(count), text.replace(/(a)(b)?/, other), text.replace(/(b)/g, other)]`;
  const inputs = [textOf("aab✓", 30), textOf("ab✓", 2), textOf("x✓$&12`", 4), fc.integer({ min: -1, max: 50 })];
  agreesWithNode(source, inputs, { numRuns: 1500 });
});

test("percent-encoding, on both sides of the length that fits the scratch area", () => {
  const source = `(part, count) => [encodeURI, encodeURIComponent, escape].map((encode) => encode(part.repeat(count)))
    .flatMap((text) => [text, unescape(text), decodeURI(text.replaceAll("%u", "")), decodeURIComponent(text)])`;
  const count = fc.constantFrom(1, 2, 53, 71, 213, 214, 640, 641, 1920, 1921);
  agreesWithNode(source, [textOf([..."a/ %é✓😀"], 4), count], { numRuns: 200 });
  agreesWithNode(source.replace(", escape]", "]"), [textOf([..."a/ %é✓😀"], 4), count], { numRuns: 200 });
});

test("named groups are in order, with or without a shape of their own", () => {
  const source = `(count, text) => {
    const pattern = new RegExp(Array.from({ length: count }, (_, n) => (n % 3 ? "(?<g" + n + ">a)?" : "(b)?")).join("") + "(?<__proto__>c)?");
    return [text, "ba", text].map((each) => pattern.exec(each).groups).map((groups) => [Object.getPrototypeOf(groups), Object.entries(groups)]);
  }`;
  agreesWithNode(source, [fc.nat(40), textOf("abc", 6)], { numRuns: 100 });
});

test("rest elements, long literals, and extremes of many numbers", () => {
  const source = `(list) => {
    const [, ...rest] = list;
    return [rest, [...list, , 1.5, ...rest, "a"], Math.max(0, -0, ...list, -1), Math.min(0, -0, ...list, 1), Math.max(...list), Math.min(...list)];
  }`;
  const item = fc.constantFrom(-0, 0, 3, -2, 0.5, NaN, "7", undefined);
  agreesWithNode(source, [fc.oneof(fc.array(item), fc.array(fc.double()), fc.sparseArray(item, { maxLength: 5 }))]);
});

test("two Sets combine as a Set does with something like one", () => {
  const source = `const sizes = [0, 3, 300, 700], wrong = [];
    const like = (set) => ({ size: set.size, has: (key) => set.has(key), keys: () => [...set].values() });
    const make = (size, stride) => new Set(Array.from({ length: size }, (_, n) => (n % 2 ? n * stride : "k" + n * stride)));
    const show = (result) => String(typeof result === "boolean" ? result : [...result]);
    for (const name of ["union", "intersection", "difference", "symmetricDifference", "isSubsetOf", "isSupersetOf", "isDisjointFrom"])
      for (const left of sizes.map((size) => make(size, 1)))
        for (const right of [left, ...sizes.flatMap((size) => [make(size, 1), make(size, 3), make(size, -1.5)])])
          if (show(left[name](right)) !== show(left[name](like(right)))) wrong.push([name, left.size, right.size]);
    wrong`;
  expect(run(source)).toEqual([]);
});

test("defineProperties reads every descriptor before it defines anything", () => {
  const source = `(kinds, isTaken) => {
    const object = isTaken ? { b: 0 } : {};
    const all = [{ value: 1 }, { value: 2.5, writable: true, enumerable: true }, { get() { return 3; } }, { set: 4 }, { value: 5, get() {} },
      6, object, Object.create(object), { get value() { return Reflect.ownKeys(object).length; } }];
    let outcome = "done";
    try { Object.defineProperties(object, { value: all[kinds[0]], b: all[kinds[1]], c: all[kinds[2]] }); } catch (error) { outcome = error.name; }
    return [outcome, JSON.stringify(Object.getOwnPropertyDescriptors(object)), object.c];
  }`;
  const kind = fc.oneof(fc.nat(2), fc.nat(8));
  agreesWithNode(source, [fc.tuple(kind, kind, kind), fc.boolean()]);
});

test("a bound function's name and length", () => {
  const source = `(which, values) => {
    const renamed = Object.defineProperty((a) => {}, "name", { value: 3 });
    const target = [function named(a, b) { return [this, ...arguments]; }, Math.max, renamed, class { static length = 9; }][which];
    const bound = target.bind(...values).bind(...values);
    return [Object.getOwnPropertyDescriptors(target.bind(...values)), bound.name, bound.length, which === 1 && bound(4)];
  }`;
  agreesWithNode(source, [fc.nat(3), fc.array(fc.nat(9), { maxLength: 5 })], { numRuns: 100 });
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
