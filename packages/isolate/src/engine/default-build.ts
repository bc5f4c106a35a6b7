import type { HeapImage } from "@flatplane/heap";
import { compileFor, decodeBase64 } from "@flatplane/wasm";
import { IMAGE, KERNEL, LINKAGE } from "../../generated/build.ts";
import { type Build, type Interpreter, wasmInterpreter } from "./build.ts";

export { BUILD_ID } from "../../generated/build.ts";

const compiled: { unshared?: Interpreter; shared?: Interpreter } = {};
let image: HeapImage | undefined;

/** The kernel as a wasm binary. */
export function kernelBytes(): Uint8Array<ArrayBuffer> {
  return decodeBase64(KERNEL);
}

function compileKernel(memory: WebAssembly.Memory): WebAssembly.Module {
  try {
    return compileFor(memory, kernelBytes());
  } catch (cause) {
    const advice = "Allow that ('wasm-unsafe-eval' in a Content-Security-Policy), or pass the `precompiled` option.";
    throw new Error(`This host does not let Flatplane compile WebAssembly. ${advice}`, { cause });
  }
}

export const defaultBuild: Build = {
  linkage: JSON.parse(LINKAGE),
  interpreter: {
    instantiate(memory, imports) {
      const sort = memory.buffer instanceof ArrayBuffer ? "unshared" : "shared";
      compiled[sort] ??= wasmInterpreter(compileKernel(memory));
      return compiled[sort].instantiate(memory, imports);
    },
  },
  startupImage() {
    image ??= decodeBase64(IMAGE);
    return image;
  },
};
