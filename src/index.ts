export { baseline } from "@flatplane/baseline";
export type { BytecodeGenerator } from "@flatplane/bytecode";
export type { CollectionEvent, Collector, HeapStatistics } from "@flatplane/heap";
export {
  type Candidate,
  type DeoptEvent,
  defaultPolicy,
  eagerPolicy,
  type Tier,
  type TierEvent,
  type TierUpPolicy,
} from "@flatplane/interpreter";
export * from "@flatplane/isolate";
/** The optimizer's graph and passes. A pass must use the `Op` of the optimizer that runs it. */
export * as hir from "@flatplane/optimizer";
export { createOptimizer, defaultPasses, optimizer, type Pass, type Stage } from "@flatplane/optimizer";
export type { Parser, PlainParser } from "@flatplane/parser";
export { type EvaluateOptions, evaluate } from "./evaluate.ts";
export { defaultTiers, Isolate } from "./isolate.ts";
