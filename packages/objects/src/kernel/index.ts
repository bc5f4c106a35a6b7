export * from "./numbers/index.ts";
export * from "./primitives/index.ts";
export * from "./strings/index.ts";
