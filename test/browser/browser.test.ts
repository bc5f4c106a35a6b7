import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { build, createLogger, preview } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const root = mkdtempSync(join(tmpdir(), "flatplane-page-"));
const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const warnings = [];

beforeAll(async () => {
  cpSync(import.meta.dirname, root, { recursive: true });
  mkdirSync(join(root, "node_modules"));
  symlinkSync(resolve(import.meta.dirname, "../.."), join(root, "node_modules/flatplane"), "junction");
  const customLogger = { ...createLogger("silent"), warn: (message) => warnings.push(message) };
  await build({ root, configFile: false, customLogger });
});
afterAll(() => rmSync(root, { recursive: true }));

test("a bundler needs no configuration, and a page downloads under 700 KB", () => {
  expect(warnings.filter((message) => !message.includes("chunks are larger"))).toEqual([]);
  const assets = join(root, "dist/assets");
  const page = readdirSync(assets).find((name) => name.startsWith("index"));
  expect(gzipSync(readFileSync(join(assets, page)), { level: 9 }).length).toBeLessThan(700_000);
});

// Set CHROMIUM to the path of a browser to run these.
describe.runIf(process.env.CHROMIUM)("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
  });
  afterAll(() => browser?.close());

  async function resultsWith(headers, expression = "globalThis.results") {
    const server = await preview({ root, configFile: false, logLevel: "silent", preview: { port: 0, headers } });
    try {
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls.local[0]);
      return await page.evaluate(expression);
    } finally {
      await server.close();
    }
  }

  test.each([
    ["without eval", { "Content-Security-Policy": "script-src 'self' 'wasm-unsafe-eval'" }],
    ["with threads", ISOLATED],
  ])("a page runs guests %s", async (_, headers) => {
    expect(await resultsWith(headers)).toEqual({
      evaluated: 42,
      hot: 3e6,
      tiers: ["compiled"],
      text: ["X".repeat(99), `${"É".repeat(99)}${"X".repeat(99)}😀`],
      blocking: 2,
      imported: true,
      aborted: "TimeoutError",
      memory: "memory",
      recursion: "RangeError",
      restored: [3e6, true],
    });
  });

  test("threads collect and compile in an isolated page, and another page is told what it lacks", async () => {
    expect(await resultsWith(ISOLATED, "results.then(useThreads)")).toBe(true);
    await expect(resultsWith({}, "results.then(useThreads)")).rejects.toThrow("not cross-origin isolated");
  });

  test("a page whose policy forbids their workers runs without threads", async () => {
    const results = await resultsWith({ ...ISOLATED, "Content-Security-Policy": "worker-src 'self'" });
    expect(results).toMatchObject({ hot: 3e6, memory: "memory" });
  });

  test("the runtime works in a page", async () => {
    const program = `setImmediate(() => fetch(HERE).then(({ ok }) => console.log(ok, new Map([[1, Buffer.from("é")]]))));
      process.nextTick(console.log, "tick")`;
    const expression = `results.then(() => runProgram(${JSON.stringify(program)}.replace("HERE", JSON.stringify(location.href))))`;
    expect(await resultsWith({}, expression)).toEqual([0, "tick\ntrue Map(1) { 1 => <Buffer c3 a9> }\n"]);
  });

  test("a page that may not compile wasm is told so", async () => {
    await expect(resultsWith({ "Content-Security-Policy": "script-src 'self'" })).rejects.toThrow("wasm-unsafe-eval");
  });
});
