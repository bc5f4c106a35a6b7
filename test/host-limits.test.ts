import { afterEach, expect, test, vi } from "vitest";
import { baseline, eagerPolicy, Isolate } from "../src/index.ts";

/** The most that Chromium compiles synchronously on a page's main thread. */
const MAIN_THREAD_MODULE_BYTES = 8 * 2 ** 20;

afterEach(() => vi.restoreAllMocks());

test("large functions that grow warm together are compiled in modules that a browser accepts", () => {
  const sizes = [];
  const { Module } = WebAssembly;
  vi.spyOn(WebAssembly, "Module").mockImplementation(function compile(bytes) {
    sizes.push(bytes.length);
    return new Module(bytes);
  });
  const tierUpPolicy = { ...eagerPolicy, baseline: { base: 0, perByte: 8 } };
  const isolate = new Isolate({ tiers: [baseline], tierUpPolicy, limits: { cpuMs: Infinity } });
  isolate.createContext().evalSync(`
    const body = "o[key] = o.a; call(o.b); o.c = o[key];".repeat(620);
    const functions = Array.from({ length: 16 }, (_, id) => new Function("o", "key", "call", body + id));
    const objects = ["w", "x", "y", "z"].map((name) => ({ [name]: 0, a: 1, b: 2, c: 3 }));
    for (let round = 0; round < 12; round++) for (const each of functions) each(objects[round % 4], "a", Math.abs);`);
  expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(MAIN_THREAD_MODULE_BYTES);
  expect(Math.max(...sizes)).toBeLessThan(MAIN_THREAD_MODULE_BYTES / 4);
});
