/** The arithmetic with powers of ten that doubles can do without error. */

import type { f64, i32 } from "@flatplane/kernel-compiler/machine";

/** No two decimals of this many digits are the same double, and no integer of them is rounded. */
export const EXACT_DIGITS = 15;

/** The highest power of ten that a double holds exactly. */
export const EXACT_POWERS = 22;

const SPLITTER: f64 = 2 ** 27 + 1;

export function powerOfTen(exponent: i32): f64 {
  let power = 1.0;
  let square = 10.0;
  for (let bits = exponent; bits !== 0; bits >>= 1) {
    if ((bits & 1) !== 0) power *= square;
    square *= square;
  }
  return power;
}

/** @inline */
function upperHalf(value: f64): f64 {
  const spread = value * SPLITTER;
  return spread - (spread - value);
}

/** What rounding took from `left * right`, exactly. This is Dekker's product. */
export function productError(left: f64, right: f64): f64 {
  const leftHigh = upperHalf(left);
  const rightHigh = upperHalf(right);
  const leftLow = left - leftHigh;
  const rightLow = right - rightHigh;
  return leftHigh * rightHigh - left * right + leftHigh * rightLow + leftLow * rightHigh + leftLow * rightLow;
}
