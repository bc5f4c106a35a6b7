import fc from "fast-check";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { agreesWithNode, run } from "./oracle.ts";

const key = fc.oneof(
  fc.nat(150),
  fc.nat(20).map((number) => `key ${number}`.repeat(4)),
  fc.constantFrom(-0, 0.5, Number.NaN, 2 ** 40, 1n, 2n ** 70n, null, undefined, true),
);
const action = fc.oneof(
  { weight: 30, arbitrary: fc.constantFrom("add", "add", "delete", "has", "step", "fill", "thin") },
  { weight: 1, arbitrary: fc.constantFrom("clear", "open") },
);

test.each(["Map", "Set"])("a %s and its iterators stay in step through any changes", (kind) => {
  const source = `(steps) => {
    const collection = new ${kind}();
    const add = (key) => collection.${kind === "Map" ? "set(key, log.length)" : "add(key)"};
    const iterators = [collection.entries()];
    const log = [];
    for (const [action, given] of steps) {
      const key = typeof given === "string" ? given.slice(0, 9) + given.slice(9) : given;
      if (action === "add") add(key);
      else if (action === "fill") for (let index = 0; index < 40; index++) add(log.length + index);
      else if (action === "thin") for (const old of collection.keys()) old !== key && collection.size > 3 && collection.delete(old);
      else if (action === "open") iterators.push(collection.keys());
      else if (action === "step") log.push(iterators.map((iterator) => iterator.next().value));
      else log.push(collection[action](key));
    }
    return [log, collection.size, [...collection], [...new ${kind}(collection)], iterators.map((iterator) => [...iterator])];
  }`;
  agreesWithNode(source, [fc.array(fc.tuple(action, key), { maxLength: 120, size: "max" })], { numRuns: 150 });
});

test("a WeakMap keeps its entries as it grows and loses some", () => {
  const source = `(size, gap) => {
    const keys = Array.from({ length: size }, (_, index) => (index % 5 ? {} : Symbol()));
    const map = new WeakMap(keys.map((key, index) => [key, index]));
    for (let index = 0; index < size; index += gap) map.delete(keys[index]);
    for (let index = 0; index < size; index += 7) map.set(keys[index], -1);
    return keys.map((key) => map.get(key));
  }`;
  agreesWithNode(source, [fc.nat(400), fc.integer({ min: 1, max: 5 })], { numRuns: 40 });
});

test("the Set methods", () => {
  const source = `const a = new Set([1, 2, 3]), b = new Set([4, 3]);
    ["union", "intersection", "difference", "symmetricDifference"].map((name) => [...a[name](b)])`;
  expect(run(source)).toEqual([[1, 2, 3, 4], [3], [1, 2], [1, 2, 4]]);
});

test("iterator helpers are lazy, and close their source", () => {
  const source = `let closed = false;
    function* count() { try { for (let n = 0; ; n++) yield n; } finally { closed = true; } }
    [count().drop(1).filter((n) => n % 2).flatMap((n) => [n, -n]).windows(2).take(3).toArray(), closed]`;
  expect(run(source)).toEqual([
    [
      [1, -1],
      [-1, 3],
      [3, -3],
    ],
    true,
  ]);
});

test("adding and deleting one key of a large WeakSet takes about as much fuel as in an empty one", () => {
  const fuelFor = (size) => {
    const context = new Isolate({ deterministic: true }).createContext();
    context.evalSync(`var keys = Array.from({ length: ${size} }, () => ({})), set = new WeakSet(keys), key = {};`);
    const source = "for (let turn = 0; turn < 5000; turn++) set.add(key).delete(key); set.has(key)";
    expect(context.evalSync(source)).toBe(false);
    const spent = context.isolate.usage.fuel;
    expect(context.evalSync("keys.every((each) => set.has(each))")).toBe(true);
    return spent;
  };
  expect(fuelFor(12_000)).toBeLessThan(10 * fuelFor(0));
});
