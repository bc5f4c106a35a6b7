export * from "./arithmetic.ts";
export * from "./boxing.ts";
export * from "./text.ts";
