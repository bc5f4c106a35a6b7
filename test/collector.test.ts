import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Isolate } from "../src/index.ts";

/** Stores new objects into old ones in every way that the language has, and returns a digest of all that it kept. */
function mutate(seed, steps) {
  let state = seed;
  let digest = 0;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 8) % count;
  };
  const note = (text) => {
    for (let at = 0; at < text.length; at += 3) digest = (Math.imul(digest, 31) + text.charCodeAt(at)) | 0;
  };
  const weak = new WeakMap();
  function* holder(kept) {
    for (;;) kept = (yield kept) ?? kept;
  }

  class Node {
    #secret = [0];
    list = [];
    numbers = [0.5];
    table = new Map();
    bag = {};
    text = "";
    weight = 0.25;
    next = this;

    constructor(id) {
      let captured = { id };
      this.id = id;
      this.swap = (value) => {
        const before = captured;
        captured = value;
        return before;
      };
      this.generator = holder({ id });
      this.generator.next();
    }

    hide(value) {
      this.#secret = [value];
    }

    describe() {
      const { id, list, numbers, bag, text, weight } = this;
      const rest = [[...this.table], this.#secret, weak.get(this), this.swap(0), this.generator.next().value];
      return JSON.stringify([id, this.next.id, list, numbers, bag, text, weight, rest]);
    }
  }

  const nodes = Array.from({ length: 300 }, (_, id) => new Node(id));
  const values = [
    (step) => ({ step }),
    (step) => step + 0.5,
    (step) => `a string long enough to be a rope: ${step}`,
    (step) => [step, [step]],
    (step) => JSON.parse(`{"k${step % 50}":[${step}.5]}`),
    (step) => /(\d)(\d*)/.exec(`at ${step}`),
  ];
  const changes = [
    (node, value) => node.list.push(value, value),
    (node, value) => node.list.unshift(value),
    (node) => note(String(node.list.shift())),
    (node, value) => node.list.splice(below(4), below(3), value),
    (node, value) => node.list.fill(value, below(9), 9).reverse(),
    (node) => node.list.copyWithin(0, 2).sort(),
    (node) => (node.list.length = Math.min(node.list.length, below(30))),
    (node, value) => (node.numbers[below(node.numbers.length + 1) % 20] = below(40) ? below(9) / 4 : value),
    (node, value) => node.table.set(`key${below(12)}`, value).delete(`key${below(12)}`),
    (node, value) => (node.bag[`name${below(24)}`] = value),
    (node, value) => (node.bag[below(3) * 5000] = value),
    (node) => delete node.bag[`name${below(24)}`],
    (node, value) => (node.bag = { ...node.bag, last: value }),
    (node, value) => (node.text = (node.text + value).slice(-60 - below(300))),
    (node) => (node.weight += 0.5),
    (node) => (node.next = nodes[below(nodes.length)].next.next),
    (node, value) => weak.set(node, value).set({}, node),
    (node, value) => note(String(node.swap(value))),
    (node, value) => node.generator.next(value),
    (node, value) => node.hide(value),
  ];
  for (let step = 0; step < steps; step++) {
    const index = below(nodes.length);
    changes[below(changes.length)](nodes[index], values[below(values.length)](step));
    if (below(60) === 0) {
      note(nodes[index].describe());
      nodes[index] = new Node(step);
    }
  }
  for (const node of nodes) note(node.describe());
  return digest;
}

const seed = Number(process.env.MODEL_SEED ?? 1);

test.each([
  ["near its limit", 400_000, { limits: { memoryMb: 6 } }],
  ["under stress", 100_000, { flags: { stress: "gc" } }],
  ["under stress, with threads", 100_000, { flags: { stress: "gc" }, threads: true }],
])("a guest loses nothing %s", (_name, steps, options) => {
  const source = `(${mutate})(${seed}, ${steps})`;
  const isolate = new Isolate({ ...options, limits: { ...options.limits, cpuMs: Number.POSITIVE_INFINITY } });
  expect(isolate.createContext().evalSync(source)).toBe(runInNewContext(source));
  expect(isolate.heapStatistics().pauses["mark-compact"]).toBeGreaterThan(2);
  isolate.dispose();
});

/** The bytes that scavenges have kept young or promoted while `source` runs. */
function copiedBytes(isolate, context, source) {
  let copied = 0;
  const stop = isolate.on("gc", ({ kind, before, after }) => {
    if (kind === "scavenge") copied += after.young + after.old - before.old;
  });
  context.evalSync(source);
  stop();
  return copied;
}

test.each([
  ["an object literal", "{ index }"],
  ["an array literal", "[index, null]"],
  ["a constructor", "new Entry(index)"],
])("%s whose objects last is tenured, until they stop lasting", (_name, expression) => {
  const isolate = new Isolate({ limits: { memoryMb: 256, cpuMs: Number.POSITIVE_INFINITY } });
  const context = isolate.createContext();
  context.evalSync(`
    function Entry(index) { this.index = index; }
    var kept = new Array(1e6).fill(null), garbage;
    function fill(start, end, mask) {
      for (let index = start; index < end; index++) {
        kept[index & mask] = ${expression};
        garbage = [index, index, index, index, index, index];
      }
    }
    fill(0, 6e5, -1);`);
  expect(copiedBytes(isolate, context, "fill(6e5, 1e6, -1)")).toBeLessThan(4e5 * 4);
  context.evalSync("fill(0, 5e5, 1)");
  const { old } = isolate.heapStatistics();
  context.evalSync("fill(0, 3e5, 1)");
  expect(isolate.heapStatistics().old - old).toBeLessThan(3e5);
  isolate.dispose();
});

test("most short-lived large objects die young", () => {
  const isolate = new Isolate();
  let promotedBytes = 0;
  isolate.on("gc", ({ kind, after }) => {
    if (kind === "scavenge") promotedBytes = Math.max(promotedBytes, after.large);
  });
  isolate.createContext().evalSync("for (let round = 0; round < 64; round++) void new Uint8Array(2 ** 20)");
  expect(promotedBytes).toBeGreaterThan(0);
  expect(promotedBytes).toBeLessThan(12 * 2 ** 20);
});
