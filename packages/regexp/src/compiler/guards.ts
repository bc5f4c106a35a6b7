import { contains, type Ranges } from "../unicode/ranges.ts";

/**
 * What may come next in the subject: a bit for each code unit below 256, one for all the others together, and one for
 * the end. A guard may admit too much, never too little.
 */
export type Guard = bigint;

export const HIGH_UNITS: Guard = 1n << 256n;
export const END: Guard = 1n << 257n;
const LOW_UNITS: Guard = HIGH_UNITS - 1n;
export const ANYTHING: Guard = LOW_UNITS | HIGH_UNITS | END;
export const NOTHING: Guard = 0n;

export function guardOf(set: Ranges): Guard {
  let guard = set[set.length - 1] > 256 ? HIGH_UNITS : NOTHING;
  for (let at = 0; at < set.length && set[at] < 256; at += 2) {
    guard |= (1n << BigInt(Math.min(set[at + 1], 256))) - (1n << BigInt(set[at]));
  }
  return guard;
}

/** Admits whatever is not in the set. */
export function guardAgainst(set: Ranges): Guard {
  const hasAllHighUnits = contains(set, 256) && set.at(-2)! <= 256 && set.at(-1) === 0x110000;
  return (LOW_UNITS & ~guardOf(set)) | END | (hasAllHighUnits ? NOTHING : HIGH_UNITS);
}

/** The units that a guard admits, if they are all below 256 and there are at most `limit`. */
export function fewUnitsOf(guard: Guard, limit: number): number[] | undefined {
  if (guard > LOW_UNITS) return undefined;
  const units: number[] = [];
  for (let rest = guard; rest !== NOTHING; rest &= rest - 1n) {
    if (units.push(Math.round(Math.log2(Number(rest & -rest)))) > limit) return undefined;
  }
  return units;
}
