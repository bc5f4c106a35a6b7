/** From decimals to doubles, where double arithmetic is provably enough. The host does the rest. */

import { type f64, type i32, wrapToI32 } from "@flatplane/kernel-compiler/machine";
import { EXACT_POWERS, powerOfTen, productError } from "./exact.ts";

/**
 * The double nearest to a decimal times ten to the `exponent`; or NaN when that is too close to call. The decimal is
 * the EXACT_DIGITS or fewer of `head`, followed by the `tailDigits` of `tail`.
 */
export function composeDecimal(head: f64, tail: f64, tailDigits: i32, exponent: f64): f64 {
  if (Math.abs(exponent) > EXACT_POWERS || tailDigits > 4) return Number.NaN;
  const power = powerOfTen(wrapToI32(Math.abs(exponent)));
  if (tailDigits === 0) return exponent < 0 ? head / power : head * power;
  if (exponent > 0) return Number.NaN;
  const shift = powerOfTen(tailDigits);
  const upper = head * shift;
  const lower = productError(head, shift) + tail;
  const quotient = upper / power;
  const correction = (upper - quotient * power - productError(quotient, power) + lower) / power;
  const result = quotient + correction * (1 + 1e-9);
  return result === quotient + correction * (1 - 1e-9) ? result : Number.NaN;
}
