export { Atomic } from "./atomic-instructions.ts";
export { decodeBase64 } from "./base64.ts";
export { ByteBuffer } from "./byte-buffer.ts";
export { FunctionBuilder } from "./function-builder.ts";
export { Access, Instr } from "./instructions.ts";
export { ModuleBuilder } from "./module-builder.ts";
export { compileFor, withSharedMemory } from "./sharing.ts";
export * from "./types.ts";
export { Lane, LaneAccess, Simd } from "./vector-instructions.ts";
