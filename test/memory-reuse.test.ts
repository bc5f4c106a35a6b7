import { expect, test } from "vitest";
import { Isolate } from "../src/index.ts";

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
