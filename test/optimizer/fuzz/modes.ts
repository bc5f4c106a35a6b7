// The ways to run a program. Each gives its trace.
import { constants, createContext, Script } from "node:vm";
import fc from "fast-check";
import { baseline } from "../../../packages/baseline/src/index.ts";
import { eagerPolicy } from "../../../packages/interpreter/src/index.ts";
import { State } from "../../../packages/layout/src/index.ts";
import { createOptimizer, defaultPasses } from "../../../packages/optimizer/src/index.ts";
import { blocking, Isolate } from "../../../src/index.ts";
import { WORLD } from "./world.ts";

const optimizer = createOptimizer({ verify: true });
const ON_REQUEST = "function optimize(f) { %OptimizeFunctionOnNextCall(f) }";
const WHEN_WARM = "function optimize() {}";
/** Fuel rather than time, so that a busy machine does not look like a program that never ends. */
const LIMITS = { cpuMs: Number.POSITIVE_INFINITY, fuel: 2e9, memoryMb: 64 };
const STOPPED = new Error("stopped");
const DETACH = "function detach(buffer) { if (!buffer.detached) buffer.transfer() }";
const NO_TAP = "function tap() {}";

/** Up to twenty of the stock passes in any order, which the program's length picks. */
function withShuffledPasses({ length }) {
  const lists = fc.array(fc.constantFrom(...defaultPasses), { maxLength: 20, size: "max" });
  return [createOptimizer({ passes: fc.sample(lists, { seed: length, numRuns: 1 })[0], verify: true })];
}

export const MODES = {
  interpreter: { tiers: [] },
  baseline: { tiers: [baseline], harness: "function optimize(f) { %CompileBaseline(f) }", tierUpPolicy: eagerPolicy },
  optimizer: { tiers: [optimizer], harness: ON_REQUEST },
  tiers: { flags: { stress: "tiers" } },
  // Without the flag the optimizer tolerates failures and defers inlining, as it does for users.
  plain: { flags: { "allow-natives-syntax": false }, tierUpPolicy: eagerPolicy },
  deopt: { flags: { stress: "deopt" }, harness: ON_REQUEST },
  gc: { flags: { stress: "gc" }, harness: ON_REQUEST, tierUpPolicy: eagerPolicy },
  pause: { harness: ON_REQUEST, pauses: true },
  terminate: { harness: ON_REQUEST, terminates: true },
  passes: { tiersFor: withShuffledPasses, harness: ON_REQUEST },
};

/** Every few safepoints, where the clock would seldom ask for it. */
export function pauseOften({ boundary: { engine } }) {
  let [mayPause, count] = [false, 0];
  const shouldPause = () => ++count % 3 === 0;
  engine.limits.refill = () => engine.view.store32(State.budget, 0, count % 13);
  Object.defineProperty(engine, "shouldPause", {
    get: () => (mayPause ? shouldPause : undefined),
    set(asked) {
      mayPause = asked !== undefined;
    },
  });
}

/** `stopped` says that the trace is only the beginning of the whole one. `onIsolate` may listen to it. */
export async function runInFlatplane(source, mode, onIsolate) {
  const { harness = WHEN_WARM, pauses, terminates, tiersFor, ...options } = MODES[mode];
  if (tiersFor) options.tiers = tiersFor(source);
  const flags = { "allow-natives-syntax": true, ...options.flags };
  const prepare = flags["allow-natives-syntax"] ? String : (text) => `${DETACH}${withoutNatives(text)}`;
  const isolate = new Isolate({ ...options, flags, limits: LIMITS });
  let taps = 3 + (source.length % 5);
  const tap = pauses ? blocking(async () => {}) : () => void (taps-- === 0 && isolate.terminate(STOPPED));
  const context = isolate.createContext({ globals: pauses || terminates ? { tap } : undefined });
  try {
    onIsolate?.(isolate);
    // Verifying the heap at each collection would take most of the time, so it is done once, at the end.
    const { heap } = isolate.boundary.engine;
    const verify = heap.verify.bind(heap);
    if (flags.stress === "gc") heap.verify = () => 0;
    context.evalSync(prepare(WORLD + harness + (pauses || terminates ? "" : NO_TAP)));
    if (pauses) pauseOften(isolate);
    const whole = prepare(`${source};0`);
    if (pauses) await context.eval(whole);
    else context.evalSync(whole);
    const trace = context.evalSync("finish()");
    if (flags.stress === "gc") verify();
    return { trace };
  } catch (error) {
    if (error !== STOPPED) return { trace: `failed with ${error.guestName ?? error.stack}` };
    const trace = context.evalSync("trace");
    // The code that was stopped must still run.
    context.evalSync("armed = undefined; call(usual)");
    return { trace, stopped: true };
  } finally {
    isolate.dispose();
  }
}

export const withoutNatives = (source) =>
  source.replace(/%ArrayBufferDetach\(/g, "detach(").replace(/%[A-Z]\w+\(/g, "Boolean(");
const nodeWorld = new Script(withoutNatives(WORLD + WHEN_WARM + NO_TAP));
const nodeFinish = new Script("finish()");

/** Null for a program that takes too long, or whose strings or arrays grow too large to compare. */
export function runInNode(source) {
  // A contextified global lets strict code assign to a property that has only a getter.
  const context = createContext(constants.DONT_CONTEXTIFY, { microtaskMode: "afterEvaluate" });
  context.detach = (buffer) => void (buffer && structuredClone(buffer, { transfer: [buffer] }));
  nodeWorld.runInContext(context);
  try {
    new Script(withoutNatives(source)).runInContext(context, { timeout: 1000 });
    const trace = nodeFinish.runInContext(context);
    return /long\d{5}|length:\d{5}/.test(trace) ? null : trace;
  } catch (error) {
    return error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? null : `failed with ${error.name}`;
  }
}

/** Null if a mode does what Node does. Otherwise the first line that differs. */
export async function differenceIn(mode, source, expected = runInNode(source), onIsolate = undefined) {
  if (expected === null) return null;
  const { trace, stopped } = await runInFlatplane(source, mode, onIsolate);
  if (stopped ? expected.startsWith(trace) : trace === expected) return null;
  if (trace.startsWith("failed")) return trace;
  const [lines, wanted] = [trace.split("\n"), expected.split("\n")];
  const at = wanted.findIndex((line, index) => line !== lines[index]);
  return `line ${at} of the trace is\n  ${lines[at]}\nand in Node\n  ${wanted[at]}`;
}
