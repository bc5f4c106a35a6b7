export * from "./entries.ts";
export * from "./operations.ts";
export { actOnKey, actOnKeys } from "./set-methods.ts";
export * from "./weak.ts";
