/** Whether a memory is shared is part of a module's type, so the same code needs another binary for each sort. */

import { ByteBuffer } from "./byte-buffer.ts";

const HEADER_BYTES = 8;
const IMPORT_SECTION = 2;
/** The import `env.memory`, unshared and without a maximum, up to its minimum. */
const MEMORY_IMPORT = [3, ...new TextEncoder().encode("env"), 6, ...new TextEncoder().encode("memory"), 2, 0];
const SHARED_WITH_MAXIMUM = 3;
const MAX_MEMORY_PAGES = 65536;

/** An unsigned LEB128 number, and the position after it. */
function readUnsigned(bytes: Uint8Array, start: number): [number, number] {
  let [value, at] = [0, start];
  do value += (bytes[at] & 0x7f) * 2 ** (7 * (at - start));
  while (bytes[at++] & 0x80);
  return [value, at];
}

function shareImport(imports: Uint8Array): Uint8Array {
  const start = imports.findIndex((_, at) => MEMORY_IMPORT.every((byte, index) => imports[at + index] === byte));
  if (start < 0) return imports;
  const [minimum, end] = readUnsigned(imports, start + MEMORY_IMPORT.length);
  const out = new ByteBuffer();
  out.bytes(imports.subarray(0, start + MEMORY_IMPORT.length - 1));
  out.byte(SHARED_WITH_MAXIMUM);
  out.unsigned(minimum);
  out.unsigned(MAX_MEMORY_PAGES);
  out.bytes(imports.subarray(end));
  return out.view();
}

/** A copy of a binary in which the import `env.memory`, which must have no maximum, is shared. */
export function withSharedMemory(binary: Uint8Array): Uint8Array<ArrayBuffer> {
  const out = new ByteBuffer(binary.length + 8);
  out.bytes(binary.subarray(0, HEADER_BYTES));
  for (let at = HEADER_BYTES; at < binary.length; ) {
    const [size, start] = readUnsigned(binary, at + 1);
    const content = binary.subarray(start, start + size);
    out.byte(binary[at]);
    out.sized(binary[at] === IMPORT_SECTION ? shareImport(content) : content);
    at = start + size;
  }
  return out.view();
}

/** Compiles a binary so that it can import this memory, whichever sort it is. */
export function compileFor(memory: WebAssembly.Memory, binary: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  return new WebAssembly.Module(memory.buffer instanceof ArrayBuffer ? binary : withSharedMemory(binary));
}
