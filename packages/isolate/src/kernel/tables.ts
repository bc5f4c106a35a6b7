import type { i32 } from "@flatplane/kernel-compiler/machine";
import { FixedArray, UNDEFINED, type Value } from "@flatplane/layout";
import { isSentinel, lengthOf } from "@flatplane/layout/kernel";
import { allocateFilled, copyWords } from "@flatplane/objects/kernel";

/** A table of twice the length, with the same items; or a first one, for undefined. May be RETRY. */
export function doubleTable(old: Value, shape: Value, firstLength: i32): Value {
  if (old === UNDEFINED) return allocateFilled(shape, firstLength, UNDEFINED);
  const table = allocateFilled(shape, 2 * lengthOf(old), UNDEFINED);
  if (!isSentinel(table)) copyWords(table + FixedArray.TAIL, old + FixedArray.TAIL, lengthOf(old));
  return table;
}
