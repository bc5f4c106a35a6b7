export * from "./allocation.ts";
export * from "./barrier.ts";
export * from "./resizing.ts";
