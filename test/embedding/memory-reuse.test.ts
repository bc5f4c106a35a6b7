import { describe, expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { contextWith } from "./support.ts";

const MARK = "guest-data-7f3a";
const bytesOf = (isolate) => Buffer.from(isolate.boundary.engine.view.memory.buffer);

const JOBS = {
  "a small job": `Math["${MARK}"] = "${MARK}"; 0`,
  "a job that collects": `globalThis.kept = []; for (let n = 0; n < 30000; n++) kept[n % 999] = ["${MARK}", n].join(); 0`,
  "a large string": `globalThis.kept = "${MARK}".repeat(20000); kept.indexOf("x")`,
};

test.each(Object.entries(JOBS))("a memory that is used again keeps nothing of %s", (_name, source) => {
  const first = new Isolate();
  first.createContext().evalSync(source);
  const memory = bytesOf(first);
  expect(memory.includes(MARK)).toBe(true);
  first.dispose();
  expect(memory.includes(MARK)).toBe(false);

  const second = new Isolate();
  expect(bytesOf(second).buffer === memory.buffer).toBe(true);
  expect(second.createContext().evalSync("[typeof kept, Object.keys(Math)]")).toEqual(["undefined", []]);
  second.dispose();
});

test("new isolates and restored ones can take turns in one memory", () => {
  const original = new Isolate();
  original.createContext().evalSync(`var kept = "${MARK}"`);
  const snapshot = original.snapshot();
  for (let turn = 0; turn < 3; turn++) {
    const fresh = new Isolate();
    expect(bytesOf(fresh).includes(MARK)).toBe(false);
    expect(fresh.createContext().evalSync("typeof kept")).toBe("undefined");
    fresh.dispose();
    const copy = Isolate.restore(snapshot);
    expect(copy.contexts[0].evalSync("kept")).toBe(MARK);
    copy.dispose();
  }
});

describe("a memory that is used again", () => {
  test("holds nothing of a snapshot's garbage, however far its guest got", () => {
    const { isolate } = contextWith();
    isolate.contexts[0].evalSync(
      "var kept = Array.from({ length: 3000 }, (_, n) => ({ ['k' + n]: n })).filter((_, n) => n % 9)",
    );
    const snapshot = isolate.snapshot();
    const others = Array.from({ length: 8 }, () => new Isolate());
    for (let count = 0; count < 40; count += 3) {
      const copy = Isolate.restore(snapshot);
      copy.contexts[0].evalSync(`for (let n = 0; n < ${count}; n++) Function("return { a" + n + ": 1 }")()`);
      const bytes = Buffer.from(copy.boundary.engine.view.memory.buffer);
      copy.dispose();
      expect(bytes.equals(Buffer.alloc(bytes.length))).toBe(true);
    }
    for (const other of others) other.dispose();
  });

  test.each([
    "secret",
    "Array.from({ length: 300 }, (_, n) => Function(secret + n, 'return { [' + n + ' + secret]: secret }')()).length",
    "[new ArrayBuffer(3e5).transfer(9), JSON.stringify(Array(2e4).fill(secret)), secret.padEnd(9e4).trim()].length",
    "[JSON.stringify(Array(900).fill(secret)), Array(900).fill(secret).join(), secret.replace(/o/g, secret)].length",
    "Array.from({ length: 2e4 }, () => [secret]).length",
    "secret.repeat(1e5).toUpperCase().length",
    "const down = (n, ...rest) => (n ? down(n - 1, 7, 7, 7) : 0); down(5000)",
    "Math.max(...Array(5e4).fill(7))",
  ])("holds nothing of %s", (source) => {
    // Whatever the pool has is taken first, so that it has room.
    const others = Array.from({ length: 8 }, () => new Isolate());
    const context = contextWith({ secret: "swordfish" }, { tiers: [] });
    context.evalSync(source);
    const { view } = context.boundary.engine;
    context.isolate.dispose();
    const unused = others[0].boundary.engine.view;
    for (const other of others) other.dispose();
    expect(view.words.findIndex((word, at) => word !== (unused.words[at] ?? 0))).toBe(-1);
  });
});
