// A pipeline may have the stock passes in any order. The fuzzer's mode `passes` tries orders at random.
import { expect, test } from "vitest";
import {
  analyzeRanges,
  createOptimizer,
  hoistInvariants,
  numberValues,
  truncate,
} from "../../packages/optimizer/src/index.ts";
import { runNatives } from "./support.ts";

const runWith = (passes, source) => runNatives(source, { tiers: [createOptimizer({ passes, verify: true })] });

test("a load stays under the branch that has become its only bounds check", () => {
  const source = `
    const view = new Float64Array(4);
    function sum(view, at) {
      const index = at & 0xfffffff, length = view.length;
      let total = 0;
      for (let turn = 0; turn < 3 && index < length; turn++) total += view[index];
      return total;
    }
    sum(view, 1); sum(view, 1); %OptimizeFunctionOnNextCall(sum); [sum(view, 1), sum(view, 0xfffffff)]`;
  expect(runWith([numberValues, analyzeRanges, hoistInvariants], source)).toEqual([0, 0]);
});

test("a sum keeps the overflow check that its range rests on", () => {
  const source = `
    const f = (x, y) => (((x & 0x7fffffff) + (y & 0x7fffffff)) >> 30) % 2;
    f(2 ** 30, 1); f(2 ** 30, 1); %OptimizeFunctionOnNextCall(f); [f(2 ** 30, 1), f(2 ** 30, 2 ** 30)]`;
  expect(runWith([analyzeRanges, truncate], source)).toEqual([1, -0]);
});
