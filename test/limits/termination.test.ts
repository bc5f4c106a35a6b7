import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { endingOf } from "./programs.ts";

/** `work` changes long-lived objects in many ways. `audit` names those that are then not consistent. */
const PROGRAM = String.raw`
var map = new Map(), set = new Set(), weak = new WeakMap(), list = [], dictionary = {}, ring = [1, 2];
var bytes = new Uint8Array(new ArrayBuffer(8, { maxByteLength: 256 })), pattern = /(?<word>\w+)-(\d+)/g;
var numbers, others, stream, heir = Object.create({ inherited: 0 });
ring.push(ring);
function* count() { try { for (let n = 0; ; n++) yield n; } finally { list.push(0); } }
async function* flow() { for (let n = 0; ; n++) yield await n; }
class Point { static made = 0; #x; constructor(x) { this.#x = x; Point.made++; } get x() { return this.#x; } }

async function work() {
  const seen = [];
  numbers = count(); others = count(); stream = flow();
  for (let n = 0; n < 24; n++) {
    map.set("k" + n, n); set.add(n + 0.5); weak.set(new Point(n), n); dictionary["p" + n] = n;
    if (n % 3 === 0) { map.delete("k" + (n >> 1)); set.delete(n - 0.5); delete dictionary["p" + (n >> 1)]; }
    list.unshift(n % 2 ? n : n + 0.25); if (list.length > 30) list.splice(3, 20);
    bytes.buffer.resize(8 + n); bytes.fill(n);
    Object.getPrototypeOf(heir).inherited = n; Object.defineProperty(heir, "own" + (n % 4), { value: n, configurable: true });
    seen.push(numbers.next().value, others.next().value, heir.inherited, (await stream.next()).value);
  }
  list.sort((a, b) => a - b);
  seen.push(ring.join(), "ab-1 cd-22".replace(pattern, (...parts) => parts.at(-1).word + 7n ** 40n));
  seen.push(JSON.parse(JSON.stringify({ a: [1, { toJSON: () => "b" }] }), (_, value) => value));
  seen.push(eval("(" + (({ a, ...rest }) => ({ ...rest, a })) + ")")({ a: 1, b: 2 }), echo([new Point(3).x]));
  seen.push(await Promise.all([1, Promise.resolve(2)]), [...new Proxy([1, 2], {})], Object.keys(new Error("e")));
  try { (function down(n) { if (n) down(n - 1); else null.x; })(20); } catch (error) { seen.push(error.name); }
  return JSON.stringify(seen);
}

function audit() {
  const checks = {
    map: () => [...map].length === map.size && [...map].every(([key, n]) => map.get(key) === n && key === "k" + n),
    set: () => [...set].length === set.size && [...set].every((n) => set.has(n)),
    dictionary: () => Object.entries(dictionary).every(([key, n]) => key === "p" + n),
    list: () => list.every((n) => typeof n === "number"),
    bytes: () => bytes.length === bytes.buffer.byteLength,
    ring: () => ring.join() === "1,2,",
    generators: () => [numbers, others].every((each) => !each || "done" in each.next()),
    stream: () => !stream || stream.next() instanceof Promise,
  };
  return Object.keys(checks).filter((name) => !checks[name]());
}`;

const echo = (value) => value;
const expected = await runInNewContext(`${PROGRAM}; work()`, { echo });

test.each([
  ["the interpreter", { "max-tier": "interpreter" }, 150],
  ["compiled code", { stress: "tiers" }, 60],
  ["a heap under stress", { stress: "gc" }, 4],
])("terminating at any safepoint in %s breaks nothing", async (_, flags, numRuns) => {
  const start = () => {
    const context = new Isolate({ flags, deterministic: true }).createContext({ globals: { echo } });
    context.evalSync(PROGRAM);
    return context;
  };
  let context = start();
  expect(await context.eval("work()")).toBe(expected);
  const whole = context.isolate.usage.fuel;

  // A safepoint falls exactly where the fuel ends. A fresh isolate is stopped in its first compilations too.
  const property = fc.asyncProperty(fc.noBias(fc.integer({ min: 1, max: whole })), fc.nat(7), async (fuel, age) => {
    if (age === 0) context = start();
    expect(["fuel", "finishes"]).toContain(endingOf(() => context.evalSync("work(); 0", { limits: { fuel } })));
    context.boundary.engine.heap.verify();
    expect(context.evalSync("audit()")).toEqual([]);
    expect(await context.eval("work()")).toBe(expected);
  });
  await fc.assert(property, { seed: 4, numRuns: numRuns * Number(process.env.SOAK ?? 1), endOnFailure: true });
});

test("a module that is terminated as it runs fails, and others still load", async () => {
  const modules = {
    spin: "import 'leaf'; await 0; for (;;);",
    leaf: "export default 1",
    other: "export { default } from 'leaf'",
  };
  const context = new Isolate({ limits: { fuel: 1e5 } }).createContext({ modules });
  await expect(context.import("spin")).rejects.toMatchObject({ limit: "fuel" });
  await expect(context.import("spin")).rejects.toThrow("was terminated");
  expect(await context.import("other")).toEqual({ default: 1 });
});
