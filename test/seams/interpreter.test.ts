import { Isolate, kernelBytes, wasmInterpreter } from "flatplane";
import { interpreterContract } from "flatplane/contracts";
import { javascriptKernel } from "flatplane/javascript-kernel";
import { describe, expect, test } from "vitest";
import { OpcodePairs } from "../../examples/interpreter/opcode-pairs.ts";
import { testCases, testContract } from "./support.ts";

describe("the wasm build", () =>
  testContract(interpreterContract(wasmInterpreter(new WebAssembly.Module(kernelBytes())))));

describe("the JavaScript build", () => {
  const interpreter = javascriptKernel();
  testContract(interpreterContract(interpreter));
  testCases(() => ({ interpreter }));

  test("shows its hook every instruction, even those that the wasm build runs together", () => {
    const steps = [];
    const onInstruction = ({ instruction: at, function: name }) => {
      const target = at.layout.byName.target && at.operand("target");
      if (name === "walk") steps.push({ offset: at.offset, successors: [at.next, target], opcode: at.name });
    };
    const isolate = new Isolate({ interpreter: javascriptKernel({ onInstruction }) });
    const walk = isolate.createContext().evalSync(`(function walk(o, list) {
      let sum = 0;
      for (let i = 0; i < 4; i++) { const x = o.x + list[i] * 2; if (x === 3 || !o.y || i > x) sum += Math.abs(x); }
      return sum;
    })`);
    expect(walk({ x: 1, y: true }, [1, -3, 5, 0])).toBe(9);
    expect([steps[0].offset, steps.at(-1).opcode]).toEqual([0, "Return"]);
    for (const [index, { offset }] of steps.slice(1).entries()) expect(steps[index].successors).toContain(offset);
  });

  test("counts pairs of opcodes", () => {
    const pairs = new OpcodePairs();
    new Isolate({ interpreter: pairs.interpreter }).createContext().evalSync("for (let i = 0; i < 50; i++);");
    expect(pairs.commonest(1)[0][1]).toBeGreaterThanOrEqual(50);
  });
});
