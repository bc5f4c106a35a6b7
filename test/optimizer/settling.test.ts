// No function deoptimizes without end: each of these keeps meeting what the optimizer would rather not expect.
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";

const CALLS = 6000;
const policy = { baseline: { base: 200, perByte: 2 }, optimizing: { base: 2000, perByte: 20 }, maxOptimizations: 24 };

/** `n` counts the calls. From `late` on, the function meets what it did not while it grew hot. */
// biome-ignore format: a table
const FUNCTIONS = {
  "overflow": "(n, late) => (late ? 2 ** 30 : 1) + n",
  "-0": "(n, late) => (late ? -1 : 1) * (n & 0)",
  "a remainder of a negative number": "(n, late) => (late ? -n : n) % 2",
  "an inexact division": "(n, late) => (2 * n + (late ? 1 : 0)) / 2",
  "a loop variable that changes kind": "(n, late) => { let x = values[late ? n % 8 : 0]; for (let i = 0; i < 3; i++) x++; return x }",
  "a guard that moved out of a loop that does not run": "(n, late) => { const p = late ? null : point; let sum = 0; for (let i = late ? 3 : 0; i < 3; i++) sum += p.x; return sum }",
  "a new shape every time": "(n, late) => (late ? { ['k' + n]: 1, x: 1 } : point).x",
  "an index past the end": "(n, late) => values[late ? n : 0]",
  "a negative index": "(n, late) => values[late ? -1 : 0]",
  "a fractional index": "(n, late) => values[late ? 0.5 : 0]",
  "a store far past the end": "(n, late) => { [][late ? 5000 : 0] = 1 }",
  "a store that widens": "(n, late) => { const list = [1, 2]; list[0] = values[late ? n % 8 : 0]; return list }",
  "a push onto a frozen array": "(n, late) => { try { (late ? frozen : []).push(1) } catch {} }",
  "a pop of doubles": "(n, late) => [late ? 1.5 : 1].pop()",
  "a character past the end": "(n, late) => 'abc'.charCodeAt(late ? n : 0) + 'abc'[late ? -1 : 0]",
  "a built-in that must convert": "(n, late) => Math.max(values[late ? n % 8 : 0], 1)",
  "a new callee every time": "(n, late) => (late ? Math.abs.bind() : Math.abs)(n)",
  "a getter behind a general load": "(n, late) => (late ? new Proxy(point, {}) : point)['xy'[n & 1]]",
  "a throw to its own handler": "(n, late) => { try { if (late) throw n } catch {} }",
  "a throw from a callee": "(n, late) => { try { JSON.parse(late ? '' : '1') } catch {} }",
  "a dead zone": "(n, late) => { try { const read = () => x; if (late) read(); let x; read() } catch {} }",
  "a detached buffer": "(n, late) => (late ? detached : bytes)[0]",
  "a DataView that is too short": "(n, late) => { try { view.getInt32(late ? 9 : 0) } catch {} }",
  "a prototype that keeps changing": "(n, late) => { if (late) Old.prototype = {}; return new Old() instanceof Old }",
  "a method that keeps changing": "(n, late) => { if (late) Old.prototype.m = () => n; return new Old().m() }",
  "a list that is changed before it is spread": "(n, late) => { const list = [1]; if (late) list.push(2); return Math.max(...list) }",
  "another kind of iterable": "(n, late) => { for (const x of late ? [values, 'ab', bytes, frozen][n & 3] : values); }",
  "a primitive receiver": "(n, late) => sloppy.call(late ? values[n % 8] : point)",
};

/** These break an assumption each time. Only the policy's limit on optimizations ends that. */
// biome-ignore format: a table
const BREAKERS = {
  "a global that keeps being redefined": "(n, late) => { if (late) { delete globalThis.g; globalThis.g = n } return g }",
  "a name that keeps coming and going on a prototype": "(n, late) => { if (late) { Old.prototype.extra = 1; delete Old.prototype.extra } return old.m() }",
};

/** Gives the deoptimizations in the first half of the calls, those in the second, and the tier at the end. */
function settle(source) {
  const isolate = new Isolate({ tierUpPolicy: policy });
  const context = isolate.createContext();
  const run = context.evalSync(`
    const point = { x: 1 }, values = [1, 1.5, "2", null, undefined, true, 2 ** 31, { valueOf: () => 1 }], frozen = Object.freeze([1]);
    const bytes = new Uint8Array(4), detached = new Uint8Array(4), view = new DataView(bytes.buffer);
    detached.buffer.transfer();
    function Old() {}
    function sloppy() { return this }
    Old.prototype.m = () => 0;
    const old = new Old();
    globalThis.g = 0;
    const f = ${source};
    // A proxy keeps it from being inlined.
    const call = new Proxy(f, {});
    (from, to) => { for (let n = from; n < to; n++) call(n, n > 300) }`);
  const deopts = [];
  isolate.on("deopt", ({ message }) => deopts.push(message));
  run(0, CALLS / 2);
  const earlier = deopts.splice(0);
  run(CALLS / 2, CALLS);
  return { earlier, later: deopts, tier: isolate.inspect(context.evalRef("f")).tier };
}

test.each(Object.entries(FUNCTIONS))("optimized code learns to live with %s", (_, source) => {
  const { earlier, ...end } = settle(source);
  expect(end).toEqual({ later: [], tier: "optimized" });
  expect(earlier.length).toBeGreaterThan(0);
  expect(earlier.length, earlier.join("\n")).toBeLessThan(16);
});

test.each(Object.entries(BREAKERS))("optimizing ends for %s", (_, source) => {
  const { earlier, later } = settle(source);
  expect(later).toEqual([]);
  expect(earlier.length).toBeLessThanOrEqual(2 * policy.maxOptimizations);
});
