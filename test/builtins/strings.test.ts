import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, run, textOf } from "./oracle.ts";

const MIXED = [..."abAB ,\t\u00a0\ufeffßµÿÀ×÷éΣσİ😀\u0301ﬁ", "\ud83d", "\ude00", "\0"];
const text = fc.oneof(textOf("ab", 70), textOf("abAB ,éÀ×", 40), textOf(MIXED, 30));
const needle = fc.oneof(textOf("ab", 5), textOf(MIXED, 1));
const position = fc.oneof(
  fc.integer({ min: -45, max: 45 }),
  fc.constantFrom(undefined, null, 1.5, "2", Number.NaN, Infinity, -Infinity),
);

test.each([
  "[s.at(a), s.charAt(a), s.charCodeAt(a), s.codePointAt(a)]",
  "[s.slice(a, b), s.substring(a, b), s.substr(a, b)]",
  "[s.indexOf(n, a), s.lastIndexOf(n, a), s.includes(n, a), s.startsWith(n, a), s.endsWith(n, a)]",
  "[s.split(n), s.split(n, a), s.split(undefined, a)]",
  "[s.trim(), s.trimStart(), s.trimEnd(), s.isWellFormed(), s.toWellFormed()]",
  "[s.toLowerCase(), s.toUpperCase(), s.toLocaleLowerCase('tr'), s.toLocaleUpperCase(), s.localeCompare(n)]",
  "[s.normalize(), s.normalize('NFKD'), s.concat(n), s.concat(n, a), s.anchor(n + '\"')]",
  "[s.padStart(a, n), s.padEnd(b), n.repeat(a)]",
  '[s.replace(n, "[$&$$$1$<a>$]"), s.replaceAll(n, "$`Ω$\'"), s.replaceAll(n, ""), s.replaceAll(n, (...all) => all.join())]',
  "[String.fromCharCode(a), String.fromCharCode(a * 999, b), String.fromCodePoint(a * 9999, b)]",
  "[escape(s), unescape(escape(s)), encodeURI(s + ';#'), decodeURI(encodeURIComponent(s + ';#'))]",
])("%s", (expression) => {
  // Built in two halves and cut from a longer string, so that it is a rope or a slice when it is long.
  const source = `(left, n, a, b) => { const s = a < 0 ? left.slice(0, 9) + left.slice(9) : ("Ω" + left).slice(1); return ${expression}; }`;
  agreesWithNode(source, [text, needle, position, position], { numRuns: 300 });
});

test.each(["decodeURI", "decodeURIComponent", "unescape"])("%s of any escapes", (name) => {
  const pieces = [
    "%",
    "%u",
    "%2",
    "%23",
    "%41",
    "%C3",
    "%c0",
    "%A9",
    "%80",
    "%E2%82",
    "%ED",
    "%F0%9F",
    "%F4%90",
    "%F8",
    "00e9",
    "z",
    "Ω",
  ];
  agreesWithNode(name, [textOf(pieces, 4)], { numRuns: 2000 });
});

test("escapes at the end of a text of any length", () => {
  const source = `(tail) => Array.from({ length: 2100 }, (_, count) => "a".repeat(count) + tail)
    .map((s) => [decodeURIComponent(encodeURIComponent(s)), unescape(escape(s))].every((back) => back === s))`;
  agreesWithNode(source, [fc.constantFrom("😀", "Ω", "é", "€".repeat(200))], { numRuns: 4, examples: [["😀"]] });
});

test("a search with many false starts gives Node's index", () => {
  const source = `(unit, count, flaws, cut, size) => {
    const units = [...unit.repeat(count)];
    for (const flaw of flaws) units[flaw % units.length] = "c";
    const s = units.join("");
    const n = s.substr(cut % s.length, size);
    const absent = n.slice(0, size >> 1) + "bb" + n.slice(size >> 1);
    return [s.indexOf(n), s.lastIndexOf(n), s.indexOf(absent), s.lastIndexOf(absent), (s + absent).indexOf(absent), (absent + s).lastIndexOf(absent)];
  }`;
  const unit = fc.constantFrom("a", "ab", "aab", "abaab", "aΩ");
  const place = fc.nat(5000);
  agreesWithNode(source, [
    unit,
    fc.integer({ min: 300, max: 1000 }),
    fc.array(place, { maxLength: 4 }),
    place,
    fc.integer({ min: 60, max: 300 }),
  ]);
});

test("a search that would be quadratic ends well within the time limit", () => {
  const source = `const s = "a".repeat(4e6), half = "a".repeat(2e5), n = half + "b" + half; [s.indexOf(n), s.lastIndexOf(n)]`;
  expect(run(source)).toEqual([-1, -1]);
});

test("long text is converted in windows as it would be whole", () => {
  const source = `(unit) => { const s = unit.repeat(9000); return [s.toLowerCase(), s.toUpperCase(), s.normalize(), s.normalize("NFKD")]; }`;
  const units = ["Σ", "a", ".", "e\u0301", "\u1100", "\u1161", "\u11a8", "ｶ", "ﾞ", "𐐀", " "];
  agreesWithNode(source, [textOf(units, 5).map((unit) => `ｶ${unit}`)], { numRuns: 30 });
});

test.each([
  [`("a" + "\\u0301\\u0323".repeat(8e4)).normalize()`, "combining marks"],
  [`"ab".repeat(2 ** 28)`, "Invalid string length"],
  [`"".padEnd(2 ** 30)`, "Invalid string length"],
])("%s is refused", (source, message) => {
  expect(() => run(source)).toThrow(message);
});
