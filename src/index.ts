export type { Tier, TierUpPolicy } from "@flatplane/interpreter";
export * from "@flatplane/isolate";
export { type EvaluateOptions, evaluate } from "./evaluate.ts";
export { defaultTiers, Isolate } from "./isolate.ts";
