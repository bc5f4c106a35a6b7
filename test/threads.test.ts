import { runInNewContext } from "node:vm";
import { baseline } from "@flatplane/baseline";
import { eagerPolicy } from "@flatplane/interpreter";
import { createOptimizer, optimizer, printGraph } from "@flatplane/optimizer";
import { expect, test } from "vitest";
import { compilerThread } from "../packages/optimizer/src/background/compiler-thread.ts";
import { packGraph, unpackGraph } from "../packages/optimizer/src/background/packing.ts";
import { Isolate } from "../src/index.ts";

const PROGRAM = `
  class Point { constructor(x, y) { this.x = x; this.y = y } length() { return Math.hypot(this.x, this.y) } }
  const table = { scale: 1.5, names: ["a", "b"] };
  function work(count) {
    let total = -0.25;
    for (let index = 0; index < count; index++) {
      try { total += new Point(index, -3).length() * table.scale + table.names[index & 1].length } catch { total = 0 }
      total += [index, 2.5, -7].map((each) => each * 2)[index % 3];
    }
    return [total, 1e10, -5];
  }`;

async function until(isDone) {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 5));
}

/** An isolate whose finished compilations wait until `release`. */
async function start(options = {}) {
  await until(() => compilerThread().isAvailable);
  const lines = [];
  let compiler;
  let isHeld = true;
  const held = {
    ...optimizer,
    attach(host) {
      compiler = optimizer.attach(host);
      return { ...compiler, poll: () => isHeld || compiler.poll() };
    },
  };
  const isolate = new Isolate({
    threads: true,
    tiers: [baseline, held],
    tierUpPolicy: eagerPolicy,
    flags: { "trace-opt": true, ...options.flags },
    print: (line) => lines.push(line),
  });
  const context = isolate.createContext();
  context.evalSync(PROGRAM);
  async function release() {
    isHeld = false;
    await until(() => !compiler.poll());
  }
  const optimized = () => lines.filter((line) => line.startsWith("[optimizer] work"));
  return { isolate, context, release, optimized };
}

const expected = (source) => [...runInNewContext(`${PROGRAM};${source}`)];

test("a graph is the same after it has been posted", () => {
  const pairs = [];
  function onStage({ stage, built }) {
    if (stage !== "build") return;
    const copy = unpackGraph(structuredClone(packGraph(built.graph).packed));
    pairs.push([copy, built.graph].map((graph) => printGraph(graph)));
  }
  const isolate = new Isolate({ tiers: [createOptimizer({ onStage })], tierUpPolicy: eagerPolicy });
  isolate.createContext().evalSync(`${PROGRAM}; for (let round = 0; round < 9; round++) work(99)`);
  expect(pairs.length).toBeGreaterThan(2);
  for (const [copy, original] of pairs) expect(copy).toBe(original);
});

test("code from the thread finds its objects after they have moved", async () => {
  const { isolate, context, release, optimized } = await start();
  context.evalSync("for (let round = 0; round < 99; round++) work(3)");
  for (let count = 0; count < 9; count++) isolate.collectGarbage();
  expect(optimized()).toEqual([]);
  await release();
  expect(optimized()).toEqual([expect.stringContaining("in the background")]);
  expect(context.evalSync("work(500)")).toEqual(expected("work(500)"));
});

test("a compilation that is under way leaves the heap sound", async () => {
  const { context, release, optimized } = await start({ flags: { stress: "gc" } });
  context.evalSync(`function pad(text) { return text.replace(/b/, "c").split("c").concat(String(text.length)).join() }
    for (let round = 0; round < 2000; round++) work(3), pad("abc" + round)`);
  await release();
  expect(optimized().length).toBeGreaterThan(0);
});

test("code whose assumptions broke meanwhile is not installed", async () => {
  const { context, release, optimized } = await start();
  const change = "Point.prototype.length = () => 1";
  context.evalSync(`for (let round = 0; round < 99; round++) work(3); ${change}`);
  await release();
  expect(optimized()).toEqual([]);
  expect(context.evalSync("work(500)")).toEqual(expected(`${change}; work(500)`));
});

test("when the compiler's thread dies, the main thread compiles", async () => {
  const { context, release, optimized } = await start();
  const exited = compilerThread().thread.terminate();
  context.evalSync("for (let round = 0; round < 99; round++) work(3)");
  await exited;
  await release();
  context.evalSync("for (let round = 0; round < 99; round++) work(3)");
  await release();
  expect(optimized().length).toBeGreaterThan(0);
  expect(context.evalSync("work(500)")).toEqual(expected("work(500)"));
});

test("the profiler thread finds a function that warmth would miss", () => {
  const tierUpPolicy = { ...eagerPolicy, optimizing: { base: 2e9, perByte: 0 } };
  const isolate = new Isolate({ threads: true, tierUpPolicy });
  let isOptimized = false;
  isolate.on("tier", (event) => {
    isOptimized ||= event.function === "search" && event.tier === "optimizer";
  });
  const context = isolate.createContext();
  context.evalSync(`var text = "a".repeat(1e4); function search() { for (let i = 0; i < 99; i++) text.indexOf("b") }`);
  for (let calls = 0; calls < 200_000 && !isOptimized; calls++) context.evalSync("search()");
  expect(isOptimized).toBe(true);
});
