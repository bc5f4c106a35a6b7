declare const tagged: unique symbol;

/**
 * 32 bits, told apart by the lowest two:
 * - `x0` a 31-bit small integer, shifted left;
 * - `11` a pointer: a heap object's address less one;
 * - `01` in a result, a sentinel; in a property's field, the object's own number box, as its pointer less two.
 */
export type Value = number & { readonly [tagged]: true };

export const MIN_SMI = -(2 ** 30);
export const MAX_SMI = 2 ** 30 - 1;

/** Roots.exception was thrown, or, while State.terminating is set, nothing may catch. */
export const EXCEPTION = 1 as Value;
/** A fast path does not apply. Nothing was done. */
export const MISS = 5 as Value;
/** Nothing was done, for want of State.retryBytes. Collect, and run the instruction again. */
export const RETRY = 9 as Value;
/** The result is that of the call which CallOut describes, and which the caller must now make. */
export const CALL_OUT = 13 as Value;
/** The guest is being paused: leave interpreter frames on the stack, and return this in turn. */
export const PAUSED = 17 as Value;
