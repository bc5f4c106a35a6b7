export * from "./entries.ts";
export * from "./operations.ts";
export * from "./weak.ts";
