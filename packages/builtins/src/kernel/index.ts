export * from "./bigint/index.ts";
export * from "./conversions.ts";
export * from "./functions.ts";
export * from "./promises.ts";
export * from "./symbols.ts";
