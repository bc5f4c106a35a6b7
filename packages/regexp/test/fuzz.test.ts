import fc from "fast-check";
import { expect, test } from "vitest";
import { machineCode, matcher, wasmKernel } from "./harness.ts";
import { expectedMatch, isValid, jobs } from "./patterns.ts";

const settings = { seed: Number(process.env.FUZZ_SEED ?? 262), numRuns: Number(process.env.FUZZ_RUNS ?? 600) };

test.each([
  ["the matcher as JavaScript", {}],
  ["the matcher as wasm", { kernel: wasmKernel }],
  ["machine code", { kernel: wasmKernel, prepare: machineCode }],
])("%s matches as Node does, however often it is suspended", (_, options) => {
  const property = fc.property(jobs, ({ pattern, flags, subjects, steps }) => {
    fc.pre(pattern.length < 80 && isValid(pattern, flags));
    const match = matcher(pattern, flags, { steps, ...options });
    for (const [text, index, forceWide] of subjects) {
      if (index > text.length || text.codePointAt(index - 1) > 0xffff) continue;
      expect(match(text, index, forceWide || undefined), JSON.stringify(text)).toEqual(
        expectedMatch(pattern, flags, text, index),
      );
    }
  });
  fc.assert(property, settings);
});
