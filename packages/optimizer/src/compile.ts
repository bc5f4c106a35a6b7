/** Takes one function through every stage, from its bytecode to installed code. */

import { FunctionFlag } from "@flatplane/bytecode";
import { activate, Broker, type CompileJob, createOptimizedCode, type TierHost } from "@flatplane/interpreter";
import { Feedback, Frame, MAX_OPTIMIZED_FRAME_BYTES, State, type Value } from "@flatplane/layout";
import { type Built, buildGraph } from "./build/build.ts";
import { emit } from "./emit/emit.ts";
import { verifyGraph } from "./hir/verify.ts";
import type { History } from "./history.ts";
import type { Lir } from "./lir/lir.ts";
import { lower } from "./lir/lower.ts";
import { describeSites } from "./lir/sites.ts";
import type { Pass } from "./passes/pass.ts";
import { finalPasses } from "./passes/pipeline.ts";
import { Pool } from "./pool.ts";
import type { Reporter } from "./report.ts";

/** Past this the host takes longer over the code than it is likely to save. */
const MAX_BYTECODE_BYTES = 30_000;
/** A deoptimization copies the frame, followed by a word for each object that it must make. */
const MAX_FRAME_BYTES = MAX_OPTIMIZED_FRAME_BYTES - 2048;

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
  readonly lir: Lir;
}

function runPasses({ passes, verifies, reporter }: Pipeline, built: Built): void {
  const finish = (stage: string): void => {
    if (verifies) verifyGraph(built.graph, stage);
    reporter.afterStage(built, stage);
  };
  finish("build");
  for (const pass of [...passes, ...finalPasses]) {
    pass.run(built.graph);
    finish(pass.name);
  }
}

function install({ host, reporter }: Pipeline, built: Built, lir: Lir): Compiled | null {
  const { graph, broker, view, loopSlot } = built;
  const frameBytes = Math.max(Frame.registers + 4 * lir.slotCount, built.frameEnd);
  if (frameBytes > MAX_FRAME_BYTES) return null;
  const pool = new Pool(broker, graph);
  const sites = describeSites(lir, pool);
  const code = createOptimizedCode(host, { feedback: view.feedback, frameBytes, loopSlot, pool: pool.values, sites });
  if (code === null) return null;
  const keepsArguments = (view.flags & FunctionFlag.KeepsArguments) !== 0;
  const entry = loopSlot === null ? { parameterCount: view.parameterCount, keepsArguments } : null;
  const module = emit(graph.root.name, lir, entry, {
    code,
    realm: broker.realm,
    frameBytes,
    wasmTypes: host.linkage.wasmTypes,
    culprit: reporter.wantsCulprits ? State.culprit : 0,
    countdown: host.flags.stress === "deopt" ? State.guardCountdown : 0,
    addressOf: (constant) => pool.addressOf(constant, code),
  });
  const bytes = module.encode();
  reporter.compiled(built, lir, module, bytes.length);
  const index = host.install(host.instantiate(bytes).run, bytes.length);
  activate(host, code, index, loopSlot, broker.assumptions);
  return { code, index, lir };
}

/** Null for a function that it will not take. */
export function compile(pipeline: Pipeline, job: CompileJob): Compiled | null {
  const { host, history } = pipeline;
  const createBroker = (): Broker => new Broker(host, host.view.load(job.feedback, Feedback.realm));
  if (createBroker().functionOf(job.feedback).size > MAX_BYTECODE_BYTES) return null;
  const built = buildGraph(createBroker, history, job);
  if (built === null) return null;
  runPasses(pipeline, built);
  return install(pipeline, built, lower(built.graph, built.registerCount));
}
