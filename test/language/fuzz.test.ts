import { runInNewContext } from "node:vm";
import * as acorn from "acorn";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Isolate } from "../../src/index.ts";
import { programs } from "./programs.ts";

const numRuns = Number(process.env.FUZZ_RUNS ?? 400);
const seed = Number(process.env.FUZZ_SEED ?? 262);

function outcome(run) {
  try {
    return run();
  } catch (error) {
    return error.guestName ?? error.name;
  }
}

const wholeTrees = { parse: (source, { sourceType }) => acorn.parse(source, { ecmaVersion: "latest", sourceType }) };

test.each([
  ["compiled lazily", {}],
  ["parsed by acorn", { parser: wholeTrees }],
])("random programs do what they do in Node, %s", (_, options) => {
  const property = fc.property(programs, (source) => {
    const isolate = new Isolate(options);
    const actual = outcome(() => isolate.createContext().evalSync(source));
    isolate.dispose();
    expect(actual).toBe(outcome(() => runInNewContext(source)));
  });
  fc.assert(property, { seed, numRuns });
});
