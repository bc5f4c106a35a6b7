import { mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cachedSnapshot, Isolate } from "../src/index.ts";

test("the cache makes a snapshot once, and again when its file or its key is wrong", async () => {
  const folder = mkdtempSync(join(tmpdir(), "flatplane-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "café cache", "app.snapshot");
  const create = vi.fn(() => {
    const isolate = new Isolate();
    isolate.createContext().evalSync("const answer = 42");
    return isolate.snapshot();
  });
  async function creationsAfterLoading(key) {
    const snapshot = await cachedSnapshot({ path, key, create });
    expect(Isolate.restore(snapshot).contexts[0].evalSync("answer")).toBe(42);
    return create.mock.calls.length;
  }

  expect([await creationsAfterLoading("a"), await creationsAfterLoading("a")]).toEqual([1, 1]);
  expect(await creationsAfterLoading("b")).toBe(2);
  truncateSync(path, 5000);
  expect(await creationsAfterLoading("b")).toBe(3);
  writeFileSync(path, "something else");
  expect([await creationsAfterLoading("b"), await creationsAfterLoading("b")]).toEqual([4, 4]);
  expect(readdirSync(dirname(path))).toEqual(["app.snapshot"]);
});
