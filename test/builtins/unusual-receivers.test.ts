/** The shortcuts for frozen arrays, `arguments`, hash tables, long ropes and wide text must give what Node does. */

import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, run, textOf } from "./oracle.ts";

const few = { numRuns: 200 };
const item = fc.constantFrom(0, 1, 1.5, Number.NaN, "a", undefined, null, "hole");
const items = fc.array(item, { maxLength: 9 });

/** Source that makes `list` from `items`, as one of several kinds. */
const LIST_OF_KIND = `
  let list = Array(items.length);
  items.forEach((item, index) => { if (item !== "hole") list[index] = item; });
  if (kind === 1) Object.freeze(list);
  if (kind === 2) Object.seal(list);
  if (kind === 3) Object.setPrototypeOf(list, class extends Array {}.prototype);
  if (kind === 4) list = (function (first, second) { second = "changed"; return arguments; })(...list);
  if (kind === 5) list = (function (first) { delete arguments[1]; arguments.length--; return arguments; })(7, ...list);
  if (kind === 6) list = (function () { "use strict"; arguments.length += 2; return arguments; })(...list);
  if (kind === 7) list = Float32Array.from(list);
  if (kind === 8) list = Int16Array.from(list);
  if (kind === 9) list = Object.freeze(Array(items.length));
  if (kind === 10) list[Symbol.iterator] = function* () { yield "own"; };`;

test("any kind of list is searched, copied, spread and applied", () => {
  const source = `(items, kind, sought) => {
    ${LIST_OF_KIND}
    const { includes, indexOf, lastIndexOf, join, slice, at, concat, toReversed } = Array.prototype;
    const walked = [];
    for (const item of list) walked.push(item);
    const pushed = [0.5];
    const copy = slice.call(list, 1);
    return [
      includes.call(list, sought), indexOf.call(list, sought), lastIndexOf.call(list, sought, 2), at.call(list, -1),
      join.call(list), Object.entries(copy), Object.isFrozen(copy), [...list], [0.5, ...list], walked, Array.from(list),
      Array.of.apply(Array, list), Reflect.apply(Array.of, Array, list), pushed.push(1, 2, 3, ...list), pushed,
      Array.isArray(list) && Object.entries(concat.call(list, [1.5], list)), toReversed.call(list),
    ];
  }`;
  agreesWithNode(source, [items, fc.nat(10), item], { numRuns: 600 });
});

test("an arguments object is iterated as it changes", () => {
  const source = `(function (first, second) {
    const seen = [];
    for (const item of arguments) { seen.push(item); second = "new"; arguments.length = 4; }
    return seen;
  })(1, 2, 3)`;
  expect(run(source)).toEqual([1, "new", 3, undefined]);
});

test("a hash table is spread, assigned and listed", () => {
  const source = `(names, indices, kind, dropped) => {
    const table = kind === 1 ? Object.create(null) : {};
    for (let index = 0; index < names; index++) table["k" + index] = index / 2;
    for (const index of indices) table[index] = index % 3 ? index : 0.5;
    delete table.k3;
    if (kind === 2) Object.freeze(table);
    if (kind === 3) Object.defineProperty(table, dropped, { get: () => "got", enumerable: true });
    if (kind === 4) Object.defineProperty(table, dropped, { value: "hidden", enumerable: false });
    if (kind === 5) Object.defineProperty(table, "__proto__", { value: null, enumerable: true });
    if (kind === 6) for (let round = 0; round < 9; round++) Object.create(table).k1;
    const blank = {};
    const known = new Set([blank]);
    const { [dropped]: _, k5, ...rest } = table;
    const copies = [{ ...table }, Object.assign(blank, table), rest, { ...table, k2: "two", 2: "index" }];
    for (const copy of copies) { copy.k1 = copy[1] = "changed"; delete copy.k7; copy.added = 1; }
    const described = [table, ...copies].map((object) => [JSON.stringify(Object.getOwnPropertyDescriptors(object)), !Object.getPrototypeOf(object)]);
    return [described, Object.values(table), known.has(blank)];
  }`;
  const index = fc.oneof(fc.nat(12), fc.nat(2 ** 32 - 2), fc.nat(5000));
  const indices = fc.oneof(fc.array(fc.nat(12)), fc.array(index, { maxLength: 40, size: "max" }));
  const key = fc.constantFrom("k0", "absent", 2, "4", -1, 0.5);
  agreesWithNode(source, [fc.constantFrom(0, 4, 30, 70), indices, fc.nat(6), key], few);
});

