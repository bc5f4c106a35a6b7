/** Whether a memory is shared is part of a module's type, so the same code needs another binary for each sort. */

/** The import `env.memory`, up to its limits' flags. */
const MEMORY_IMPORT = [3, ...new TextEncoder().encode("env"), 6, ...new TextEncoder().encode("memory"), 2];
const HAS_MAXIMUM = 1;
const SHARED = 2;

/** A copy of a binary in which the import `env.memory`, which must have a maximum, is shared. */
export function withSharedMemory(binary: Uint8Array): Uint8Array<ArrayBuffer> {
  const start = binary.findIndex((_, at) => MEMORY_IMPORT.every((byte, index) => binary[at + index] === byte));
  const copy = binary.slice();
  if (start < 0) return copy;
  const flags = start + MEMORY_IMPORT.length;
  if ((binary[flags] & HAS_MAXIMUM) === 0) throw new Error("A shared memory must be imported with a maximum");
  copy[flags] |= SHARED;
  return copy;
}

/** Compiles a binary so that it can import this memory, whichever sort it is. */
export function compileFor(memory: WebAssembly.Memory, binary: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  return new WebAssembly.Module(memory.buffer instanceof ArrayBuffer ? binary : withSharedMemory(binary));
}
