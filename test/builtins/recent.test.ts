// What the specification has changed since Node 20, which can be no oracle for it.

import { expect, test } from "vitest";
import { context, run } from "./oracle.ts";

test("Promise.try passes a promise through, and rejects with what is thrown", async () => {
  expect(run("const given = Promise.resolve(); Promise.try(() => given) === given")).toBe(true);
  expect(await context.eval("Promise.try((reason) => { throw reason; }, 7).catch((reason) => reason)")).toBe(7);
});

test("Array.fromAsync opens the iterator before it constructs", async () => {
  const source = `{
    const steps = [];
    const items = { [Symbol.iterator]: () => (steps.push("open"), [].values()) };
    Array.fromAsync.call(function () { steps.push("construct"); }, items).then(() => steps);
  }`;
  expect(await context.eval(source)).toEqual(["open", "construct"]);
});

test.each([
  ["[1, null, 'a'].values().join()", "1,,a"],
  ["[].values().join('-')", ""],
  ["new Set('ab').keys().join(0)", "a0b"],
  ["Atomics.pause('anything')", undefined],
  ["[].sort.call({ length: 1, get 0() { throw 0; } }).length", 1],
])("%s", (source, expected) => {
  expect(run(source)).toBe(expected);
});
