export * from "./equality.ts";
export * from "./truth.ts";
