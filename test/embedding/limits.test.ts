import { describe, expect, test } from "vitest";
import { evaluate, Isolate, LimitError } from "../../src/index.ts";
import { caught, contextWith, sleep } from "./support.ts";

describe("limits", () => {
  test.each([
    ["cpu", { cpuMs: 30 }, "for (;;);"],
    ["wall", { wallMs: 30 }, "for (;;);"],
    ["fuel", { fuel: 1e5 }, "for (;;);"],
    ["memory", { memoryMb: 16 }, "const all = []; for (;;) all.push({});"],
  ])("%s stops the guest, with no catch and no finally", (limit, limits, source) => {
    const context = contextWith({}, { limits });
    const error = caught(() =>
      context.evalSync(`var ran; (() => { try { ${source} } catch { ran = 1 } finally { ran = 2 } })()`),
    );
    expect(error).toBeInstanceOf(LimitError);
    expect(error.limit).toBe(limit);
    expect(context.evalSync("ran")).toBe(undefined);
  });

  test("leave room to free a heap that live data has filled, but only once", () => {
    const context = contextWith({}, { limits: { memoryMb: 16 } });
    const fill = () => caught(() => context.evalSync("var list; for (;;) list = { list }")).limit;
    expect(fill()).toBe("memory");
    expect(context.evalSync("Array.from({ length: 5e4 }, (_, n) => [n].length).length")).toBe(5e4);
    context.evalSync("list = null");
    for (let round = 0; round < 6; round++) expect(fill()).toBe("memory");
    expect(context.isolate.heapStatistics().limit).toBeLessThan(20 * 2 ** 20);
  });

  test("of the least memory leave room to work", () => {
    const source = "let sum = 0; for (let n = 0; n < 1e5; n++) sum += [n, { n }, 'x' + n].length; sum";
    expect(evaluate(source, { limits: { memoryMb: 1 } })).toBe(3e5);
  });

  test("drop the rejections that were still to be reported", () => {
    const context = contextWith({}, { limits: { fuel: 1e4 } });
    const heard = [];
    context.isolate.on("unhandledRejection", ({ message }) => heard.push(message));
    caught(() => context.evalSync("for (;;) Promise.reject('dropped')"));
    context.evalSync("Promise.reject('heard'); 0");
    expect(heard).toEqual(["heard"]);
  });

  test("hold while a result is copied", () => {
    const limits = { cpuMs: 50, memoryMb: 16 };
    expect(caught(() => evaluate("({ get a() { for (;;); } })", { limits })).limit).toBe("cpu");
    const slices = "const s = 'ab'.repeat(1e6); Array.from({ length: 1e4 }, (_, n) => s.slice(n))";
    expect(caught(() => evaluate(slices, { limits: { memoryMb: 16 } })).limit).toBe("memory");
  });

  test("cannot be swallowed by a host function", () => {
    const swallow = (action) => caught(action);
    const context = contextWith({ swallow }, { limits: { cpuMs: 30 } });
    expect(caught(() => context.evalSync("swallow(() => { for (;;); }); 1")).limit).toBe("cpu");
  });

  test("count the time of a host function at once", () => {
    let calls = 0;
    const slow = () => {
      calls++;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    };
    expect(caught(() => contextWith({ slow }).evalSync("for (;;) slow()", { limits: { cpuMs: 25 } })).limit).toBe(
      "cpu",
    );
    expect(calls).toBeLessThanOrEqual(1);
  });

  test("do not count the setting up of a context", () => {
    const isolate = new Isolate({ limits: { fuel: 100 } });
    isolate.createContext();
    const context = isolate.createContext({ globals: { rows: Array(50_000).fill({ n: 1 }) } });
    expect(context.evalSync("rows.length")).toBe(50_000);
  });

  test("hold for a promise among the globals, and for whoever waits for it", async () => {
    const context = contextWith({ ready: sleep(1) }, { limits: { fuel: 1e5 } });
    await expect(context.eval("ready.then(() => { for (;;); })")).rejects.toMatchObject({ limit: "fuel" });
  });

  test.each(["thenable", "echo(thenable)"])("hold while the host awaits %s", async (result) => {
    const context = contextWith({ echo: async (value) => value }, { limits: { fuel: 20_000 } });
    const source = `const thenable = { then(resolve) { resolve(thenable) } }; ${result}`;
    await expect(context.eval(source)).rejects.toMatchObject({ limit: "fuel" });
  });

  test("stackDepth counts frames", () => {
    const depth = evaluate("let n = 0; const f = () => { n++; f() }; try { f() } catch {} n", {
      limits: { stackDepth: 100 },
    });
    expect(depth).toBe(99);
  });

  test("a deterministic isolate repeats itself", () => {
    const run = () => {
      const context = contextWith({}, { deterministic: true, limits: { fuel: 2e6 } });
      caught(() => context.evalSync("var n = 0, seen = [Date.now(), Math.random()]; for (;;) n++"));
      const { fuel } = context.isolate.usage;
      expect(fuel).toBe(2e6);
      return [context.evalSync("[n, seen, Array(99).fill(n).map(String)]"), context.isolate.usage.fuel];
    };
    expect(run()).toEqual(run());
  });
});
