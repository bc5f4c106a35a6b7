import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";

const root = join(import.meta.dirname, "..");

// Set CHROMIUM to the path of a browser to run these.
describe.runIf(process.env.CHROMIUM)("the playground", () => {
  const faults = [];
  let outDir;
  let server;
  let browser;
  let page;

  beforeAll(async () => {
    outDir = mkdtempSync(join(tmpdir(), "flatplane-playground-"));
    const config = { root, logLevel: "silent", build: { outDir }, preview: { port: 0 } };
    await build(config);
    server = await preview(config);
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
    page = await browser.newPage({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(`${server.resolvedUrls.local[0]}#sample=ast`);
    await settled();
  }, 120_000);

  afterEach(() => expect(faults.splice(0)).toEqual([]));

  afterAll(async () => {
    await browser?.close();
    await server?.close();
    rmSync(outDir, { recursive: true });
  });

  const settled = () => page.waitForSelector(".status:not(.running):not(.stale)", { timeout: 60_000 });
  const output = () => page.innerText(".output pre");
  const open = (name) => page.getByRole("tab", { name, exact: true }).click();

  async function loadSample(name) {
    await page.selectOption(".samples select", name);
    await settled();
  }

  async function start(source) {
    await page.click(".cm-content");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(source);
    await page.keyboard.press("ControlOrMeta+Enter");
  }

  test.each([
    ["tokens", /1 regexp/],
    ["ast", /BinaryExpression\s+\*\*/],
    ["bytecode", /GetNamed \w+, "value".*\s+\{value\}/],
    ["hir", /FloatSqrt/],
    ["lir", /CheckBounds .* else exit/],
    ["wasm", /i32\.mul/],
    ["shapes", /\{x\}\s+widened to number[\s\S]*left for a dictionary/],
    ["caches", /in one\s+monomorphic[\s\S]*in few\s+polymorphic[\s\S]*in many\s+megamorphic/],
    ["timeline", /parcel\.weight was a small integer, now a fractional/],
    ["heap", /scavenge/],
    ["loop", /timers\s+timer callback/],
  ])("the %s sample shows its view, on a narrow screen too", async (name, expected) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await loadSample(name);
    expect(await page.innerText(".status")).toMatch(/^Finished/);
    expect(await page.innerText("#view")).toMatch(expected);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.setViewportSize({ width: 1280, height: 800 });
  });

  test("the event loop is stepped through in Node's order", async () => {
    await loadSample("loop");
    expect(await page.innerText(".loop ol")).not.toContain("later timeout");
    await page.getByRole("slider").press("End");
    expect((await page.locator(".loop pre").allInnerTexts()).join("")).toBe(await output());
    expect(await output()).toMatch(/^script\ntick\njob\n/);
  });

  test("the graph changes with the pass, and every view of code is linked to the source, both ways", async () => {
    await loadSample("hir");
    expect(await page.innerText(".diagram")).not.toContain("Allocate");
    await page.locator(".passes label").first().click();
    expect(await page.innerText(".diagram")).toContain("Allocate");
    await page.locator(".cm-line", { hasText: "Math.sqrt" }).click();
    for (const [view, text] of [
      ["HIR", "FloatSqrt"],
      ["LIR", "FloatSqrt"],
      ["Wasm", "f64.sqrt"],
      ["Bytecode", '"sqrt"'],
    ]) {
      await open(view);
      await page.locator(".row.linked", { hasText: text }).first().hover();
      await page.locator(".cm-line.pointed", { hasText: "Math.sqrt" }).waitFor();
    }
  });

  test("it works by keyboard", async () => {
    await loadSample("ast");
    await page.getByRole("tab", { selected: true }).press("ArrowLeft");
    for (const key of ["Tab", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    await expect.poll(() => page.locator(".cm-content .pointed").allInnerTexts()).toEqual(["price"]);
  });

  test("output, names and errors are text, never markup", async () => {
    const markup = "<img src=x onerror=window.broken=1>";
    await start(
      `const o = { "${markup}": 1 }; o["${markup}"] = 2;\nconsole.log("${markup}");\nthrow new Error("${markup}")`,
    );
    await settled();
    expect(await output()).toContain(`${markup}\nUncaught Error: ${markup}`);
    expect(await page.innerText(".cm-line.failed")).toMatch(/^throw/);
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      expect(await page.locator("main img").count()).toBe(0);
    }
  });

  test("a syntax error is shown at its line, and every view bears it", async () => {
    await start("1;\nlet = = 2;");
    await settled();
    expect(await output()).toMatch(/SyntaxError.*\n.*playground\.js:2:/);
    for (const tab of await page.getByRole("tab").all()) await tab.click();
  });

  test("an endless program can be stopped, keeps what it showed, and another can run", async () => {
    await start("console.log('before'); for (;;);");
    await page.locator(".output pre", { hasText: "before" }).waitFor();
    await page.getByRole("button", { name: "Stop" }).click();
    await page.locator(".status", { hasText: "Stopped" }).waitFor();
    await open("Bytecode");
    expect(await page.innerText("#view")).toContain("JumpLoop");
    await start("console.log(6 * 7)");
    await settled();
    expect(await output()).toBe("42\n");
  });

  test("a character that is written a byte at a time comes out whole", async () => {
    await start("for (const byte of Buffer.from('é')) process.stdout.write(Uint8Array.of(byte))");
    await settled();
    expect(await output()).toBe("é");
  });

  test("a shared link opens the same program in the same view", async () => {
    await start("console.log('é 😀 & + #')");
    await open("Heap");
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByRole("button", { name: "Link copied" }).waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await page.goto("about:blank");
    await page.goto(link);
    await settled();
    expect([await output(), await page.getByRole("tab", { selected: true }).innerText()]).toEqual([
      "é 😀 & + #\n",
      "Heap",
    ]);
  });
});
