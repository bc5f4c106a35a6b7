import { describe, expect, test } from "vitest";
import { blocking } from "../../src/index.ts";
import { caught, contextWith, sleep } from "./support.ts";

const never = () => new Promise(() => {});
const limits = { fuel: 1e6, memoryMb: 16 };
const GATE = "var open, caught = false; const gate = new Promise((resolve) => open = resolve);";

/** Each makes a promise that waits for `gate`. */
const followers = [
  "gate.then(() => 1)",
  "gate.then(() => 1).catch(() => caught = true).finally(() => caught = true)",
  "(async () => { try { await gate; await 0 } finally { caught = true } })()",
  "(async () => gate.then())()",
  "Promise.all([gate, 1])",
  "Promise.allSettled([gate, 1])",
  "(async () => { await Promise.all([gate.then()]) })()",
  "(async function* () { yield gate })().next()",
  "((steps) => (steps.next(), steps.next()))((async function* () { await gate })())",
  "(async () => { for await (const each of [gate]); })()",
  "Array.fromAsync([gate])",
  "(class extends Promise {}).resolve(gate).then(() => 1)",
];

describe.each(followers)("%s is rejected with the cause", (follower) => {
  test("when the call that was to settle it is stopped", async () => {
    const context = contextWith({}, { limits });
    const waiting = context.eval(`${GATE} var kept = ${follower}; kept`);
    const cause = caught(() => context.evalSync("open(); for (;;);"));
    await expect(waiting).rejects.toBe(cause);
    await expect(context.eval("kept")).rejects.toBe(cause);
    expect(context.evalSync("caught")).toBe(false);
  });

  test("when the call that made it is aborted as it waits for the host", async () => {
    const context = contextWith({ never });
    const controller = new AbortController();
    const { signal } = controller;
    const maker = context.eval(`var caught = false, gate = never(), kept = ${follower}; kept`, { signal });
    const before = context.eval("kept.then((value) => value)");
    await sleep(1);
    controller.abort();
    const after = context.eval("(async () => await kept)()");
    const outcomes = await Promise.allSettled([maker, before, after]);
    for (const { reason } of outcomes) expect(reason).toBe(signal.reason);
    expect(context.evalSync("caught")).toBe(false);
  });
});

describe("after a call is stopped", () => {
  test.each([
    ["fuel", "for (;;);"],
    ["memory", "for (var list; ; ) list = [list, new Array(1000)]"],
  ])("by its %s in a job, that job's promise is rejected", async (limit, body) => {
    const context = contextWith({}, { limits });
    caught(() => context.evalSync(`var kept = (async () => { await 0; ${body} })()`));
    await expect(context.eval("kept")).rejects.toMatchObject({ limit });
    expect(await context.eval("kept.catch((error) => error instanceof Error && error.message)")).toBe(
      "The call that was to settle this promise was terminated",
    );
  });

  test("a promise that it had settled still arrives", async () => {
    const context = contextWith({}, { limits });
    const waiting = context.eval(`${GATE} gate`);
    caught(() => context.evalSync("open(7); for (;;);"));
    expect(await waiting).toBe(7);
  });

  test.each(["new Promise((resolve) => gate.then(resolve))", "Promise.race([gate.then()])", "Promise.any([gate])"])(
    "%s is rejected, since nothing leads to it any more",
    async (source) => {
      const context = contextWith({}, { limits });
      const waiting = context.eval(`${GATE} ${source}`);
      const cause = caught(() => context.evalSync("open(); for (;;);"));
      await expect(waiting).rejects.toBe(cause);
    },
  );

  test.each(["gate", "Promise.race([gate, lost])", "Promise.any([lost, gate])", "(async () => await gate)()"])(
    "%s can still settle",
    async (source) => {
      const context = contextWith({}, { limits });
      caught(() => context.evalSync(`${GATE} var lost = (async () => await 0)(), kept = ${source}; for (;;);`));
      const waiting = context.eval("kept");
      caught(() => context.evalSync("for (;;);"));
      await sleep(20);
      context.evalSync("open(7)");
      expect(await waiting).toBe(7);
    },
  );

  test("an async generator that it left waiting is closed", async () => {
    const context = contextWith({}, { limits });
    caught(() => context.evalSync("var steps = (async function* () { await 0 })(); steps.next(); for (;;);"));
    expect(await context.eval("steps.next()")).toEqual({ value: undefined, done: true });
  });

  test("the host's promise that it was to pay for is settled by another", async () => {
    const context = contextWith({ soon: () => sleep(1).then(() => 7), wait: blocking(never) });
    context.evalSync("var kept = soon(); 0");
    const signal = AbortSignal.timeout(20);
    await expect(context.eval("wait()", { signal })).rejects.toMatchObject({ name: "TimeoutError" });
    expect(await context.eval("kept")).toBe(7);
  });

  test("what it was owed no longer fills the heap", async () => {
    const context = contextWith({ never }, { limits: { memoryMb: 8 } });
    for (let round = 0; round < 12; round++) {
      const controller = new AbortController();
      const stopped = context.eval("Promise.all(Array.from({ length: 1000 }, () => never()))", {
        signal: controller.signal,
      });
      await sleep(1);
      controller.abort();
      await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
    }
  });

  test("an import that shared a dependency with it loads that again", async () => {
    const answers = [never(), "export default 7"];
    const context = contextWith();
    context.setModules((key) => (key === "shared" ? answers.shift() : "export { default } from 'shared'"));
    const controller = new AbortController();
    const calls = [context.import("first", { signal: controller.signal }), context.import("second")];
    await sleep(1);
    controller.abort();
    expect(await Promise.allSettled(calls)).toMatchObject([{ status: "rejected" }, { value: { default: 7 } }]);
  });

  test("an import that waits for the host on its own goes on", async () => {
    const context = contextWith({ soon: () => sleep(20) }, { limits });
    context.setModules({ main: "await soon(); export default 7" });
    const waiting = context.import("main");
    await expect(context.eval("for (;;);")).rejects.toMatchObject({ limit: "fuel" });
    expect(await waiting).toEqual({ default: 7 });
  });
});
