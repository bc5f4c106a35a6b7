import fc from "fast-check";
import { expect, test } from "vitest";
import { flatplane, folderWith, node } from "./run.ts";

/**
 * Node's order is fixed but for two things: whether a timer is due yet, and when a read ends. So each program waits
 * out a timer's delay as it sets it, and reads a file only when nothing else is pending, to start its next tree.
 * An empty timer comes last in each turn: Node 20 may run the phase twice if the last timer's ticks set more.
 */
const HARNESS = `
const lines = [];
let pending = 0;
let last;
function spin(result) {
  setTimeout(() => {}, 2);
  for (const end = performance.now() + 3; performance.now() < end; );
  return result;
}
const SCHEDULE = {
  tick: (run) => process.nextTick(run),
  microtask: (run) => queueMicrotask(run),
  then: (run) => Promise.resolve().then(run),
  chained: (run) => Promise.resolve().then().then(run),
  adopted: (run) => new Promise((resolve) => resolve(Promise.resolve())).then(run),
  awaited: async (run) => { await null; run(); },
  unhandled: (run) => Promise.reject(run),
  immediate: (run) => setImmediate(run),
  immediatePromise: (run) => timers.setImmediate().then(run),
  timeout: (run) => spin(setTimeout(run, 0)),
  longerTimeout: (run) => spin(setTimeout(run, 2)),
  timeoutPromise: (run) => spin(timers.setTimeout(1).then(run)),
  refreshed: (run) => spin(setTimeout(run, 1).refresh()),
  interval(run) { const timer = spin(setInterval(() => run(clearInterval(timer)), 1)); },
  afterCleared(run) { clearTimeout(setTimeout(run, 1)); clearImmediate(setImmediate(run)); SCHEDULE.timeout(run); },
};
function start(children, path) {
  children.forEach(([kind, ...own], index) => {
    pending++;
    SCHEDULE[kind](() => {
      lines.push(path + index + " " + kind);
      start(own, path + index + ".");
      if (--pending === 0) next();
    });
  });
}
let count = 0;
function next() {
  const run = () => start(TREES[count], count++ + ":");
  if (count === TREES.length) console.log(lines.join("\\n"));
  else if (count % 2) fs.readFile("data", run);
  else fs.promises.readFile("data").then(run);
}
process.on("unhandledRejection", (run) => run());
start(TREES[count++], "main:");
`;

const IMPORTS = {
  cjs: 'const fs = require("node:fs"), timers = require("node:timers/promises");',
  mjs: 'import fs from "node:fs"; import timers from "node:timers/promises";',
};

const kind = fc.constantFrom(...Array.from(HARNESS.matchAll(/^ {2}(\w+)(?::|\(run\) \{)/gm), (match) => match[1]));
const children = (depth, minLength = 0) =>
  depth === 0
    ? fc.constant([])
    : fc.array(
        fc.tuple(kind, children(depth - 1)).map(([name, own]) => [name, ...own]),
        { minLength, maxLength: minLength + 2 },
      );

const seeds = Array.from({ length: Number(process.env.ORDERING_SEEDS ?? 2) }, (_, index) => index + 1);

test.each(seeds)("random callbacks run in Node's order, seed %i", async (seed) => {
  const extension = seed % 2 ? "cjs" : "mjs";
  const trees = fc.sample(children(3, 3), { seed, numRuns: 25 });
  const file = `main.${extension}`;
  const cwd = folderWith({
    data: "text",
    [file]: `${IMPORTS[extension]} const TREES = ${JSON.stringify(trees)}; ${HARNESS}`,
  });
  const expected = await node([file], { cwd });
  expect(expected.stdout.split("\n").length).toBeGreaterThan(150);
  expect(await flatplane(["--allow-read", file], { cwd })).toEqual(expected);
});

test("awaiting a rejection with the stack almost full resumes a function once", async () => {
  const source = `process.on("unhandledRejection", () => {});
    const rejected = Array.from({ length: 90 }, () => Promise.reject(1));
    const resumptions = rejected.map(() => 0);
    async function wait(index) { try { await rejected[index]; } catch {} resumptions[index]++; }
    let count = 0;
    (function down() { try { down(); } catch {} if (count < 90) wait(count++); })();
    setTimeout(() => console.log(Math.max(...resumptions)));`;
  expect(await flatplane(["main.cjs"], { cwd: folderWith({ "main.cjs": source }) })).toMatchObject({
    stdout: "1\n",
    status: 0,
  });
});
