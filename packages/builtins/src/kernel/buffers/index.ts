export * from "./buffers.ts";
export * from "./creation.ts";
export * from "./encodings.ts";
export * from "./search.ts";
export * from "./sort.ts";
export * from "./typed-arrays.ts";
