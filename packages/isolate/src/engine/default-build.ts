import type { HeapImage } from "@flatplane/heap";
import { IMAGE, KERNEL, LINKAGE } from "../../generated/build.ts";
import { type Build, type Interpreter, wasmInterpreter } from "./build.ts";

export { BUILD_ID } from "../../generated/build.ts";

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

let compiled: Interpreter | undefined;
let image: HeapImage | undefined;

/** The kernel as a wasm binary, for a host that must compile it ahead of time. */
export function kernelBytes(): Uint8Array<ArrayBuffer> {
  return decodeBase64(KERNEL);
}

export const defaultBuild: Build = {
  linkage: JSON.parse(LINKAGE),
  interpreter: {
    instantiate(memory, imports) {
      compiled ??= wasmInterpreter(new WebAssembly.Module(kernelBytes()));
      return compiled.instantiate(memory, imports);
    },
  },
};

export function startupImage(): HeapImage {
  image ??= decodeBase64(IMAGE);
  return image;
}
