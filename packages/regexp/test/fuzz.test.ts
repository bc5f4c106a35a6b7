import fc from "fast-check";
import { expect, test } from "vitest";
import { matcher } from "./harness.ts";
import { expectedMatch, isValid, jobs } from "./patterns.ts";

const settings = { seed: Number(process.env.FUZZ_SEED ?? 262), numRuns: Number(process.env.FUZZ_RUNS ?? 600) };

test("random patterns match as Node's do, however often they are suspended", () => {
  const property = fc.property(jobs, ({ pattern, flags, subjects, steps }) => {
    fc.pre(pattern.length < 80 && isValid(pattern, flags));
    const match = matcher(pattern, flags, { steps });
    for (const [text, index, forceWide] of subjects) {
      if (index > text.length || text.codePointAt(index - 1) > 0xffff) continue;
      expect(match(text, index, forceWide || undefined), JSON.stringify(text)).toEqual(
        expectedMatch(pattern, flags, text, index),
      );
    }
  });
  fc.assert(property, settings);
});
