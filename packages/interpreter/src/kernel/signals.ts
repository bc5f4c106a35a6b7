import type { Value } from "@flatplane/layout";

/** Sentinels that pass between the dispatch loop and its driver, and go no further. */

/** A callee's frame is written past the stopped frame, and needs the general call. */
export const NEEDS_CALL = 21 as Value;
/** The stopped frame is new, and stands at its first instruction. */
export const ENTERED = 29 as Value;
/** The stopped frame has just taken a back edge. */
export const LOOPED = 33 as Value;
/** The budget is spent. Roots.accumulator holds the stopped frame's accumulator. */
export const NEEDS_SAFEPOINT = 37 as Value;
