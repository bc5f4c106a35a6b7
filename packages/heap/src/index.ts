export * from "./collector.ts";
export { type GenerationalOptions, generationalCollector } from "./collectors/generational.ts";
export type { CollectorKernel } from "./collectors/kernel.ts";
export { HeapCorruptionError } from "./faults.ts";
export { Heap, type HeapOptions } from "./heap.ts";
export { type HeapImage, initialMemoryPages } from "./image.ts";
export { MAX_LIMIT_BYTES } from "./state.ts";
export { requireThreads } from "./threads/workers.ts";
