export type { Exits } from "./host/exits.ts";
export * as leaves from "./host/index.ts";
export * from "./leaf-error.ts";
export type { HostOperation } from "./library/embedding/operations.ts";
