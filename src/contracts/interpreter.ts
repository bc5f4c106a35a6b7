import assert from "node:assert/strict";
import { blocking, type Interpreter, Isolate } from "flatplane";
import { behaviourContract } from "./behaviour.ts";
import { type Contract, resultOf, withIsolate } from "./contract.ts";

export function interpreterContract(interpreter: Interpreter): Contract {
  return {
    "keeps its instances apart": () =>
      withIsolate({ interpreter }, (first) =>
        withIsolate({ interpreter }, (second) => {
          const inner = second.createContext({ globals: { n: 2 } });
          const outer = first.createContext({ globals: { n: 1, other: () => inner.evalSync("n") } });
          assert.deepEqual(outer.evalSync("[n, other(), n]"), [1, 2, 1]);
        }),
      ),

    "survives collections and a memory that grows": async () => {
      const source = `const kept = []; for (let i = 0; i < 300; i++) kept.push({ i, data: new Float64Array(4000).fill(i, 0, 1) });
        kept.every((each) => each.data[0] === each.i)`;
      assert.equal(await resultOf({ interpreter }, source), true);
    },

    "pauses and resumes": () =>
      withIsolate({ interpreter }, async (isolate) => {
        const context = isolate.createContext({ globals: { ask: blocking(async (n: number) => n + 1) } });
        assert.deepEqual(await context.eval("[1, 2].map((n) => ask(n))"), [2, 3]);
      }),

    "leaves a heap that the stock kernel can go on with": () =>
      withIsolate({ interpreter }, (isolate) => {
        isolate
          .createContext()
          .evalSync("function* count() { for (let i = 0; ; ) yield i++; } var g = count(); g.next();");
        assert.equal(Isolate.restore(isolate.snapshot()).contexts[0].evalSync("g.next().value"), 1);
      }),

    ...behaviourContract({ interpreter }),
  };
}
