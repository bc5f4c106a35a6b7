import type { Value } from "@flatplane/layout";

/** Sentinels that pass from the dispatch loop or baseline code to the driver, and go no further. */

/** A callee's frame is written past the stopped frame, and needs the general call. */
export const NEEDS_CALL = 21 as Value;
/** From baseline code: its own frame has yet to look for a handler for Roots.exception. */
export const THROWING = 25 as Value;
/** The stopped frame is new, and stands at its first instruction. */
export const ENTERED = 29 as Value;
/** The stopped frame has just taken a back edge. */
export const LOOPED = 33 as Value;
/** The budget is spent. Roots.accumulator holds the stopped frame's accumulator. */
export const NEEDS_SAFEPOINT = 37 as Value;
/** From optimized code that took over a loop: the stopped frame goes on, with State.delivered. */
export const DEOPTIMIZED = 41 as Value;

/** What a call costs in warmth, beside the bytecode that it ran. */
export const CALL_WARMTH = 40;
