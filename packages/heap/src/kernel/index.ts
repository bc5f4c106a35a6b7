export {
  allocate,
  allocateFixed,
  allocateInNewWindow,
  exceedsMemoryLimit,
  MAX_BOUNDED_BYTES,
  tryAllocate,
  tryAllocateFixed,
} from "./allocation.ts";
export * from "./barrier.ts";
export * from "./resizing.ts";
export { allocateAt, NO_SITE, refillSite } from "./sites.ts";
export { ensureMemory } from "./spaces/pages.ts";
