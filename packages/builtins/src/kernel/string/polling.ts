import type { i32 } from "@flatplane/kernel-compiler/machine";
import { chargeAndPoll } from "@flatplane/layout/kernel";

/** How many characters a long loop handles between two looks at the limits. */
export const STRIDE = 1 << 16;

/** For a loop that visits every index. If it says so, the caller must return EXCEPTION. @inline */
export function isTerminatedAt(index: i32): boolean {
  return (index & (STRIDE - 1)) === STRIDE - 1 && chargeAndPoll(STRIDE >> 2);
}
