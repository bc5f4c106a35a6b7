/** Kernel functions that only the host and the linker need. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import type { Value } from "@flatplane/layout";

export * from "./copying.ts";
export * from "./dropped-jobs.ts";
export * from "./tables.ts";

/** How the library gets hold of an object that has a fixed address. */
export function staticObject(pointer: i32): Value {
  return pointer as Value;
}
