import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, run } from "./oracle.ts";

/** Carries, borrows and wrong guesses in division come from limbs like these. */
const limb = fc.oneof(fc.constantFrom(0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff), fc.nat(0xffffffff));
const bigint = fc
  .tuple(fc.array(limb, { maxLength: 7 }), fc.constantFrom(1n, -1n))
  .map(([limbs, sign]) => sign * limbs.reduce((sum, each) => (sum << 32n) + BigInt(each), 0n));
const count = fc.bigInt(-200n, 200n);

test.each(["+", "-", "*", "/", "%", "&", "|", "^", "<", "<=", "==", "===", ">>>"])("a %s b", (operator) => {
  agreesWithNode(`(a, b) => a ${operator} b`, [bigint, bigint], { numRuns: 2000 });
});

test("shifts and powers", () => agreesWithNode("(a, b) => [a << b, a >> b, b < 0n ? 0 : a ** b]", [bigint, count]));

test("unary operators", () => agreesWithNode("(a) => [-a, ~a, a++, a, --a, !a, Number(a)]", [bigint]));

test("asIntN and asUintN", () => {
  agreesWithNode("(n, a) => [BigInt.asIntN(n, a), BigInt.asUintN(n, a)]", [fc.nat(260), bigint], { numRuns: 2000 });
});

test("comparison with numbers and strings", () => {
  const other = fc.oneof(fc.double(), fc.integer(), bigint.map(String), fc.string());
  agreesWithNode("(a, b) => [a < b, b < a, a == b, a >= b, a == Number(a), a < Number(a)]", [bigint, other]);
});

test("conversions", () => {
  agreesWithNode("(a, radix) => a.toString(radix)", [bigint, fc.integer({ min: 1, max: 37 })]);
  agreesWithNode("BigInt", [fc.oneof(fc.double(), fc.maxSafeInteger(), bigint.map(String), fc.string())]);
});

test("text on both sides of the length that goes to the host", () => {
  const source = "(a, radix) => [a.toString(radix), BigInt(String(a)), BigInt('000' + (a < 0n ? -a : a))]";
  const long = fc.tuple(bigint, fc.bigInt(0n, 1400n), bigint).map(([high, shift, low]) => (high << shift) + low);
  agreesWithNode(source, [long, fc.integer({ min: 2, max: 36 })], { numRuns: 2000 });
});

test("operands that go to the host", () => {
  const source = "(n) => { const a = 7n ** n, b = 3n ** n + 1n; return [(-a * b).toString(), a / b, a % b]; }";
  agreesWithNode(source, [fc.bigInt(20_000n, 60_000n)], { numRuns: 3 });
});

test.each(["1n << 1048576n", "3n ** 700000n", "BigInt.asUintN(2 ** 40, -1n)", "for (let n = 3n; ; n *= n);"])(
  "%s is too large",
  (source) => expect(() => run(source)).toThrow("Maximum BigInt size exceeded"),
);

test("a very long text that is no number is no BigInt either", () => {
  const source = `(unit) => { const text = unit.repeat(2e6); try { BigInt(text); } catch (e) { return [e.name, 1n == text, 1n < text]; } }`;
  agreesWithNode(source, [fc.constantFrom("x", "1 ")], { numRuns: 4 });
});
