import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { evaluate, Isolate } from "../src/index.ts";

const compile = (path) => new WebAssembly.Module(readFileSync(new URL(`../packages/${path}`, import.meta.url)));
const precompiled = {
  kernel: compile("isolate/generated/kernel.wasm"),
  collector: compile("heap/generated/collector.wasm"),
};

function forbidCompiling() {
  const refuse = () => {
    throw new WebAssembly.CompileError("Wasm code generation disallowed by embedder");
  };
  const Module = new Proxy(WebAssembly.Module, { construct: refuse });
  vi.stubGlobal("WebAssembly", Object.create(WebAssembly, { Module: { value: Module } }));
}

afterEach(() => vi.unstubAllGlobals());

test("where wasm may not be compiled, the error says what to do", () => {
  forbidCompiling();
  expect(() => evaluate("1")).toThrow("pass the `precompiled` option");
  expect(() => evaluate("1", { precompiled: { kernel: precompiled.kernel } })).toThrow(
    "must each be a WebAssembly.Module",
  );
});

test("precompiled modules run hot code, hot patterns, collections and snapshots", () => {
  forbidCompiling();
  const isolate = new Isolate({ precompiled });
  isolate.createContext().evalSync("var n = 0; for (let i = 0; i < 3e5; i++) n += /(a|b)+c/.exec('ababc').length");
  expect(Isolate.restore(isolate.snapshot(), { precompiled }).contexts[0].evalSync("n")).toBe(6e5);
});
