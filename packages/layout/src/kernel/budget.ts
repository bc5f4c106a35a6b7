import { external, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { State } from "../static-memory.ts";

/** The host checks fuel and the clock, and refills the budget. Nothing moves. */
const pollLimits = external<() => boolean>("pollLimits");

/** Counts work against the budget. One unit is about one loop iteration of bytecode, or 16 bytes of bulk work. @inline */
export function charge(units: i32): void {
  store32(State.budget, 0, load32(State.budget) - units);
}

/**
 * Charges, in the middle of a long kernel loop, and says whether the guest has been terminated.
 * If so, the function must return EXCEPTION at once, with the heap consistent. @inline
 */
export function chargeAndPoll(units: i32): boolean {
  charge(units);
  return load32(State.budget) <= -POLL_OVERDRAFT && pollLimits();
}

/** A short operation leaves an empty budget to the next safepoint, and only a long one polls. */
const POLL_OVERDRAFT = 20_000;

/** Makes the next call or back edge a safepoint. */
export function requestSafepoint(): void {
  const budget = load32(State.budget);
  if (budget <= 0) return;
  store32(State.unspentBudget, 0, load32(State.unspentBudget) + budget);
  store32(State.budget, 0, 0);
}
