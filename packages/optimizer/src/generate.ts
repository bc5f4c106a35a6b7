/** The stages after the graph is built. None of them reads the heap, so they can run on another thread. */

import type { SiteTable } from "@flatplane/interpreter";
import { Frame, MAX_OPTIMIZED_FRAME_BYTES, type Value } from "@flatplane/layout";
import type { ModuleBuilder } from "@flatplane/wasm";
import type { Target } from "./emit/assembler.ts";
import { type Entry, emit } from "./emit/emit.ts";
import type { Graph } from "./hir/graph.ts";
import { verifyGraph } from "./hir/verify.ts";
import type { Lir } from "./lir/lir.ts";
import { lower } from "./lir/lower.ts";
import { describeSites } from "./lir/sites.ts";
import type { Pass } from "./passes/pass.ts";
import { finalPasses } from "./passes/pipeline.ts";
import { type Constants, Pool } from "./pool.ts";

/** A deoptimization copies the frame, followed by a word for each object that it must make. */
const MAX_FRAME_BYTES = MAX_OPTIMIZED_FRAME_BYTES - 2048;

/** What they need beside the graph, as plain data. */
export interface Plan {
  readonly registerCount: number;
  readonly frameEnd: number;
  readonly entry: Entry | null;
  readonly verifies: boolean;
  readonly target: Omit<Target, "code" | "frameBytes" | "addressOf">;
}

export interface Lowered {
  readonly lir: Lir;
  readonly frameBytes: number;
  readonly pool: Pool;
  readonly sites: SiteTable;
}

export function runPasses(
  graph: Graph,
  plan: Plan,
  passes: readonly Pass[],
  /** Says whether to go on. */
  afterStage: (name: string) => boolean = () => true,
): void {
  const finish = (stage: string): boolean => {
    if (plan.verifies) verifyGraph(graph, stage);
    return afterStage(stage);
  };
  if (!finish("build")) return;
  for (const pass of [...passes, ...finalPasses]) {
    pass.run(graph);
    if (!finish(pass.name)) return;
  }
}

/** Null when the frame or the pool would be too large. */
export function layOut(graph: Graph, plan: Plan, constants: Constants): Lowered | null {
  const lir = lower(graph, plan.registerCount);
  const frameBytes = Math.max(Frame.registers + 4 * lir.slotCount, plan.frameEnd);
  if (frameBytes > MAX_FRAME_BYTES) return null;
  const pool = new Pool(constants, graph);
  const sites = describeSites(lir, pool);
  return sites && { lir, frameBytes, pool, sites };
}

/** `code` is the OptimizedCode. */
export function writeModule(graph: Graph, plan: Plan, { lir, frameBytes, pool }: Lowered, code: Value): ModuleBuilder {
  return emit(graph.root.name, lir, plan.entry, {
    ...plan.target,
    code,
    frameBytes,
    addressOf: (constant) => pool.addressOf(constant, code),
  });
}
