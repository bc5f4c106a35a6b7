import { setTimeout as sleep } from "node:timers/promises";
import { Isolate } from "@flatplane/isolate";
import { expect, onTestFinished, test } from "vitest";
import { Runtime } from "../src/index.ts";

function open(options = {}, globals = {}) {
  const isolate = new Isolate({ limits: { fuel: 2e6 } });
  onTestFinished(() => isolate.dispose());
  const context = isolate.createContext({ globals });
  return { isolate, context, runtime: new Runtime(context, options) };
}

const script = (source) => ({ kind: "script", source, name: "test.js" });
const WAIT = "new Promise((resolve) => setTimeout(resolve, 1e6))";

test.each([
  ["boom", "setTimeout(() => { throw new Error('boom'); })", {}],
  ["out of fuel", "setTimeout(() => { for (;;); })", {}],
  ["ended, with status 3", "setTimeout(() => process.exit(3))", {}],
  ["ended, with status 4", "process.exit(4)", {}],
  ["out of wall time", "", { timeoutMs: 1 }],
])("a call that waits is rejected when the runtime ends: %s", async (message, source, options) => {
  await expect(open(options).context.eval(`${source}; ${WAIT}`)).rejects.toThrow(message);
});

test("disposing of a runtime rejects its own context's promises, and no other's", async () => {
  const { isolate, context, runtime } = open();
  const other = isolate.createContext({ globals: { later: () => sleep(5, "done") } }).eval("later()");
  const waiting = context.evalSync(WAIT);
  runtime.dispose();
  await expect(waiting).rejects.toThrow("runtime has been disposed");
  expect(await other).toBe("done");
});

test("run waits for the host's promises, and for what they lead to", async () => {
  const { runtime } = open({}, { lookup: (n) => sleep(2, n + 1) });
  const source = `(async () => {
    const first = await lookup(1);
    await new Promise((resolve) => setTimeout(resolve));
    process.exitCode = await lookup(first);
  })()`;
  expect(await runtime.run(script(source))).toBe(3);
  await expect(runtime.run(script("1"))).rejects.toThrow("has ended");
});

test.each([
  ["out of fuel", "for (;;);"],
  ["late", "throw new Error('late')"],
])("what follows a host's promise can end the run: %s", async (message, body) => {
  const { runtime } = open({}, { later: () => sleep(1) });
  await expect(runtime.run(script(`later().then(() => { ${body} })`))).rejects.toThrow(message);
});

test("run does not wait for the promises of a call that was stopped", async () => {
  const { context, runtime } = open({}, { never: () => new Promise(() => {}) });
  const stopped = context.eval("never()", { signal: AbortSignal.timeout(5) }).catch((error) => error.name);
  expect(await Promise.all([runtime.run(), stopped])).toEqual([0, "TimeoutError"]);
});

test("an option of the wrong kind is named", () => {
  expect(() => open({ globals: { answer: 42 } })).toThrow("a list of names");
  expect(() => open({ output: console.log })).toThrow("write(fd, data)");
});
