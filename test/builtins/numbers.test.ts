import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, run } from "./oracle.ts";

const number = fc.oneof(
  fc.double(),
  fc.double({ min: -10, max: 10 }),
  fc.integer(),
  fc.integer({ min: -40, max: 40 }).map((whole) => whole / 2),
  fc.constantFrom(-0, 0.49999999999999994, 2 ** 30, -(2 ** 30), 2 ** 32, 2 ** 52 + 1),
);
const operand = fc.oneof(number, number.map(String), fc.constantFrom(undefined, null, true));
const textOf = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((list) => list.join(""));

const functions = Object.getOwnPropertyNames(Math).filter(
  (name) => typeof Math[name] === "function" && name !== "random",
);

test.each(functions)("Math.%s", (name) => {
  agreesWithNode(`(values) => Math.${name}(...values)`, [fc.array(operand, { maxLength: 4 })], { numRuns: 300 });
});

test("Math.f16round and sumPrecise round once", () => {
  const halves = run(
    "[1.337, 65519.99, 65520, 2 ** -25, -(2 ** -25) * 1.01, 1 + 2 ** -11 + 2 ** -40].map(Math.f16round)",
  );
  expect(halves).toEqual([1.3369140625, 65504, Infinity, 0, -(2 ** -24), 1 + 2 ** -10]);
  const sums = run("[[1e308, 1e308, -1e308], [0.1, 0.2, -0.3], [], [5e-324, 5e-324], [1, -1]].map(Math.sumPrecise)");
  expect(sums).toEqual([1e308, 2 ** -55, -0, 1e-323, 0]);
});

test("Math.random is even over [0, 1), and differs between isolates", () => {
  const counts = run(
    "const n = Array(10).fill(0); for (let i = 0; i < 1e5; i++) n[Math.floor(Math.random() * 10)]++; n",
  );
  expect(counts).toHaveLength(10);
  for (const count of counts) expect(Math.abs(count - 10_000)).toBeLessThan(700);
  expect(run("Math.random()")).not.toBe(run("Math.random()"));
});

test("parseFloat", () => {
  const text = textOf(" ", "\u2003", "-", "+", ".", "e", "E", "0", "1", "987654321", "Infinity", "Inf", "x", "_");
  agreesWithNode("parseFloat", [fc.oneof(text, operand)], { numRuns: 3000 });
});

test("parseInt", () => {
  const text = textOf(" ", "-", "0x", "0", "1", "7", "1000000000000000", "fffffffffffff", "z", ".");
  const radix = fc.constantFrom(undefined, 0, 1, 2, 8, 10, 16, 32, 37, "16", 2 ** 32 + 2);
  agreesWithNode("parseInt", [fc.oneof(text, operand), radix], { numRuns: 3000 });
});

test.each(["toString", "toFixed", "toPrecision", "toExponential"])("Number.prototype.%s", (name) => {
  agreesWithNode(`(value, digits) => value.${name}(digits)`, [number, fc.oneof(fc.nat(40), fc.constant(undefined))]);
});

test("tests of numbers", () => {
  const source =
    "(x) => [isNaN, isFinite, Number, Boolean, Number.isNaN, Number.isFinite, Number.isInteger, Number.isSafeInteger].map((f) => f(x))";
  agreesWithNode(source, [operand]);
});

test("toLocaleString", () => {
  const options = fc.constantFrom(undefined, { style: "percent" }, { style: "currency" }, { maximumFractionDigits: 1 });
  const locales = fc.constantFrom(undefined, "de", ["hi-IN", "en"], "no such");
  agreesWithNode("(x, ...rest) => x.toLocaleString(...rest)", [number, locales, options], { numRuns: 60 });
});
