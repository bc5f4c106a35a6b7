/** Converts between doubles and decimals where double arithmetic is provably enough. The host does the rest. */

import { type f64, type i32, lessUnsigned, loadU8, store8, toF64, wrapToI32 } from "@flatplane/kernel-compiler/machine";

const ZERO = 0x30;
/** No two decimals of this many digits are the same double, and no integer of them is rounded. */
export const EXACT_DIGITS = 15;
const EXACT_LIMIT: f64 = 1e15;
/** The highest power of ten that a double holds exactly. */
const EXACT_POWERS = 22;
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
function productError(left: f64, right: f64): f64 {
  const leftHigh = upperHalf(left);
  const rightHigh = upperHalf(right);
  const leftLow = left - leftHigh;
  const rightLow = right - rightHigh;
  return leftHigh * rightHigh - left * right + leftHigh * rightLow + leftLow * rightHigh + leftLow * rightLow;
}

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

/** Writes the last `count` digits of a non-negative integer. @inline */
export function writeDigits(to: i32, count: i32, value: i32): void {
  let rest = value;
  for (let index = count - 1; index >= 0; index--) {
    const quotient = (rest / 10) | 0;
    store8(to + index, 0, ZERO + rest - quotient * 10);
    rest = quotient;
  }
}

/** Writes a number that has no exponent and at most EXACT_DIGITS digits, and gives its length; or gives 0. */
export function writeShortDecimal(value: f64, to: i32): i32 {
  const magnitude = Math.abs(value);
  if (!(magnitude >= 1e-6 && magnitude < EXACT_LIMIT)) return 0;
  let decimals = 0;
  let power = 1.0;
  for (; magnitude * power < EXACT_LIMIT / 10; power *= 10) decimals++;
  const digits = Math.floor(magnitude * power + 0.5);
  if (digits >= EXACT_LIMIT || digits / power !== magnitude) return 0;

  let start = to;
  if (value < 0) store8(start++, 0, 0x2d);
  const count = Math.max(EXACT_DIGITS, decimals + 1);
  const upper = wrapToI32(digits / 1e8);
  writeDigits(start, count - 8, upper);
  writeDigits(start + count - 8, 8, wrapToI32(digits - toF64(upper) * 1e8));
  const point = start + count - decimals;
  let end = start + count;
  while (end > point && loadU8(end - 1) === ZERO) end--;
  return (end === point ? end : insertPoint(point, end)) - to;
}

/** Writes what `toFixed` gives, if that has at most EXACT_DIGITS digits, and gives its length; or gives 0. */
export function writeFixed(value: f64, decimals: i32, to: i32): i32 {
  if (!lessUnsigned(decimals, EXACT_DIGITS)) return 0;
  const power = powerOfTen(decimals);
  const scaled = Math.abs(value) * power;
  if (!(scaled < EXACT_LIMIT - 1)) return 0;
  let digits = Math.floor(scaled);
  const excess = scaled - digits - 0.5;
  if (excess > 0 || (excess === 0 && productError(Math.abs(value), power) >= 0)) digits += 1.0;
  let count = decimals + 1;
  for (let limit = power * 10; limit <= digits; limit *= 10) count++;
  let start = to;
  if (value < 0) store8(start++, 0, 0x2d);
  const lowCount = Math.min(count, 8);
  const upper = wrapToI32(digits / 1e8);
  writeDigits(start, count - lowCount, upper);
  writeDigits(start + count - lowCount, lowCount, wrapToI32(digits - toF64(upper) * 1e8));
  return decimals === 0 ? start + count - to : insertPoint(start + count - decimals, start + count) - to;
}

/** Gives the new end. */
function insertPoint(point: i32, end: i32): i32 {
  for (let at = end; at > point; at--) store8(at, 0, loadU8(at - 1));
  store8(point, 0, 0x2e);
  return end + 1;
}
