/** Takes one function through every stage, from its bytecode to installed code. */

import {
  activate,
  Broker,
  type CompileJob,
  completeOptimizedCode,
  dependOn,
  reserveOptimizedCode,
  type TierHost,
} from "@flatplane/interpreter";
import { Feedback, OptimizedCode, State, type Value } from "@flatplane/layout";
import { type Built, buildGraph } from "./build/build.ts";
import { layOut, type Plan, runPasses, writeModule } from "./generate.ts";
import { describeGuards, type Guard } from "./guards.ts";
import type { History } from "./history.ts";
import type { Pass } from "./passes/pass.ts";
import { wantsExplanations } from "./report/deopts.ts";
import type { Reporter } from "./report/stages.ts";

/** Past this the host takes longer over the code than it is likely to save. */
const MAX_BYTECODE_BYTES = 30_000;
/** Many values that are live at many guards can make this much of it, and the host refuses a function of 7 MB. */
const MAX_MODULE_BYTES = 2 ** 21;

const SAFEPOINTS_PER_COMPILATION = 20;
const BYTES_PER_SAFEPOINT = 16;

export interface Pipeline {
  readonly host: TierHost;
  readonly history: History;
  readonly reporter: Reporter;
  readonly passes: readonly Pass[];
  readonly verifies: boolean;
}

export interface Compiled {
  readonly code: Value;
  /** Its place in the kernel's table. */
  readonly index: number;
  readonly guards: readonly Guard[];
  readonly reliances: Built["reliances"];
}

export function planFor({ host, reporter, verifies }: Pipeline, built: Built): Plan {
  const { broker, view, loopSlot, registerCount, frameEnd } = built;
  const { parameterCount, keepsArguments } = view;
  const target = {
    realm: broker.realm,
    wasmTypes: host.linkage.wasmTypes,
    culprit: wantsExplanations(host) ? State.culprit : 0,
    countdown: host.flags.stress === "deopt" ? State.guardCountdown : 0,
    marks: reporter.startMarks(),
  };
  const entry = loopSlot === null ? { parameterCount, keepsArguments } : null;
  return { registerCount, frameEnd, entry, verifies, target };
}

/** Code is compiled again, with all the inlining, once it has run for about as long as that will take. */
function safepointsUntilHot({ own, inlined, deferred }: Built["bytes"]): number {
  return deferred === 0 ? 0 : Math.ceil(SAFEPOINTS_PER_COMPILATION + (own + inlined + deferred) / BYTES_PER_SAFEPOINT);
}

export function reserveCode(host: TierHost, built: Built, held: Value[], poolCapacity: number): Value | null {
  const code = reserveOptimizedCode(host, built.view.feedback, built.loopSlot, held, poolCapacity);
  if (code !== null) host.view.store32(code, OptimizedCode.hotAt, safepointsUntilHot(built.bytes));
  return code;
}

/** The stages after `build`, on this thread. Null if the code is too large, the heap too full, or time is up. */
export function finish(pipeline: Pipeline, built: Built): Compiled | null {
  const { host, reporter, passes } = pipeline;
  const { graph, broker, loopSlot } = built;
  const plan = planFor(pipeline, built);
  runPasses(graph, plan, passes, (stage) => {
    reporter.afterStage(built, stage);
    return !host.isTerminating();
  });
  const lowered = host.isTerminating() ? null : layOut(graph, plan, broker);
  if (lowered === null || host.isTerminating()) return null;
  const { lir, frameBytes, pool, sites } = lowered;
  const code = reserveCode(host, built, [], pool.values.length);
  if (code === null || !completeOptimizedCode(host, code, frameBytes, pool.values, sites.words)) return null;
  const module = writeModule(graph, plan, lowered, code);
  const bytes = module.encode();
  if (bytes.length > MAX_MODULE_BYTES || host.isTerminating()) return null;
  reporter.compiled(built, lir, module);
  const index = host.install(host.instantiate(bytes).run, bytes.length);
  reporter.installed(built, bytes.length, false);
  activate(host, code, index, loopSlot);
  dependOn(host, code, broker.assumptions);
  return { code, index, reliances: built.reliances, guards: describeGuards(lir, plan.target.culprit !== 0) };
}

/** Null for a function that it will not take. */
export function build({ host, history }: Pipeline, job: CompileJob): Built | null {
  const createBroker = (): Broker => new Broker(host, host.view.load(job.feedback, Feedback.realm));
  if (createBroker().functionOf(job.feedback).size > MAX_BYTECODE_BYTES) return null;
  return buildGraph(createBroker, history, job);
}
