export * from "./buffers.ts";
export * from "./encodings.ts";
export * from "./sort.ts";
export * from "./typed-arrays.ts";
