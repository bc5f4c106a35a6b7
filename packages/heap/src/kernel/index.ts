export * from "./allocation.ts";
export * from "./barrier.ts";
