import fc from "fast-check";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { agreesWithNode } from "./oracle.ts";

/** Grows, forks, cuts and reads a few long strings at random, and gives all that it saw. */
const RANDOM_ROPES = `(seed, steps) => {
  let state = seed;
  const below = (count) => ((state = (Math.imul(state, 1103515245) + 12345) | 0) >>> 8) % count;
  const pick = (list) => list[below(list.length)];
  const pieces = ["x", "yz", " ", "a \\n", " ".repeat(17), "0123456789".repeat(3), ...(seed & 1 ? ["Ж", "😀"] : [])];
  const texts = ["abcdefghij".repeat(30), ""];
  const near = (s) => pick([below(20), s.length - below(20), below(s.length + 1)]);
  const changes = [
    (s) => s + pick(pieces), (s) => pick(pieces) + s, (s) => s.slice(0, -1 - below(4)), (s) => s.slice(below(4)),
    (s) => s.trimEnd(), (s) => s.trimStart(), (s) => s.trim(), () => pick(texts), (s) => (s.length < 999 ? s + pick(texts) : s),
  ];
  const reads = [
    (s) => s[near(s)], (s) => s.charCodeAt(near(s)), (s) => s.codePointAt(near(s)), (s) => s.at(-1 - below(3)),
    (s) => s.slice(near(s), near(s)), (s) => s.endsWith(pick(pieces)), (s) => s.startsWith(pick(pieces)),
    (s) => s.lastIndexOf("x"), (s) => new Set([s]).has([...s].join("")), (s) => ({ [s]: 1 })[pick(texts)],
  ];
  const habits = [pick(changes.slice(0, 2)), pick(changes), pick(reads), pick(reads)];
  const seen = [];
  for (let step = 0; step < steps; step++) {
    const index = below(8) ? 0 : 1;
    texts[index] = (below(12) ? habits[below(3) >> 1] : pick(changes))(texts[index]);
    if (below(3)) seen.push((below(12) ? habits[2 + below(2)] : pick(reads))(below(8) ? texts[index] : pick(changes)(texts[index])));
  }
  return JSON.stringify([seen, texts]);
}`;

test("long strings read the same however they were put together", () => {
  agreesWithNode(RANDOM_ROPES, [fc.nat(1e6), fc.constant(300)], { numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
});

test("and whenever they are collected", () => {
  const context = new Isolate({ limits: { cpuMs: Infinity }, flags: { stress: "gc" } }).createContext();
  const source = `[1, 2, 3, 4, 5, 6].map((seed) => (${RANDOM_ROPES})(seed, 200))`;
  expect(context.evalSync(source)).toEqual(new Function(`return ${source}`)());
});

// Copying is charged, so fuel shows whether the work is linear.
test.each([
  's += "ab"; (s + "x")[0]',
  's += "ab"; (s + "x").charCodeAt(round)',
  's = "ab" + s; s.charCodeAt(round)',
  's = "ab" + s; s.indexOf("b")',
  's += "ab"; s.lastIndexOf("a")',
  's += "ab "; s = s.trimEnd()',
  's = (s + "ab ").trim()',
  's += "ab "; s.trimEnd().endsWith("b")',
])("a loop of %s does not copy the whole string each round", (body) => {
  const source = `let s = ""; for (let round = 0; round < 5e4; round++) { ${body}; } s.length >= 1e5`;
  expect(new Isolate().createContext().evalSync(source, { limits: { fuel: 5e6 } })).toBe(true);
});
