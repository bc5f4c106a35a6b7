export type { CallFrame, CpuProfile, ProfileNode } from "./cpu-profiler.ts";
export { formatCacheEvent, formatShape, formatShapeEvent } from "./format.ts";
export type * from "./types.ts";
