import { describe, expect, test } from "vitest";
import { blocking } from "../../src/index.ts";
import { contextWith, sleep } from "./support.ts";

describe("asynchronous calls", () => {
  test("await host promises", async () => {
    const context = contextWith({ lookup: async (id) => ({ id }), fail: async () => Promise.reject(new Error("no")) });
    expect(await context.eval("lookup(7).then((row) => row.id)")).toBe(7);
    await expect(context.eval("fail()")).rejects.toMatchObject({ name: "GuestError", message: "no" });
  });

  test("let the host's loop run, and stop at a signal", async () => {
    const context = contextWith();
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error("enough")), 20);
    await expect(context.eval("for (;;);", { signal: controller.signal })).rejects.toThrow("enough");
    expect(await context.eval("2")).toBe(2);
  });

  test.each([
    ["promises", "(async () => { for (;;) await tick() })()"],
    ["blocking calls", "for (;;) wait()"],
  ])("let the host's loop run between %s that never really wait", async (_, source) => {
    const context = contextWith({ tick: async () => {}, wait: blocking(async () => {}) });
    const signal = AbortSignal.timeout(20);
    await expect(context.eval(source, { signal })).rejects.toMatchObject({ name: "TimeoutError" });
  });

  test("let a blocking function call what it was given, and nothing else", async () => {
    const each = blocking(async (rows, visit) => {
      await sleep(1);
      expect(() => other()).toThrow("in the middle of an asynchronous call");
      return rows.map((row) => visit(row));
    });
    const context = contextWith({ each }, { limits: { fuel: 1e6 } });
    const other = context.evalSync("() => {}");
    expect(await context.eval("const factor = 3; each([1, 2], (n) => n * factor)")).toEqual([3, 6]);
    await expect(context.eval("each([1], () => { for (;;); })")).rejects.toMatchObject({ limit: "fuel" });
    expect(context.evalSync("factor")).toBe(3);
  });

  test("can be aborted while they wait their turn", async () => {
    const context = contextWith({ wait: blocking(() => sleep(10)) });
    const controller = new AbortController();
    const calls = [context.eval("wait(); 1"), context.eval("2", { signal: controller.signal }), context.eval("3")];
    controller.abort(new Error("enough"));
    const outcomes = await Promise.allSettled(calls);
    expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual([1, "enough", 3]);
  });

  test("count waiting as wall time, not CPU time", async () => {
    const wait = () => sleep(150);
    expect(await contextWith({ wait }, { limits: { cpuMs: 100 } }).eval("wait().then(() => 1)")).toBe(1);
    await expect(contextWith({ wait }, { limits: { wallMs: 30 } }).eval("wait()")).rejects.toMatchObject({
      limit: "wall",
    });
  });

  test("add up CPU time across awaits", async () => {
    const context = contextWith({ tick: async () => {} }, { limits: { cpuMs: 50 } });
    await expect(context.eval("(async () => { for (;;) await tick() })()")).rejects.toMatchObject({ limit: "cpu" });
  });

  test("pause for a blocking function, in hot code too", async () => {
    const read = blocking(async (n) => {
      if (n < 0) throw new RangeError("negative");
      return n * 2;
    });
    const context = contextWith({ read });
    const source = `function step(n) { return n % 100000 === 0 ? read(n) : 1.5 }
      let sum = 0; for (let n = 1; n <= 1e6; n++) sum += step(n); sum`;
    expect(await context.eval(source)).toBe(11_000_000 + 999_990 * 1.5);
    expect(await context.eval("try { read(-1) } catch (e) { e.name }")).toBe("RangeError");
    expect(() => context.evalSync("read(1)")).toThrow("needs an asynchronous call");
  });

  test("take turns", async () => {
    const context = contextWith({ wait: blocking(() => sleep(10)) });
    const first = context.eval("var order = []; wait(); order.push(1)");
    expect(() => context.evalSync("1")).toThrow("in the middle of an asynchronous call");
    expect(await context.eval("order.push(2); order")).toEqual([1, 2]);
    await first;
  });

  test("include a guest's async function, when it is called during a pause", async () => {
    const context = contextWith({ wait: blocking(() => sleep(1)) });
    const read = context.evalSync("var state = 0; async (more) => state + more");
    const paused = context.eval("wait(); state = 1");
    expect(await Promise.all([read(10), paused])).toEqual([11, 1]);
  });

  test("are rejected by dispose", async () => {
    const context = contextWith();
    const calls = [context.eval("new Promise(() => {})"), context.eval("for (;;);")];
    context.isolate.dispose();
    for (const call of calls) await expect(call).rejects.toThrow("disposed");
    expect(() => context.evalSync("1")).toThrow("disposed");
  });
});

const never = () => new Promise(() => {});

describe.each([
  ["eval", (context) => context.eval("never()")],
  ["an async function", (context) => context.evalSync("async () => await never()")()],
  ["a promise inside a result", async (context) => (await context.eval("[never()]"))[0]],
])("a wait for %s ends", (_, start) => {
  test("at the wall limit", async () => {
    await expect(start(contextWith({ never }, { limits: { wallMs: 20 } }))).rejects.toMatchObject({ limit: "wall" });
  });

  test.each(["terminate", "dispose"])("by %s", async (method) => {
    const context = contextWith({ never });
    const result = start(context);
    await sleep(1);
    context.isolate[method]();
    await expect(result).rejects.toThrow(`${method}d`);
  });
});

describe("after an import is stopped", () => {
  /** Gives the imports that began before and after the stop. */
  async function stopImport(modules) {
    const context = contextWith({ never });
    context.setModules(modules);
    const controller = new AbortController();
    const stopped = context.import("main", { signal: controller.signal });
    const concurrent = Promise.allSettled([context.import("main")]);
    await sleep(1);
    controller.abort(new Error("enough"));
    await expect(stopped).rejects.toThrow("enough");
    const outcomes = [...(await concurrent), ...(await Promise.allSettled([context.import("main")]))];
    return outcomes.map(({ value, reason }) => value?.default ?? reason.message);
  }

  test("a module that was loading is loaded again", async () => {
    const answers = [never(), "export default 1"];
    expect(await stopImport(() => answers.shift())).toEqual([1, 1]);
  });

  test("a module that was awaiting has failed", async () => {
    const message = "The module 'main' was terminated as it ran";
    expect(await stopImport({ main: "await never()" })).toEqual([message, message]);
  });
});
