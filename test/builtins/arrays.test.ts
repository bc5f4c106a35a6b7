import fc from "fast-check";
import { expect, test } from "vitest";
import { agreesWithNode, run } from "./oracle.ts";

const integer = fc.integer({ min: -3, max: 9 });
const number = fc.oneof(integer, fc.constantFrom(0.5, -0, Number.NaN, 2 ** 31, Infinity));
const anything = fc.oneof(number, fc.constantFrom("a", "b", "é€", "", null, undefined, true, 1n));
/** Each kind of elements, short and past the sizes at which bulk paths change. */
const items = fc.oneof(...[integer, number, anything].map((item) => fc.array(item, { maxLength: 90, size: "max" })));
const position = fc.oneof(fc.integer({ min: -95, max: 95 }), integer, fc.constantFrom(undefined, 1.5, "2", Infinity));

/** Makes `array`, with holes where bits of `holes` say, and reports it and the result with their holes. */
const onArray = (expression) => `(items, holes, a, b, value, others) => {
  const array = [];
  for (const item of items) array.push(item);
  for (let bit = 0; bit < 8; bit++) if (holes >> bit & 1) delete array[bit * 3];
  const show = (result) => Array.isArray(result) ? [result.length, Object.entries(result)] : result;
  return [show(${expression}), show(array)];
}`;
const holes = fc.oneof(fc.constant(0), fc.nat(255));

test.each([
  "array.push(value)",
  "array.push(value, a, b)",
  "array.push(...others)",
  "array.unshift(value, a)",
  "array.unshift(...others)",
  "[array.shift(), array.pop(), array.shift(), array.push(value)]",
  "array.slice(a, b)",
  "array.splice(a)",
  "array.splice(a, b)",
  "array.splice(a, b, value)",
  "array.splice(a, b, ...others)",
  "array.toSpliced(a, b, ...others)",
  "array.concat(others, value)",
  "array.concat(...others, others)",
  "[array.indexOf(value, a), array.lastIndexOf(value), array.lastIndexOf(value, b), array.includes(value, a)]",
  "array.at(a)",
  "array.with(a, value)",
  "array.fill(value, a, b)",
  "array.copyWithin(a, b)",
  "array.reverse()",
  "array.toReversed()",
  "[array.join(), array.join(value), String([array, [others]])]",
  "array.sort()",
  "array.toSorted((x, y) => (Number(x) % 3 || 0) - (Number(y) % 3 || 0))",
  "array.flatMap((x) => [x, others.slice(0, 2)]).flat()",
  "[...others, ...array, ...array.entries()]",
  "Array.from(array).concat(Array.of(...others), new Array(a))",
])("%s", (expression) => {
  agreesWithNode(onArray(expression), [items, holes, position, position, anything, items], { numRuns: 150 });
});

test("a short sort with an inconsistent comparator gives Node's order", () => {
  const list = fc.array(integer, { maxLength: 63, size: "max" });
  agreesWithNode("(list) => [list.toSorted((a, b) => a > b), list.toSorted(() => -1)]", [list], { numRuns: 100 });
});

test("a long sort is stable", () => {
  const source = `(size, step) => Array.from({ length: size }, (_, index) => [(index * step) % 17, index])
    .sort((a, b) => a[0] - b[0]).join(";")`;
  agreesWithNode(source, [fc.nat(3000), fc.nat(50)], { numRuns: 20 });
});

test("texts that differ late, or not at all, sort as in Node", () => {
  const source = `(paths, depth) => paths
    .map((path, index) => ({ index, toString: () => "dir/sub/".repeat(index % depth) + path.join("") }))
    .sort().map(({ index }) => index).join()`;
  const path = fc.array(fc.constantFrom("", "\0", "a", "é", "€", "a-long-part/", "a-long-path/"), { maxLength: 5 });
  agreesWithNode(source, [fc.array(path, { maxLength: 400, size: "max" }), fc.integer({ min: 1, max: 12 })], {
    numRuns: 100,
  });
});

test("an array that holds itself joins as blank there", () => {
  expect(run("const a = [1, 2]; a.push([a, 3]); a.join('-') + ' ' + a")).toBe("1-2-,3 1,2,,3");
});

test("holes are read through a prototype that has elements", () => {
  const source = "Array.prototype[1] = 'x'; const a = [0, , 2]; [a.join(), a.indexOf('x'), a.slice(1)[0], [...a][1]]";
  expect(run(source)).toEqual(["0,x,2", 1, "x", "x"]);
});

test("toLocaleString passes its locale on, and to any object where there is an Intl", () => {
  const builtIn = "[Object(1234.5), new Float64Array([1234.5]), Object(1234n)].toLocaleString('de')";
  expect(run(builtIn)).toBe("1.234,5,1.234,5,1.234");
  expect(run("globalThis.Intl = {}; [{ toLocaleString: (locale) => locale }].toLocaleString('de')")).toBe("de");
});

test("adding to an array whose length is read-only blames the length", () => {
  const source = "try { Object.defineProperty([1], 'length', { writable: false }).push(2) } catch (e) { e.message }";
  expect(run(source)).toBe("Cannot assign to read only property 'length' of object '[object Array]'");
});
