/** The same embedding jobs on Flatplane and on its peers, each written the quickest way that the peer allows. */

import { readFileSync } from "node:fs";
import { getQuickJS } from "quickjs-emscripten";
import { QuickJS } from "quickjs-wasi";
import { readPackageFile } from "../files.ts";
import { flatplane } from "../flatplane.ts";

/** Does `units` of the job, and gives a result that both engines must agree on. */
export type Action = () => unknown;

export interface Job {
  readonly name: string;
  readonly peerName: string;
  readonly units: number;
  prepare(): Promise<{ flatplane: Action; peer: Action }>;
}

const { evaluate, Isolate } = flatplane;
const quickjs = await getQuickJS();

const EXPRESSION = "price * 2 + Math.max(1, 2)";
const CALLS = 10_000;
const CALL_LOOP = `(() => { let sum = 0; for (let n = 0; n < ${CALLS}; n++) sum = add(sum, n) % 1000; return sum; })`;
const IDENTITY = "(value) => value";
const USE_LODASH = "_.chunk([1, 2, 3, 4], 2).length";

/** About 1 MB as JSON. */
const records = Array.from({ length: 7200 }, (_, id) => ({
  id,
  name: `Customer ${id}`,
  email: `customer${id}@example.com`,
  active: id % 3 !== 0,
  balance: id * 1.25,
  tags: ["retail", id % 2 ? "north" : "south"],
}));

const freshEvaluate: Job = {
  name: "evaluate in a fresh sandbox",
  peerName: "quickjs-emscripten",
  units: 1,
  prepare: async () => ({
    flatplane: () => evaluate(EXPRESSION, { globals: { price: 21 } }),
    peer() {
      using context = quickjs.newContext();
      using price = context.newNumber(21);
      context.setProp(context.global, "price", price);
      using result = context.unwrapResult(context.evalCode(EXPRESSION));
      return context.getNumber(result);
    },
  }),
};

const hostCall: Job = {
  name: "call a host function",
  peerName: "quickjs-emscripten",
  units: CALLS,
  async prepare() {
    const add = (left: number, right: number): number => left + right;
    const context = quickjs.newContext();
    const peerAdd = context.newFunction("add", (left, right) =>
      context.newNumber(add(context.getNumber(left), context.getNumber(right))),
    );
    context.setProp(context.global, "add", peerAdd);
    const loop = context.unwrapResult(context.evalCode(CALL_LOOP));
    return {
      flatplane: new Isolate().createContext({ globals: { add } }).evalSync(CALL_LOOP),
      peer: () =>
        context.unwrapResult(context.callFunction(loop, context.undefined)).consume((sum) => context.getNumber(sum)),
    };
  },
};

const guestCall: Job = {
  name: "call a guest function",
  peerName: "quickjs-emscripten",
  units: 1,
  async prepare() {
    const identity = new Isolate().createContext().evalSync(IDENTITY);
    const context = quickjs.newContext();
    const peerIdentity = context.unwrapResult(context.evalCode(IDENTITY));
    return {
      flatplane: () => identity(7),
      peer() {
        const value = context.newNumber(7);
        const result = context.unwrapResult(context.callFunction(peerIdentity, context.undefined, value));
        value.dispose();
        return result.consume((handle) => context.getNumber(handle));
      },
    };
  },
};

const copyRecords: Job = {
  name: "copy 1 MB of records in and out",
  peerName: "quickjs-emscripten, as JSON",
  units: 1,
  async prepare() {
    const identity = new Isolate().createContext().evalSync(IDENTITY);
    const context = quickjs.newContext();
    const parse = context.unwrapResult(context.evalCode("JSON.parse"));
    return {
      flatplane: () => identity(records),
      peer() {
        using text = context.newString(JSON.stringify(records));
        using value = context.unwrapResult(context.callFunction(parse, context.undefined, text));
        return context.dump(value);
      },
    };
  },
};

const restoreSnapshot: Job = {
  name: "restore lodash and use it",
  peerName: "quickjs-wasi",
  units: 1,
  async prepare() {
    const warmUp = `${readPackageFile("lodash/lodash.js")}; ${USE_LODASH}`;
    const { isolate } = new Isolate().createContext();
    isolate.contexts[0].evalSync(warmUp);
    const snapshot = isolate.snapshot();
    const wasm = await WebAssembly.compile(readFileSync(new URL(import.meta.resolve("quickjs-wasi/quickjs.wasm"))));
    const machine = await QuickJS.create(wasm);
    machine.evalCode(warmUp).dispose();
    const peerSnapshot = machine.snapshot();
    return {
      flatplane() {
        using copy = Isolate.restore(snapshot);
        return copy.contexts[0].evalSync(USE_LODASH);
      },
      async peer() {
        using copy = await QuickJS.restore(peerSnapshot, wasm);
        using result = copy.evalCode(USE_LODASH);
        return result.toNumber();
      },
    };
  },
};

export const jobs: readonly Job[] = [freshEvaluate, hostCall, guestCall, copyRecords, restoreSnapshot];