test("text is the same key at either width, and among many", () => {
  const source = `(texts) => {
    const table = {};
    const set = new Set();
    for (const text of texts) { table[text] = text; set.add(text); }
    return texts.map((text) => ("Ж" + text).slice(1)).map((wide) => [table[wide], set.has(wide), wide in []]);
  }`;
  agreesWithNode(
    source,
    [fc.array(fc.oneof(textOf([..."abéЖ\0\u0100"], 9), fc.constantFrom("push", "lastIndexOf")))],
    few,
  );
  const many = `const table = {};
    for (let index = 0; index < 2e4; index++) table["key" + index] = index;
    Object.keys(table).filter((key, index) => table["key" + index] === index).length`;
  expect(run(many)).toBe(2e4);
});

test("case is changed beyond Latin-1", () => {
  const text = textOf([..."aZ éßÿµЖжΣσςΐİıǅǆſK—日😀𐐀𐐨ﬁ\u0301", "\ud801", "\udc00"], 6);
  agreesWithNode("(text) => [text.toUpperCase(), text.toLowerCase()]", [text]);
  const source = `(page) => Array.from({ length: 256 }, (_, low) => "a" + String.fromCharCode(page * 256 + low))
    .map((text) => text.toUpperCase() + text.toLowerCase()).join()`;
  agreesWithNode(source, [fc.nat(255)], { numRuns: 40, examples: [[1], [2], [3], [0x1e], [0x1f], [0x21], [0x2c]] });
});

test("locales are not taken for one another", () => {
  const source = `(left, right, locale, numeric) => [
    left.localeCompare(right, locale), left.localeCompare(right, locale, { numeric }),
    (1234.5).toLocaleString(locale, { minimumFractionDigits: numeric ? 2 : 0 }),
  ]`;
  const text = textOf(["a", "aa", "z", "ch", "h", "A", "2", "10"], 2);
  agreesWithNode(
    source,
    [text, text, fc.constantFrom("en", "en", "da", "cs", "de", "en-u-kn", "!"), fc.boolean()],
    few,
  );
});

test("a descriptor is applied over what is there", () => {
  const source = `(first, second, key) => {
    const read = ({ get, ...fields }) => (get === undefined ? fields : { ...fields, get: get ? Math.abs : undefined });
    const object = key === "name" ? () => {} : [1];
    const done = [first, second].map((fields) => Reflect.defineProperty(object, key, read(fields)));
    const found = Object.getOwnPropertyDescriptor(object, key);
    return [done, Object.entries(found ?? {}).map(String)];
  }`;
  const flag = fc.boolean();
  const fields = fc.record(
    { value: fc.nat(2), get: flag, writable: flag, enumerable: flag, configurable: flag },
    { requiredKeys: [], noNullPrototype: true },
  );
  agreesWithNode(source, [fields, fields, fc.constantFrom("key", "name", "length", 0, 5)]);
  const inherited = `Object.prototype.enumerable = true; Object.keys(Object.defineProperty({}, "key", { value: 1 }))`;
  expect(run(inherited)).toEqual(["key"]);
});

