/**
 * From doubles to decimals, where double arithmetic is provably enough. A function that writes a number gives the
 * length of its text, or 0 to leave it to the host.
 */

import {
  divideUnsigned,
  type f64,
  fromWords,
  highWord,
  type i32,
  lessUnsigned,
  loadU8,
  lowWord,
  store8,
  toF64,
  wrapToI32,
} from "@flatplane/kernel-compiler/machine";
import { MINUS, POINT, ZERO } from "./characters.ts";
import { EXACT_DIGITS, powerOfTen, productError } from "./exact.ts";

const PLUS = 0x2b;
const LOWER_E = 0x65;
const EXACT_LIMIT: f64 = 1e15;
/** Anything smaller is written with an exponent. */
const MIN_PLAIN: f64 = 1e-6;
/** Enough for any double. */
const ALL_DIGITS = 17;
/** Digits are kept in two words, of which the lower has this many. */
const LOWER_DIGITS = 8;
const LOWER_LIMIT: f64 = 1e8;
/** Far more than the error in the lower digits. What is closer than this is too close to call. */
const MARGIN: f64 = 1e-5;

/** Writes the last `count` digits of a non-negative integer. @inline */
export function writeDigits(to: i32, count: i32, value: i32): void {
  let rest = value;
  for (let index = count - 1; index >= 0; index--) {
    const quotient = divideUnsigned(rest, 10);
    store8(to + index, 0, ZERO + rest - quotient * 10);
    rest = quotient;
  }
}

/** Writes at least `count` digits, of which `decimals` follow a point, and gives the end. */
function writeParts(to: i32, upper: i32, lower: i32, count: i32, decimals: i32): i32 {
  const total = Math.max(count, decimals + 1);
  const end = to + total + (decimals > 0 ? 1 : 0);
  let rest = lower;
  for (let place = 0, at = end - 1; place < total; place++, at--) {
    if (place === decimals && place > 0) store8(at--, 0, POINT);
    if (place === LOWER_DIGITS) rest = upper;
    const quotient = divideUnsigned(rest, 10);
    store8(at, 0, ZERO + rest - quotient * 10);
    rest = quotient;
  }
  return end;
}

/** As `writeParts`, for an integer below EXACT_LIMIT. */
function writeWhole(to: i32, digits: f64, count: i32, decimals: i32): i32 {
  const upper = wrapToI32(digits / LOWER_LIMIT);
  return writeParts(to, upper, wrapToI32(digits - toF64(upper) * LOWER_LIMIT), count, decimals);
}

/** Gives where the digits go. @inline */
function writeSign(value: f64, to: i32): i32 {
  store8(to, 0, MINUS);
  return value < 0 ? to + 1 : to;
}

/** @inline */
function isPlain(magnitude: f64): boolean {
  return magnitude >= MIN_PLAIN && magnitude < EXACT_LIMIT;
}

/** The power of ten of a plain number's first digit. */
function decimalExponent(magnitude: f64): i32 {
  // The factor is the logarithm of two, so this is right or one too low.
  const estimate = (((highWord(magnitude) >> 20) - 1023) * 78_913) >> 18;
  const power = powerOfTen(EXACT_DIGITS - 1 - estimate);
  const scaled = magnitude * power;
  return scaled > EXACT_LIMIT || (scaled === EXACT_LIMIT && productError(magnitude, power) >= 0)
    ? estimate + 1
    : estimate;
}

/** The integer nearest to a number times ten to the `shift`, and the larger on a tie. Both must be below EXACT_LIMIT. */
function roundScaled(magnitude: f64, shift: i32): f64 {
  const power = powerOfTen(Math.abs(shift));
  if (shift < 0) {
    const quotient = Math.floor(magnitude / power);
    return (magnitude - quotient * power) * 2 >= power ? quotient + 1.0 : quotient;
  }
  const scaled = magnitude * power;
  const digits = Math.floor(scaled);
  const excess = scaled - digits - 0.5;
  return excess > 0 || (excess === 0 && productError(magnitude, power) >= 0) ? digits + 1.0 : digits;
}

