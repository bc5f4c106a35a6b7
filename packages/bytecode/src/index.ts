export * from "./compiled.ts";
export * from "./opcodes.ts";
export * from "./runtime-functions.ts";
