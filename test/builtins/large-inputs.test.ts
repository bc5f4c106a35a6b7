/** The kernel works in buffers, strides and steps, so built-ins are tried on sizes around each power of two. */

import fc from "fast-check";
import { test } from "vitest";
import { agreesWithNode } from "./oracle.ts";

/** Source that makes values from `seed`. They are made in place, since a copy would lose ropes, slices and holes. */
const MAKERS = String.raw`
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (choices) => choices[below(choices.length)];
  const size = (power = 2 ** (3 + below(11))) => (below(3) ? power + below(9) - 4 : power + below(power));
  const place = ({ length }) => pick([0, 1, -1, length, below(length + 2), -below(length + 2)]);
  const odd = () => pick([..."éÿßİΣж😀\"\\\n\0% ,", "\ud83d", "%F0%9F%98%80", "%C3%A9", "$&", "e\u0301"]);
  function rebuilt(text, appends) {
    const parts = text.match(/[^]{1,150}/g) ?? [];
    let whole = "";
    while (parts.length > 0) {
      whole = appends ? whole + parts.shift() : parts.pop() + whole;
      if (below(2)) whole.indexOf("q");
    }
    return whole;
  }
  function text() {
    let made = "".padEnd(size(), pick(["a", "abc ", "A,b", "12", " ", "é", "ж", "😀", "%20", "%D0%B6"]));
    for (let left = below(4); left > 0; left--) {
      const at = pick([place(made), made.length - below(5)]);
      made = made.slice(0, at) + odd() + made.slice(at);
    }
    return below(2) ? rebuilt(made, below(2)) : pick([made, ("ж" + made).slice(1)]);
  }
  const item = (kind = 3) => [below(999), below(999) / 8, "s" + below(500), pick([1, 1.5, -0, NaN, "x", null])][kind];
  function list(kind = below(4)) {
    const made = Array.from({ length: size() }, () => item(kind));
    if (below(2)) delete made[below(made.length)];
    if (below(2)) made[made.length - 1] = item();
    return made;
  }
  const Typed = () => pick([Uint8Array, Uint8ClampedArray, Int16Array, Uint32Array, Float32Array, Float64Array]);
  const typed = () => Typed().from({ length: size() }, () => (below(1e6) - 5e5) / 2).subarray(below(3));
  const limb = () => pick(["ffffffff", "00000000", below(1e9).toString(16)]);
  const bigint = () => BigInt("0x1" + Array.from({ length: size() % 300 }, limb).join("")) * pick([1n, -1n]);
  const key = () => (below(4) ? "k" + below(3000) : below(5000));
  const object = () => Object.fromEntries(Array.from({ length: size() % 2100 }, () => [key(), item()]));`;

const OPERATIONS = {
  text: [
    "[encodeURI(x), decodeURIComponent(encodeURIComponent(x))]",
    "decodeURI(x)",
    "[escape(x), unescape(x)]",
    "[JSON.stringify(x), JSON.parse(JSON.stringify({ [x]: [x] }, null, 2))]",
    "[x.toUpperCase(), x.toLowerCase(), x.normalize('NFD'), x.toWellFormed()]",
    "[x.split(odd()), x.split(/[ ,]|(é)/), [...x]]",
    "[x.replaceAll(pick(['a', '', odd()]), 'ж$&'), x.replace(/a|\\W/g, '[$&]')]",
    "[x.trim(), x.padStart(size(), odd()), x.slice(place(x), place(x)), x.codePointAt(place(x))]",
    "[x.indexOf(x.slice(place(x), place(x)), place(x)), x.lastIndexOf(odd()), x < text()]",
    "[x + 'a', x + 'b', 'c' + x].map((each) => [each.indexOf('q'), new Set([each, [...each].join('')]).size, each])",
  ],
  list: [
    "[x.join(odd()), JSON.stringify(x)]",
    "[x.toSorted(), x.sort((a, b) => (+a || 0) - (+b || 0))]",
    "[x.splice(place(x), place(x), ...list()), x.unshift(...list()), x]",
    "[x.concat(list(), 1), [x, [list()]].flat(2), [...x, ...list()]]",
    "x.fill(item(), place(x), place(x)).copyWithin(place(x), place(x)).reverse()",
    "[[...new Set(x)], Object.entries(x), Array.from(Typed().from(x))]",
  ],
  typed: [
    "[x.sort().join(), new (Typed())(x).join()]",
    "[...x.fill(1.5, place(x), place(x)).copyWithin(place(x), place(x)).reverse()]",
    "(x.set(x.subarray(place(x), place(x)), 1), [...x])",
  ],
  bigint: [
    "[x + bigint(), x * bigint(), x / bigint(), x % bigint(), x ^ bigint(), x >> BigInt(size())]",
    "[x.toString(2 + below(35)), BigInt(String(x)), BigInt.asIntN(size(), x), Number(x)]",
  ],
  object: ["Object.entries({ ...x, ...object() })", "JSON.stringify(JSON.parse(JSON.stringify([x, x])))"],
};

const SPELL = `(_, value) => (typeof value === "bigint" ? value.toString(16) : Object.is(value, -0) ? "-0" : value)`;
const cases = Object.entries(OPERATIONS).flatMap(([kind, all]) => all.map((operation) => [kind, operation]));

test.each(cases)("a large %s: %s", (kind, operation) => {
  const source = `(seed) => { ${MAKERS} const x = ${kind}(); return JSON.stringify(${operation}, ${SPELL}); }`;
  agreesWithNode(source, [fc.noBias(fc.integer({ min: 1, max: 2 ** 30 }))], { numRuns: 100 });
});
