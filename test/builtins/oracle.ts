import fc from "fast-check";
import { expect } from "vitest";
import { Isolate } from "../../src/index.ts";

export const context = new Isolate({ limits: { cpuMs: Infinity } }).createContext();

/** Random text of at most so many of these parts. */
export const textOf = (parts, maxLength) =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: "max" }).map((chosen) => chosen.join(""));

/** Source for a function that gives what `source` returns, or the name of what it throws. */
const guarded = (source) => `(...values) => { try { return (${source})(...values); } catch (e) { return e.name; } }`;

/** Checks that a function, given as source, does in the guest what it does in Node. */
export function agreesWithNode(source, inputs, { numRuns = 500, examples = [] } = {}) {
  const inGuest = context.evalSync(guarded(source));
  const inNode = new Function(`return ${guarded(source)}`)();
  const property = fc.property(fc.tuple(...inputs), (values) => {
    expect(inGuest(...values)).toEqual(inNode(...values));
  });
  fc.assert(property, { seed: 262, numRuns, examples: examples.map((values) => [values]) });
}

/** Runs a script in a context of its own. */
export const run = (source) => new Isolate().createContext().evalSync(source, { filename: "test.js" });
