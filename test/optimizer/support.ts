import { runInNewContext } from "node:vm";
import { expect } from "vitest";
import { createOptimizer } from "../../packages/optimizer/src/index.ts";
import { Isolate } from "../../src/index.ts";

/** Runs a script that may use V8's `%` functions, in an isolate of its own. */
export function runNatives(source, { listeners = {}, ...options } = {}) {
  const isolate = new Isolate({ ...options, flags: { "allow-natives-syntax": true, ...options.flags } });
  for (const [event, listener] of Object.entries(listeners)) isolate.on(event, listener);
  try {
    return isolate.createContext().evalSync(source, { filename: "test.js" });
  } finally {
    isolate.dispose();
  }
}

/** The printed HIR after one stage. */
class Printed {
  constructor({ stage, text, built }) {
    this.stage = stage;
    this.text = text;
    this.loop = text
      .split(/^(?=b\d)/m)
      .filter((_, index) => built.graph.blocks[index]?.loop)
      .join("");
  }

  /** How many nodes are this operation, as in "Load[x]", or just "Load". */
  count(operation, text = this.text) {
    const operations = text.split("\n").map((line) => line.replace(/^ +(v\d+: \w+ = )?/, ""));
    return operations.filter((line) => line.startsWith(operation) && !/\w/.test(line[operation.length] ?? "")).length;
  }

  inLoop(operation) {
    return this.count(operation, this.loop);
  }
}

/**
 * Optimizes the `f` that `source` declares, once `call` has given it feedback, and gives its graph after each stage.
 * The verifier is on, and the optimized call must give what it does in Node.
 */
export function stagesOf(source, call, passes = undefined) {
  const stages = [];
  const onStage = (stage) => stage.function === "f" && stages.push(new Printed(stage));
  const tiers = [createOptimizer({ passes, verify: true, onStage })];
  const warm = `${source};\n${call};\n${call};\n`;
  const result = runNatives(`${warm}%OptimizeFunctionOnNextCall(f); [${call}, %ActiveTierIsTurbofan(f)]`, { tiers });
  expect(result).toEqual([structuredClone(runInNewContext(warm + call)), true]);
  return stages;
}

/** The graph on each side of the first run of a pass. */
export function around(pass, source, call) {
  const stages = stagesOf(source, call);
  const index = stages.findIndex(({ stage }) => stage === pass);
  return { before: stages[index - 1], after: stages[index] };
}

/** The graph that is lowered. */
export const finalGraph = (source, call) => stagesOf(source, call).at(-3);