test("typed arrays are viewed, searched and shifted", () => {
  const source = `(name, items, sought, offset, count) => {
    const view = new globalThis[name + "Array"](globalThis[name + "Array"].from(items).buffer, offset, count);
    return [
      view.byteOffset, view.byteLength, view.at(-1), view.at(3), view.indexOf(sought), view.includes(sought, 1),
      view.lastIndexOf(sought), [...view.copyWithin(count ?? 1, 2)],
    ];
  }`;
  const number = fc.constantFrom(0, -0, 1, -1, 0.1, 0.5, 255, 65535, 2 ** 32 - 1, Number.NaN, Number.POSITIVE_INFINITY);
  const name = fc.constantFrom("Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64");
  const numbers = fc.array(number, { maxLength: 24, size: "max" });
  agreesWithNode(source, [
    name,
    numbers,
    number,
    fc.constantFrom(undefined, 0, 2, 8, -8),
    fc.constantFrom(undefined, 0, 5, -1),
  ]);
});

test("small powers, short divisors and the digits of a BigInt", () => {
  const source = `(value, divisor, exponent, radix) => [
    (value % 1000n) ** exponent, value / divisor, value % divisor, value + divisor, value.toString(radix),
    BigInt("0x" + value.toString(16).replace("-", "")), BigInt(String(value)),
  ]`;
  const divisor = fc.bigInt(-(2n ** 32n), 2n ** 32n);
  agreesWithNode(source, [fc.bigInt(), divisor, fc.bigInt(0n, 300n), fc.integer({ min: 2, max: 36 })], {
    examples: [
      [0n, 1n, 0n, 2],
      [2n ** 96n - 1n, 2n ** 32n - 1n, 1n, 32],
    ],
  });
});

test("numbers are compared with text, and made into it", () => {
  const source =
    "(text, number) => [text == number, number == text, 1n == number, text * 2, isNaN(text), String.fromCharCode(65, number, 66, 67)]";
  const text = fc.constantFrom("", " 1 ", "1", "1.5", "a1", "Infinity", "Inf", "0x1", "e5");
  agreesWithNode(source, [text, fc.constantFrom(0, 1, 1.5, -1, 70000, Number.NaN, Number.POSITIVE_INFINITY)], few);
});

test("for…in through a proxy leaves out what is hidden", () => {
  const source = `const target = Object.create({ shown: 1, hidden: 2, own: 3 }, { hidden: {}, own: { enumerable: true } });
    const keys = [];
    for (const key in Object.create(new Proxy(target, {}))) keys.push(key);
    keys`;
  expect(run(source)).toEqual(["own", "shown"]);
});

test("texts are sorted, whatever they share", () => {
  const source = `(prefix, texts) => {
    const list = texts.map((text) => prefix + text);
    return [list.toSorted(), [...list, 10, 9].sort(), list.sort()];
  }`;
  const texts = fc.array(fc.oneof(textOf([..."ab\0ÿЖ\uffff"], 6), textOf(["aaaa", "a", "b"], 5)), { maxLength: 30 });
  agreesWithNode(source, [fc.constantFrom("", "a long prefix that makes a rope"), texts], few);
});

test("a table keeps the indices that are left after most are deleted", () => {
  const source = `const table = {};
    for (let index = 0; index < 3000; index++) table[index] = index / 2;
    for (let index = 0; index < 3000; index++) if (index % 1000 !== 1) delete table[index];
    table[2] = "back";
    table`;
  expect(run(source)).toEqual({ 1: 0.5, 2: "back", 1001: 500.5, 2001: 1000.5 });
});

test("a date may have a space and a fine fraction", () => {
  const parts = [
    ["2024-02-30", "0024-03-05", "1999-12-31"],
    [" ", "T"],
    ["10:20", "23:59:59", "10:20:30.1239", "10:20:30.999999999", "10:20:30.1234567891"],
    ["", "Z", "+02:30", "-11:00"],
  ];
  agreesWithNode(
    "(...parts) => Date.parse(parts.join(''))",
    parts.map((choices) => fc.constantFrom(...choices)),
  );
});

test("text is normalized, and replaced in at any length", () => {
  const source = `(text, form, count) => [text.normalize(form), text.repeat(count).replaceAll("e", 1.5)]`;
  const form = fc.constantFrom("NFC", "NFD", "NFKC", "NFKD");
  agreesWithNode(source, [textOf([..."eé\u00a0\u009f½ǅ\u02ff\u0301"], 4), form, fc.constantFrom(1, 900)], few);
});
