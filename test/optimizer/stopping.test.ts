// Pausing, termination and stack overflow, while compiled frames are on the stack.
import { expect, test } from "vitest";
import { createOptimizer, defaultPasses } from "../../packages/optimizer/src/index.ts";
import { blocking, Isolate } from "../../src/index.ts";
import { pauseOften } from "./fuzz/modes.ts";
import { runNatives } from "./support.ts";

const flags = { "allow-natives-syntax": true };
const COMPILE = { baseline: "%CompileBaseline", optimizer: "%OptimizeFunctionOnNextCall" };
const TIERS = Object.keys(COMPILE);

test.each(TIERS)("a pause above a frame of the %s keeps the value that was being returned", async (tier) => {
  const isolate = new Isolate({ flags });
  const context = isolate.createContext();
  context.evalSync(`
    const make = (n) => [n], inner = (n) => make(n)[0] + make(n)[0], compiled = (n) => inner(n);
    %NeverOptimizeFunction(inner); compiled(1)`);
  pauseOften(isolate);
  const source = `let sum = 0; for (let i = 0; i < 200; i++) { ${COMPILE[tier]}(compiled); sum += compiled(i) } sum`;
  expect(await context.eval(source)).toBe(199 * 200);
});

test("a blocking call from an inlined function makes the objects that were removed", async () => {
  const context = new Isolate({ flags }).createContext({ globals: { double: blocking(async (n) => n * 2) } });
  const source = `
    const inner = (p) => { p.n += 0.5; return double(p.n) + p.n };
    const outer = (n) => { const p = { n }; return inner(p) + p.n };
    outer(1); outer(1); %OptimizeFunctionOnNextCall(outer);
    [outer(2), outer(3), %ActiveTierIsTurbofan(outer)]`;
  expect(await context.eval(source)).toEqual([10, 14, true]);
});

test.each(TIERS)("termination in the %s runs no handler, and the code runs again afterwards", (tier) => {
  const context = new Isolate({ flags, limits: { fuel: 100_000 } }).createContext();
  context.evalSync(`
    var handled = 0;
    const spin = (n) => { while (n !== 0) n--; if (handled < 8) throw 0 };
    const guarded = (n) => { try { spin(n) } catch { handled++ } finally { handled++ } };
    for (let i = 0; i < 4; i++) { guarded(1); ${COMPILE[tier]}(guarded) }`);
  expect(() => context.evalSync("guarded(-1)")).toThrow(expect.objectContaining({ limit: "fuel" }));
  expect(context.evalSync("[handled, (guarded(3), handled)]")).toEqual([8, 9]);
});

test("a compilation stops between passes when its guest is out of time, and is tried again later", () => {
  const stages = [];
  let delay = 300;
  const slow = {
    name: "slow",
    run() {
      for (const end = performance.now() + delay; performance.now() < end; );
    },
  };
  const optimizer = createOptimizer({ passes: [slow, ...defaultPasses], onStage: ({ stage }) => stages.push(stage) });
  const context = new Isolate({ flags, tiers: [optimizer] }).createContext();
  context.evalSync("const f = (x) => x + 1; f(1)");
  const source = "%OptimizeFunctionOnNextCall(f); f(1); %ActiveTierIsTurbofan(f)";
  expect(() => context.evalSync(source, { limits: { cpuMs: 250 } })).toThrow(expect.objectContaining({ limit: "cpu" }));
  expect(stages).not.toContain("wasm");
  delay = 0;
  expect(context.evalSync(source)).toBe(true);
});

test("a graph of far more nodes than its bytecode suggests gets no pass", () => {
  const stages = [];
  const optimizer = createOptimizer({ onStage: ({ stage }) => stages.push(stage) });
  const names = Array.from({ length: 600 }, (_, i) => `v${i}`);
  const source = `
    function f(more) { var ${names}; ${"do { more();".repeat(80)} ${names.join("++;")}++; ${"} while (more());".repeat(80)} }
    f(Boolean); f(Boolean); %OptimizeFunctionOnNextCall(f); f(Boolean); %ActiveTierIsTurbofan(f)`;
  expect(new Isolate({ flags, tiers: [optimizer] }).createContext().evalSync(source)).toBe(false);
  expect(stages).toEqual([]);
});

test("a function with more constants than a deoptimization can name stays in a lower tier", () => {
  const lists = Array.from(
    { length: 800 },
    (_, i) => `o.r=[${Array.from({ length: 12 }, (_, k) => `"s${i * 12 + k}"`)}];`,
  );
  const source = `
    function f(o, x) { ${lists.join("")} const tail = "tail"; o.r = 1; return x + 1 + tail }
    f({ r: 1 }, 1); %OptimizeFunctionOnNextCall(f); [f({ r: 1 }, 1), f({ r: 1 }, "a")]`;
  expect(runNatives(source)).toEqual(["2tail", "a1tail"]);
});

test.each(TIERS)("recursion in the %s gets its frames, and then a RangeError", (tier) => {
  const source = `
    const step = (n, x) => (n === 0 ? x + 1 : down(n - 1, x) + [n].length), down = (n, x) => step(n, x);
    down(3, 1); ${COMPILE[tier]}(down);
    const overflow = () => { try { down(-1, 1) } catch (error) { return error.name } };
    [down(4900, 1), overflow(), down(4900, "a").length]`;
  expect(runNatives(source)).toEqual([4902, "RangeError", 4902]);
});

test.each(TIERS)("a stack trace through the %s is the interpreter's", (tier) => {
  const source = `
    const fail = (p) => p.x.y;
    class Maker { constructor(p) { [p].forEach(fail) } static get made() { return new Maker(this.p) } }
    function outer(p) { Maker.p = p; try { Maker.made } catch (error) { return error.stack } }
    [0, 1, 2, 3].map((round) => { outer({ x: 1 }); if (round > 0) ${COMPILE[tier]}(outer); return outer({}) })`;
  const [interpreted, ...compiled] = runNatives(source);
  expect(interpreted).toMatch(/at fail .*\n.*forEach.*\n.*new Maker .*\n.*made .*\n.*outer /);
  expect(compiled).toEqual([interpreted, interpreted, interpreted]);
});
