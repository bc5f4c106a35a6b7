// A fast array is walked with no iterator, so one must appear if a `return` method does on the way.
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { baseline, eagerPolicy, Isolate, optimizer } from "../../src/index.ts";

const PATCHES = [
  "prototype.return = close",
  "Object.getPrototypeOf(prototype).return = close",
  "Object.prototype.return = close",
  "Object.setPrototypeOf(prototype, { return: close })",
  "Object.setPrototypeOf(Object.getPrototypeOf(prototype), { return: close })",
];

/** Each with the value that the iterator would give next. */
const WALKS = [
  ["for (const item of items) { patch(); break; }", 2],
  ["for (const item of items) { patch(); if (item === 2) return; }", 3],
  ["for (const item of items) { patch(); throw 0; }", 2],
  ["const [first, { second = patch() }] = items;", 3],
  ["const [{ first = fail(patch()) }] = items;", 2],
  ["Array.from(items, () => fail(patch()));", 2],
  ["Object.fromEntries([[{ toString: () => fail(patch()) }], 2]);", 2],
];

const TIERS = { interpreter: [], baseline: [baseline], optimizer: [optimizer] };

test.each(PATCHES)("an array's iterator is closed after %s", (patch) => {
  for (const [walk, next] of WALKS) {
    const source = `
      const prototype = Object.getPrototypeOf([].keys());
      const closed = [];
      function close() { closed.push(prototype.next.call(this).value); return {}; }
      function fail() { throw 0; }
      let turn = 0;
      function patch() { if (turn === 60) ${patch}; }
      function walk(items) { ${walk} }
      for (; turn < 62; turn++) try { walk([1, 2, 3]); } catch {}
      closed.join()`;
    if (!walk.includes("Array.") && !walk.includes("Object.")) expect(runInNewContext(source)).toBe(`${next},${next}`);
    for (const [name, tiers] of Object.entries(TIERS)) {
      const isolate = new Isolate({ tiers, tierUpPolicy: eagerPolicy });
      expect(isolate.createContext().evalSync(source), `${name}: ${walk}`).toBe(`${next},${next}`);
      isolate.dispose();
    }
  }
});