/** Writes the 16 digits, or else the 17, that are nearest to a number and read back as it. Gives the end, or 0. */
function writeLongDecimal(magnitude: f64, exponent: i32, to: i32): i32 {
  // Below a power of two the gap is half as wide.
  if (lowWord(magnitude) === 0 && highWord(magnitude) << 12 === 0) return 0;
  const decimals = ALL_DIGITS - 1 - exponent;
  const power = powerOfTen(decimals);
  const halfGap = fromWords(((highWord(magnitude) >> 20) - 53) << 20, 0) * power;
  const upper = Math.floor((magnitude * power) / LOWER_LIMIT);
  const lower = magnitude * power - upper * LOWER_LIMIT + productError(magnitude, power);
  let rounded = Math.floor(lower / 10 + 0.5) * 10;
  const error = Math.abs(rounded - lower);
  if (Math.abs(error - halfGap) < MARGIN || (error < halfGap && error > 5 - MARGIN)) return 0;
  if (error > halfGap) {
    rounded = Math.floor(lower + 0.5);
    if (Math.abs(rounded - lower) > 0.5 - MARGIN) return 0;
  }
  const carry = Math.floor(rounded / LOWER_LIMIT);
  return writeParts(to, wrapToI32(upper + carry), wrapToI32(rounded - carry * LOWER_LIMIT), ALL_DIGITS, decimals);
}

/** The fewest digits that read back as the number. */
export function writeShortest(value: f64, to: i32): i32 {
  const magnitude = Math.abs(value);
  if (!isPlain(magnitude)) return 0;
  const exponent = decimalExponent(magnitude);
  const decimals = EXACT_DIGITS - 1 - exponent;
  const power = powerOfTen(decimals);
  const digits = Math.floor(magnitude * power + 0.5);
  const start = writeSign(value, to);
  let end = 0;
  if (digits / power !== magnitude) end = writeLongDecimal(magnitude, exponent, start);
  else if (digits === EXACT_LIMIT) end = writeWhole(start, digits / 10, EXACT_DIGITS, decimals - 1);
  else if (decimals > 0) end = writeWhole(start, digits, EXACT_DIGITS, decimals);
  else return writeWhole(start, digits, EXACT_DIGITS, 0) - to;
  if (end === 0) return 0;
  while (loadU8(end - 1) === ZERO) end--;
  return (loadU8(end - 1) === POINT ? end - 1 : end) - to;
}

/** What `toFixed` gives. */
export function writeFixed(value: f64, decimals: i32, to: i32): i32 {
  if (!lessUnsigned(decimals, EXACT_DIGITS)) return 0;
  const power = powerOfTen(decimals);
  if (!(Math.abs(value) * power < EXACT_LIMIT - 1)) return 0;
  const digits = roundScaled(Math.abs(value), decimals);
  let count = decimals + 1;
  for (let limit = power * 10; limit <= digits; limit *= 10) count++;
  return writeWhole(writeSign(value, to), digits, count, decimals) - to;
}

/** What `toPrecision` gives for `count` digits; or `toExponential`, which always has an exponent. */
export function writeSignificant(value: f64, count: i32, wantsExponent: boolean, to: i32): i32 {
  if (!isPlain(Math.abs(value)) || !lessUnsigned(count - 1, EXACT_DIGITS)) return 0;
  let exponent = decimalExponent(Math.abs(value));
  let digits = roundScaled(Math.abs(value), count - 1 - exponent);
  if (digits === powerOfTen(count)) {
    digits /= 10;
    exponent++;
  }
  const start = writeSign(value, to);
  if (!wantsExponent && exponent < count && exponent >= -6)
    return writeWhole(start, digits, count, count - 1 - exponent) - to;
  const end = writeWhole(start, digits, count, count - 1);
  const exponentDigits = Math.abs(exponent) < 10 ? 1 : 2;
  store8(end, 0, LOWER_E);
  store8(end, 1, exponent < 0 ? MINUS : PLUS);
  writeDigits(end + 2, exponentDigits, Math.abs(exponent));
  return end + 2 + exponentDigits - to;
}
