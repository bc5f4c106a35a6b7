export * from "./access.ts";
export * from "./characters.ts";
export * from "./compare.ts";
export * from "./create.ts";
export * from "./flatten.ts";
export * from "./intern.ts";
