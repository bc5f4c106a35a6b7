export * from "./copies.ts";
export * from "./elements.ts";
export * from "./ends.ts";
export * from "./flatten.ts";
export * from "./join.ts";
export * from "./reorder.ts";
export * from "./search.ts";
export * from "./text-sort.ts";
