/** The contracts of what takes part in compiling: hot code must do exactly what the interpreter does. */

import assert from "node:assert/strict";
import {
  baseline,
  createOptimizer,
  defaultPasses,
  eagerPolicy,
  Isolate,
  type IsolateOptions,
  optimizer,
  type Pass,
  type Tier,
  type TierUpPolicy,
} from "flatplane";
import { behaviourContract } from "./behaviour.ts";
import { type Contract, resultOf, withIsolate } from "./contract.ts";

/** Functions of up to two values. */
const FUNCTIONS = [
  "(a, b) => a * b - a / 4 + 0.1",
  "(a, b) => (a < b ? -a : a === b ? 1e21 : b + 1)",
  "function (a, b) { let sum = 0; for (let i = 0; i < 5; i++) { if (a > i) continue; sum = sum * 2 + b; } return sum; }",
  "function (a, b) { var late; if (a > 1000) late = b; return late; }",
  "function (a) { while (a > 1 && a < 1e9) a /= 2; return a; }",
  "(a, b) => a <= b",
  "(a, b) => ((a & 255) * 8 + Math.imul(b, 16)) >>> 1",
  "(a, b) => { const point = { x: a, y: b }; return [point.x % 3, point.y + point.x]; }",
  "function (a, b) { try { return a.toFixed(1) + b; } catch (error) { return error.name; } }",
];

/** Warms a function up on small integers, and then tries every pair of awkward values. */
const exercise = (source: string): string => `{
  const f = ${source}, results = [];
  const attempt = (action) => { try { results.push(action()); } catch (error) { results.push(error.name); } };
  const values = [0, -0, 1, -7, 0.5, 2 ** 30, 2 ** 31 - 1, -(2 ** 31), 2 ** 53, 5e-324, NaN, -Infinity, "3", null, undefined, 2n, new Date(4)];
  for (let round = 0; round < 2; round++) {
    for (let i = 0; i < 300; i++) results[0] = Reflect.apply(f, undefined, [i & 63, round ? 1.5 : 3]);
    for (const a of values) for (const b of values) attempt(() => f(a, b));
    attempt(() => f(1)); attempt(() => f(1, 2, 3)); attempt(() => typeof new f(1, 2));
  }
  results
}`;

const LONG_LOOP = "function count(n) { let x = 0; for (let i = 0; i < n; i++) x = x + 0.5; return x; }";
const WARM_UP = "for (let i = 0; i < 2000; i++) count(3);";

function hotCodeContract(options: IsolateOptions, functions: readonly string[]): Contract {
  const agreements = [...FUNCTIONS, ...functions].map((source) => [
    `agrees with the interpreter on ${source}`,
    async () =>
      assert.deepEqual(await resultOf(options, exercise(source)), await resultOf({ tiers: [] }, exercise(source))),
  ]);
  return {
    ...Object.fromEntries(agreements),

    "survives collections in the middle of its code": async () => {
      const source = `${LONG_LOOP} ${WARM_UP} const kept = [];
        for (let i = 0; i < 8; i++) kept.push([count(20000.5)]); kept.every(([x]) => x === 10000.5)`;
      assert.equal(await resultOf({ ...options, flags: { stress: "gc" } }, source), true);
    },

    "can be paused in a loop": () =>
      // A deterministic isolate pauses by fuel, and not by the clock.
      withIsolate({ ...options, deterministic: true }, async (isolate) => {
        const context = isolate.createContext();
        context.evalSync(LONG_LOOP + WARM_UP);
        assert.equal(await context.eval("count(2e6)"), 1e6);
      }),

    "leaves none of its code in a snapshot": () =>
      withIsolate(options, (isolate) => {
        isolate.createContext().evalSync(LONG_LOOP + WARM_UP);
        assert.equal(Isolate.restore(isolate.snapshot(), { tiers: [] }).contexts[0].evalSync("count(4)"), 2);
      }),

    ...behaviourContract(options),
  };
}

/** `functions` adds sources of functions of two values: ones that the tier is meant to take. */
export function tierContract(subject: Tier, functions: readonly string[] = []): Contract {
  let taken = 0;
  const tier: Tier = {
    ...subject,
    attach(host) {
      const compiler = subject.attach(host);
      const compile = compiler.compile.bind(compiler);
      compiler.compile = (job) => compile(job) && ++taken > 0;
      return compiler;
    },
  };
  const options = { tiers: [tier], tierUpPolicy: eagerPolicy };
  return {
    "compiles at least one of the contract's functions": async () => {
      taken = 0;
      for (const source of [...functions, ...FUNCTIONS]) if (taken === 0) await resultOf(options, exercise(source));
      assert.ok(taken > 0, "so the other checks would prove nothing: pass the contract a function that it takes");
    },

    "works beside the stock tiers": async () => {
      const beside = { ...options, tiers: [tier, baseline, optimizer] };
      assert.deepEqual(
        await resultOf(beside, exercise(FUNCTIONS[2])),
        await resultOf({ tiers: [] }, exercise(FUNCTIONS[2])),
      );
    },

    ...hotCodeContract(options, functions),
  };
}

/** The pass runs after the stock ones, and the graph is verified. `functions` adds ones that it is meant to change. */
export function passContract(pass: Pass, functions: readonly string[] = []): Contract {
  const optionsWith = (...passes: Pass[]): IsolateOptions => ({
    tiers: [createOptimizer({ passes: [...defaultPasses, ...passes], verify: true })],
    tierUpPolicy: eagerPolicy,
  });
  return {
    "may run twice": async () => {
      const source = exercise(functions[0] ?? FUNCTIONS[0]);
      assert.deepEqual(await resultOf(optionsWith(pass, pass), source), await resultOf({ tiers: [] }, source));
    },

    ...hotCodeContract(optionsWith(pass), functions),
  };
}

export function tierUpPolicyContract(tierUpPolicy: TierUpPolicy): Contract {
  return {
    "has thresholds that the kernel can count": () => {
      for (const { base, perByte } of [tierUpPolicy.baseline, tierUpPolicy.optimizing])
        assert.ok(Number.isInteger(base) && Number.isInteger(perByte) && base > 0 && perByte >= 0);
      assert.ok(tierUpPolicy.maxOptimizations >= 0);
    },

    ...hotCodeContract({ tierUpPolicy }, []),
  };
}
