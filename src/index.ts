export type { BytecodeGenerator } from "@flatplane/bytecode";
export type { CollectionEvent, Collector, HeapStatistics } from "@flatplane/heap";
export type { Tier, TierUpPolicy } from "@flatplane/interpreter";
export * from "@flatplane/isolate";
export type { Parser, PlainParser } from "@flatplane/parser";
export { type EvaluateOptions, evaluate } from "./evaluate.ts";
export { defaultTiers, Isolate } from "./isolate.ts";
