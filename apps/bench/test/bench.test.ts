import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { drawChart } from "../src/chart.ts";
import { peers, runScript } from "../src/engines.ts";
import { formatReport, summarize } from "../src/report.ts";
import { benchmarks } from "../src/suites/octane.ts";

const folder = mkdtempSync(join(tmpdir(), "bench-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("speeds are multiples of the first engine's, and a failure leaves no mean", () => {
  const report = summarize("suite", {
    one: { base: { milliseconds: 8 }, fast: { milliseconds: 4 }, broken: { milliseconds: 1 } },
    two: { base: { milliseconds: 8 }, fast: { milliseconds: 1 }, broken: { error: "wrong" } },
  });
  expect(report.geometricMeans).toEqual({ base: 1, fast: expect.closeTo(4), broken: undefined });
  expect(formatReport(report)).toMatch(/two.*8 ms.*8×.*FAILED/);
});

test("the chart has a bar for each benchmark and the mean, and shows names as text", () => {
  const row = (flatplane) => ({ base: { milliseconds: 8 }, node: { milliseconds: 1 }, flatplane });
  const chart = drawChart([summarize("suite", { "a<b": row({ milliseconds: 4 }), two: row({ milliseconds: 1 }) })]);
  expect(chart.match(/<rect x=/g)).toHaveLength(3);
  expect(chart).toMatch(/>a&lt;b<.*>2×<.*>two<.*>8×<.*>suite, mean<.*>4×</s);
});

test.each(peers)("$name passes a program's own check, and fails when the result is wrong", async (engine) => {
  const file = join(folder, "check.js");
  const source = benchmarks[0].scripts()["check-richards.js"];
  writeFileSync(file, source);
  expect((await runScript(engine, file)).stdout).toBe("ok\n");
  writeFileSync(file, source.replace("EXPECTED_HOLD_COUNT = 928", "EXPECTED_HOLD_COUNT = 1"));
  await expect(runScript(engine, file)).rejects.toThrow("Error during execution");
});
