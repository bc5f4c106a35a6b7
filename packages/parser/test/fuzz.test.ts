import fc from "fast-check";
import { expect, test } from "vitest";
import { ParseError, parse } from "../src/index.ts";
import { programs } from "./programs.ts";
import { acornParse, difference, parseByParts, validateRegExp } from "./support.ts";

/** Acorn has no calls as assignment targets, and refuses `let` as the name of a block's function or in a catch pattern. */
const ACORN_IS_STRICTER = /^Assigning to rvalue|^let is disallowed/;

function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error;
  }
}

test("random programs parse as in acorn, at once and function by function", { timeout: 120_000 }, () => {
  let valid = 0;
  const property = fc.property(programs, fc.boolean(), ({ source, sourceType }, cached) => {
    const options = { sourceType, validateRegExp };
    const expected = attempt(() => acornParse(source, sourceType));
    const full = attempt(() => parse(source, options));
    const byParts = attempt(() => parseByParts(source, { ...options, summaries: cached ? new Map() : undefined }));
    if (full instanceof Error) {
      expect(full).toBeInstanceOf(ParseError);
      expect(byParts.message).toBe(full.message);
      expect(expected).toBeInstanceOf(SyntaxError);
      return;
    }
    valid++;
    expect(difference(byParts, full)).toBeUndefined();
    if (expected instanceof Error) expect(expected.message).toMatch(ACORN_IS_STRICTER);
    else expect(difference(full, expected)).toBeUndefined();
  });
  fc.assert(property, { seed: 2, numRuns: 15_000 });
  expect(valid).toBeGreaterThan(1000);
});
