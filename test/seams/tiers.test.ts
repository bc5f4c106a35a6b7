import { baseline, createOptimizer, defaultPasses, defaultPolicy, eagerPolicy, hir, Isolate } from "flatplane";
import { passContract, tierContract, tierUpPolicyContract } from "flatplane/contracts";
import { describe, expect, test } from "vitest";
import passEngine, { reduceStrength } from "../../examples/pass/reduce-strength.ts";
import numericEngine, { numericTier } from "../../examples/tier/numeric.ts";
import policyEngine, { profileGuided, recordHotFunctions } from "../../examples/tier/policy.ts";
import { testCases, testContract } from "./support.ts";

function compilationsOf(options, source) {
  const isolate = new Isolate(options);
  const events = [];
  isolate.on("tier", (event) => events.push(event));
  isolate.createContext().evalSync(source, { filename: "hot.js" });
  return events;
}

describe("the stock baseline tier", () => testContract(tierContract(baseline)));

describe("the numeric tier", () => {
  testContract(tierContract(numericTier));
  testCases(() => ({ ...numericEngine, tierUpPolicy: { ...defaultPolicy, optimizing: eagerPolicy.optimizing } }));

  test("takes numeric leaves, and leaves the rest", () => {
    const source = `function leaf(x) { let y = 1; for (let i = 0; i < 3; i++) y = y * x + 0.5; return y; }
      function caller(x) { return leaf(x); }
      function maybe(x) { let y; if (x) y = 1; return y; }
      for (let i = 0; i < 1000; i++) { caller(i); maybe(i); }`;
    expect(compilationsOf({ tiers: [numericTier], tierUpPolicy: eagerPolicy }, source)).toMatchObject([
      { function: "leaf", tier: "numeric", script: "hot.js", line: 1 },
    ]);
  });
});

describe("a tier-up policy", () => {
  testContract(tierUpPolicyContract(policyEngine.tierUpPolicy));
  testCases(() => policyEngine);

  test("can optimize early just what an earlier run did", () => {
    const program = (count) => `function hot(n) { return n + 1; }\nfunction warm(n) { return n - 1; }
      for (let i = 0; i < 2e4; i++) warm(i); for (let i = 0; i < ${count}; i++) hot(i);`;
    const first = new Isolate({ tierUpPolicy: { ...defaultPolicy, allows: (each) => each.function !== "" } });
    const hot = recordHotFunctions(first);
    first.createContext().evalSync(program(3e6), { filename: "hot.js" });
    expect(compilationsOf({ tierUpPolicy: profileGuided(hot) }, program(2e4))).toMatchObject([
      { function: "hot", tier: "optimizer" },
    ]);
  });

  test.each([2 ** 20, 2 ** 30, 2 ** 31, 2 ** 40])("compiles nothing that is cold at %d for each byte", (perByte) => {
    const threshold = { base: perByte, perByte };
    const tierUpPolicy = { ...defaultPolicy, baseline: threshold, optimizing: threshold };
    for (const statements of [1, 700, 1500, 3000]) {
      const source = `function f(n) { ${"n = n * 3 + 1;".repeat(statements)} } for (let i = 0; i < 50; i++) f(i)`;
      expect(compilationsOf({ tierUpPolicy }, source)).toEqual([]);
    }
  });
});

describe("the peephole pass", () => {
  const HALVE = "(a, b) => a / 0.5 + b / 1024 + Math.imul(a, 8)";
  testContract(passContract(reduceStrength, [HALVE]));
  testCases(() => passEngine);

  test("rewrites the graph", () => {
    const texts = [];
    const onStage = ({ function: name, text }) => name === "f" && texts.push(text);
    const tiers = [createOptimizer({ passes: [...defaultPasses, reduceStrength], onStage })];
    compilationsOf({ tiers, tierUpPolicy: eagerPolicy }, `const f = ${HALVE}; for (let i = 0; i < 99; i++) f(i, 0.5)`);
    const [before, after] = texts.slice(defaultPasses.length);
    expect(before.match(/FloatDivide|Multiply/g)).toEqual(["FloatDivide", "FloatDivide", "Multiply"]);
    expect(after.match(/\w*(Divide|Multiply|ShiftLeft)/g)).toEqual(["FloatMultiply", "FloatMultiply", "ShiftLeft"]);
  });

  test("the contract finds a pass that is wrong only for minus zero", async () => {
    const dropAddedZero = (graph) => {
      for (const node of graph.blocks.flatMap(({ nodes }) => nodes)) {
        if (node.op === hir.Op.FloatAdd && node.inputs[1] === graph.number(0)) {
          Object.assign(node, { op: hir.Op.FloatSubtract });
        }
      }
    };
    const source = "(a, b) => b * 1.5 + 0";
    const contract = passContract({ name: "wrong", run: dropAddedZero }, [source]);
    await expect(contract[`agrees with the interpreter on ${source}`]()).rejects.toThrow(/-0/);
  });
});
