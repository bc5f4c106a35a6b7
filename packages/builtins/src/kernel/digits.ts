/** The digits of every radix up to 36. */

import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import { ZERO } from "@flatplane/objects/kernel";

export const MAX_RADIX = 36;
export const LOWER_A = 0x61;
/** Set in a lower-case letter. */
export const CASE_BIT = 0x20;

/** MAX_RADIX for what is no digit. @inline */
export function digitValue(unit: i32): i32 {
  if (lessUnsigned(unit - ZERO, 10)) return unit - ZERO;
  return lessUnsigned((unit | CASE_BIT) - LOWER_A, 26) ? (unit | CASE_BIT) - LOWER_A + 10 : MAX_RADIX;
}

/** @inline */
export function digitCharacter(digit: i32): i32 {
  return digit < 10 ? ZERO + digit : LOWER_A + digit - 10;
}
