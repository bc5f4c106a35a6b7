import { describe, expect, test } from "vitest";
import { parse } from "../src/index.ts";
import { acornParse, difference, parseByParts, readPackage } from "./support.ts";

describe.each([
  ["lodash", "script"],
  ["lodash/lodash.min.js", "script"],
  ["marked", "module"],
  ["js-yaml", "script"],
  ["typescript", "script"],
])("%s", (specifier, sourceType) => {
  test("has acorn's tree, parsed at once or function by function", { timeout: 180_000 }, () => {
    const source = readPackage(specifier);
    const expected = acornParse(source, sourceType);
    expect(difference(parse(source, { sourceType }), expected)).toBeUndefined();
    expect(difference(parseByParts(source, { sourceType, summaries: new Map() }), expected)).toBeUndefined();
  });
});
