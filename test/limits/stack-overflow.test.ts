/** A built-in that is called with the stack almost full must not stop between two of its own steps. */

import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

/** Calls `step` in each of the deepest frames that the stack can hold. */
const NEAR_OVERFLOW = `function nearOverflow(step) {
  let count = 0;
  (function down() { try { down(); } catch {} if (count < 60) step(count++); })();
}
const settled = (promises) => Promise.allSettled(promises).then(() => true);`;

const CASES = {
  "an async generator answers every request": `
    const generators = Array.from({ length: 60 }, async function* () { for (;;) yield 1; });
    nearOverflow((index) => generators[index].next().catch(() => {}));
    settled(generators.map((each) => each.next()))`,
  "a new promise is settled": `
    const promises = [];
    nearOverflow((index) => { promises[index] = new Promise((resolve) => resolve({})); });
    settled(promises)`,
  "a resolving function acts, or can be called again": `
    const deferred = Array.from({ length: 60 }, () => Promise.withResolvers());
    nearOverflow((index) => deferred[index][index % 2 ? "resolve" : "reject"]({}));
    settled(deferred.map(({ promise, resolve }) => (resolve(), promise)))`,
};

test.each(
  Object.keys(CASES).flatMap((name) =>
    [{ "max-tier": "interpreter" }, { stress: "tiers" }].map((flags) => [name, flags]),
  ),
)("%s, with %j", async (name, flags) => {
  const context = new Isolate({ flags }).createContext();
  context.evalSync(`${NEAR_OVERFLOW} var isSettled = false; ${CASES[name]}.then((done) => { isSettled = done; }); 0`);
  expect(await context.eval("isSettled")).toBe(true);
});

test("a built-in's `await` that overflows is not resumed too", async () => {
  const context = new Isolate({ limits: { stackDepth: 60 } }).createContext();
  const source = `(async () => {
    const outcomes = new Set();
    for (let depth = 0, call = Array.fromAsync; depth < 100; depth++, call = new Proxy(call, {})) {
      const rejected = Promise.reject("rejected");
      try { await call([rejected]); } catch (error) { outcomes.add(error.name ?? error); }
      rejected.catch(() => {});
    }
    return [...outcomes];
  })()`;
  expect(await context.eval(source)).toEqual(["rejected", "RangeError"]);
});
