import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { endingOf, runaways } from "./programs.ts";

// How soon each ends, and in how much of the host's memory, is measured by `pnpm bench:limits`.
test.each(runaways)("$name ends as it may, and leaves its isolate usable", ({ source, ends }) => {
  const isolate = new Isolate({ limits: { memoryMb: 64 } });
  const context = isolate.createContext();
  const limits = ends.includes("cpu") ? { cpuMs: 100 } : {};
  expect(ends).toContain(endingOf(() => context.evalSync(source, { limits })));
  expect(context.evalSync("[1, 2].map((n) => n * 2).join()")).toBe("2,4");
  isolate.dispose();
});

test.each(["cpu", "memory"])("a guest that starts host promises without end reaches its %s limit", async (limit) => {
  const limits = limit === "cpu" ? { cpuMs: 50 } : { memoryMb: 8 };
  const context = new Isolate({ limits }).createContext({ globals: { fail: () => Promise.reject(new Error("no")) } });
  await expect(context.eval("for (;;) fail()")).rejects.toMatchObject({ limit });
  expect(await context.eval("1", { limits: { cpuMs: 10_000 } })).toBe(1);
});

test("an allocation that was waiting for room when the fuel ran out does not fail the next call", () => {
  for (let fuel = 100_000; fuel <= 600_000; fuel += 50_000) {
    const isolate = new Isolate({ limits: { memoryMb: 16 } });
    const context = isolate.createContext();
    const source = "let s = 'x'; for (;;) { s += s; s.charCodeAt(s.length >> 1); }";
    expect(["fuel", "memory"]).toContain(endingOf(() => context.evalSync(source, { limits: { fuel } })));
    expect(context.evalSync("[1, 2].map((n) => n * 2).join()")).toBe("2,4");
    isolate.dispose();
  }
});

test("functions that a guest hands to the host count as its memory", () => {
  const context = new Isolate({ limits: { memoryMb: 32, cpuMs: 60_000 } }).createContext({ globals: { take() {} } });
  expect(endingOf(() => context.evalSync("for (;;) take(() => {})"))).toBe("memory");
});
