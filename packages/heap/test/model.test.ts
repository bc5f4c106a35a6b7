import fc from "fast-check";
import { expect, test } from "vitest";
import { generationalCollector } from "../src/index.ts";
import { runModel } from "./model.ts";

// A soak test: MODEL_RUNS=2000 MODEL_SEED=5 npx vitest run packages/heap/test/model
const numRuns = Number(process.env.MODEL_RUNS ?? 3);
const seed = Number(process.env.MODEL_SEED ?? 1);
const limitBytes = 16 * 2 ** 20;

test.each([
  ["under stress", 15_000, { stress: true }],
  ["marking in steps", 60_000, { limitBytes }],
  ["with threads", 60_000, { limitBytes, threads: true }],
  ["with threads under stress", 15_000, { stress: true, threads: true }],
  ["marking at once", 60_000, { limitBytes, collector: generationalCollector({ incremental: false }) }],
])(
  "a random graph stays whole %s",
  (_name, operations, options) => {
    const staysWhole = fc.property(fc.noBias(fc.integer()), (graphSeed) => {
      const { compared, pauses } = runModel(graphSeed, operations, options);
      expect(compared).toBeGreaterThan(100);
      expect(pauses["mark-compact"]).toBeGreaterThan(0);
    });
    fc.assert(staysWhole, { seed, numRuns, endOnFailure: true });
  },
  numRuns * 60_000,
);
