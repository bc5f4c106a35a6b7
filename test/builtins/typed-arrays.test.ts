import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, context, run } from "./oracle.ts";

const element = fc.constantFrom("Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64");
const kind = fc.oneof(element, fc.constant("Uint8Clamped"));
const number = fc.oneof(fc.integer({ min: -3, max: 300 }), fc.integer(), fc.double(), fc.constantFrom(-0, Number.NaN));
const numbers = fc.array(number, { maxLength: 130, size: "max" });
const position = fc.oneof(fc.integer({ min: -135, max: 135 }), fc.nat(4), fc.constant(undefined));

test.each([
  "view.sort()",
  "view.toSorted((x, y) => (y % 4 || 0) - (x % 4 || 0))",
  "view.reverse()",
  "view.fill(value, a ?? 0, b)", // V8 ignores the end after an undefined start.
  "view.copyWithin(a, b)",
  "view.slice(a, b)",
  "view.subarray(a, b).fill(value)",
  "new Other(view)",
  "[view.set(new Other(view.buffer, 0, view.byteLength >> 4), a)]",
  "[view.set(view.subarray(b), a)]",
  "[value, view[3], view[70]].flatMap((x) => [view.indexOf(x, a), view.lastIndexOf(x), view.includes(x, b)])",
])("%s", (expression) => {
  const source = `(kind, other, numbers, a, b, value) => {
    const view = new globalThis[kind + "Array"](numbers);
    const Other = globalThis[other + "Array"];
    return [[...${expression}], [...view]];
  }`;
  agreesWithNode(source, [kind, kind, numbers, position, position, number], { numRuns: 200 });
});

test("BigInt arrays sort and search", () => {
  const source = `(list) => [BigInt64Array, BigUint64Array].map((Kind) => {
    const view = new Kind(list).sort();
    return [[...view], view.indexOf(list[0])];
  })`;
  agreesWithNode(source, [fc.array(fc.bigInt(-(2n ** 65n), 2n ** 65n), { maxLength: 90, size: "max" })], {
    numRuns: 60,
  });
});

test("DataView", () => {
  const source = `(name, offset, value, little) => {
    const view = new DataView(new ArrayBuffer(16), 2, 12);
    view["set" + name](offset, value, little);
    return [view["get" + name](offset, little), view.getUint16(offset), [...new Uint8Array(view.buffer)]];
  }`;
  agreesWithNode(source, [element, fc.integer({ min: -1, max: 12 }), fc.double({ noNaN: true }), fc.boolean()]);
});

test("base64 and hexadecimal text agree with Buffer's", () => {
  const convert = context.evalSync(`(list) => {
    const bytes = new Uint8Array(list);
    const texts = [bytes.toBase64(), bytes.toBase64({ alphabet: "base64url", omitPadding: true }), bytes.toHex()];
    return [texts, [...Uint8Array.fromBase64(texts[0])], [...Uint8Array.fromHex(texts[2])]];
  }`);
  const property = fc.property(fc.array(fc.nat(255), { maxLength: 20 }), (list) => {
    const texts = ["base64", "base64url", "hex"].map((encoding) => Buffer.from(list).toString(encoding));
    expect(convert(list)).toEqual([texts, list, list]);
  });
  fc.assert(property, { seed: 262 });
});

test("a buffer that shrinks and grows again is zeroed", () => {
  const source = `const buffer = new ArrayBuffer(4, { maxByteLength: 64 }), bytes = new Uint8Array(buffer).fill(7);
    buffer.resize(2); buffer.resize(5); [...bytes]`;
  expect(run(source)).toEqual([7, 7, 0, 0, 0]);
});

test.each(["new ArrayBuffer(2 ** 40)", "new Float64Array(2 ** 31)", "new Uint8Array(1e9)"])(
  "%s is refused",
  (source) => {
    expect(run(`try { ${source} } catch (error) { error.name }`)).toBe("RangeError");
  },
);

test("a typed array that is listed whole leaves its iterator finished", () => {
  const source = `(kind, numbers, skipped, method) => {
    const view = new globalThis[kind + "Array"](numbers), iterator = view[method]();
    if (skipped) iterator.next();
    return [Array.from(iterator), iterator.next().done, Array.from(view), [...Int16Array.from(view)]];
  }`;
  agreesWithNode(source, [kind, numbers, fc.boolean(), fc.constantFrom("values", "keys", "entries")], {
    numRuns: 100,
    examples: ["Int32", "Uint32"].flatMap((name) =>
      [2 ** 30 - 1, 2 ** 30, -(2 ** 30), -(2 ** 30) - 1].map((edge) => [name, [1, edge], false, "values"]),
    ),
  });
});
