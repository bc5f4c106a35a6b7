export * from "./compiled.ts";
export * from "./decode.ts";
export * from "./disassemble.ts";
export * from "./generator.ts";
export * from "./opcodes.ts";
export { findPosition, positionCursor, type SourcePosition } from "./positions.ts";
export * from "./runtime-functions.ts";
export type * from "./seam.ts";
export * from "./verify.ts";
