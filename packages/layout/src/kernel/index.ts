export * from "./budget.ts";
export * from "./call-out.ts";
export * from "./values.ts";
