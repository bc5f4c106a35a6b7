import { generator as stock } from "@flatplane/bytecode";
import { Isolate } from "flatplane";
import { generatorContract } from "flatplane/contracts";
import { describe, expect, test } from "vitest";
import { Coverage, formatCoverage } from "../../examples/generator/coverage.ts";
import { testCases, testContract } from "./support.ts";

describe("the stock generator", () => testContract(generatorContract(stock)));

describe("coverage", () => {
  testContract(generatorContract(new Coverage().generator));
  testCases(() => ({ generator: new Coverage().generator }));

  test.each([0, 300])("counts lines, with %i characters of padding to make functions lazy", (padding) => {
    const coverage = new Coverage();
    const context = new Isolate({ generator: coverage.generator }).createContext();
    const source = `function sign(n) {
  if (n < 0)
    return -1;
  return 1;
}
function unused() {
  return 0;
}
for (const n of [1, 2, 3])
  sign(n);${" ".repeat(padding)}`;
    expect(context.evalSync(source, { filename: "sign.js" })).toBe(1);
    expect(formatCoverage(coverage.report(context)[0])).toBe(`sign.js: 4 of 6 lines ran
          | function sign(n) {
        3 |   if (n < 0)
    never |     return -1;
        3 |   return 1;
          | }
          | function unused() {
    never |   return 0;
          | }
        1 | for (const n of [1, 2, 3])
        3 |   sign(n);`);
  });
});

test("the contract finds a generator whose frames are too small", async () => {
  const generateTopLevel = (program, options) => {
    const code = stock.generateTopLevel(program, options);
    return { ...code, bytecode: { ...code.bytecode, registerCount: 4 } };
  };
  await expect(generatorContract({ ...stock, generateTopLevel })["runs destructuring"]()).rejects.toThrow();
});
