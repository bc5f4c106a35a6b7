import type { HeapImage } from "@flatplane/heap";
import { compileFor, decodeBase64 } from "@flatplane/wasm";
import { IMAGE, KERNEL, LINKAGE } from "../../generated/build.ts";
import { type Build, type Interpreter, wasmInterpreter } from "./build.ts";

export { BUILD_ID } from "../../generated/build.ts";

const compiled: { unshared?: Interpreter; shared?: Interpreter } = {};
let image: HeapImage | undefined;

/** The kernel as a wasm binary, for a host that must compile it ahead of time. */
export function kernelBytes(): Uint8Array<ArrayBuffer> {
  return decodeBase64(KERNEL);
}

export const defaultBuild: Build = {
  linkage: JSON.parse(LINKAGE),
  interpreter: {
    instantiate(memory, imports) {
      const sort = memory.buffer instanceof ArrayBuffer ? "unshared" : "shared";
      compiled[sort] ??= wasmInterpreter(compileFor(memory, kernelBytes()));
      return compiled[sort].instantiate(memory, imports);
    },
  },
};

export function startupImage(): HeapImage {
  image ??= decodeBase64(IMAGE);
  return image;
}
