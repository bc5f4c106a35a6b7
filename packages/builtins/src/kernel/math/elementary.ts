/** The Math functions that take a few instructions. */

import { type f64, fromWords, highWord, type i32, roundToEven } from "@flatplane/kernel-compiler/machine";
import { MISS, type Value } from "@flatplane/layout";
import { isNumber, isSmi, smi } from "@flatplane/layout/kernel";
import {
  doublePower,
  doubleToInt32,
  numberToInt32,
  numberValue,
  toF64Value,
  toI32Value,
} from "@flatplane/objects/kernel";

const MAX_HALF: f64 = 65504.0;
/** Of the smallest normal half, as a double stores it. */
const MIN_HALF_EXPONENT = 1023 - 14;
const HALF_FRACTION_BITS = 10;

/** @inline */
export function mathAbs(value: f64): f64 {
  return Math.abs(value);
}

export function mathAbsEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathAbs(numberValue(value))) : MISS;
}

/** @inline */
export function mathCeil(value: f64): f64 {
  return Math.ceil(value);
}

export function mathCeilEntry(_receiver: Value, value: Value): Value {
  if (isSmi(value)) return value;
  return isNumber(value) ? toF64Value(mathCeil(numberValue(value))) : MISS;
}

/** @inline */
export function mathFloor(value: f64): f64 {
  return Math.floor(value);
}

export function mathFloorEntry(_receiver: Value, value: Value): Value {
  if (isSmi(value)) return value;
  return isNumber(value) ? toF64Value(mathFloor(numberValue(value))) : MISS;
}

/** @inline */
export function mathFround(value: f64): f64 {
  return Math.fround(value);
}

export function mathFroundEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathFround(numberValue(value))) : MISS;
}

/** @inline */
export function mathSqrt(value: f64): f64 {
  return Math.sqrt(value);
}

export function mathSqrtEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathSqrt(numberValue(value))) : MISS;
}

/** @inline */
export function mathTrunc(value: f64): f64 {
  return Math.trunc(value);
}

export function mathTruncEntry(_receiver: Value, value: Value): Value {
  if (isSmi(value)) return value;
  return isNumber(value) ? toF64Value(mathTrunc(numberValue(value))) : MISS;
}

/** Halves go up. Working from the ceiling keeps the sign of a zero. @inline */
export function mathRound(value: f64): f64 {
  const ceiling = Math.ceil(value);
  return ceiling - 0.5 > value ? ceiling - 1.0 : ceiling;
}

export function mathRoundEntry(_receiver: Value, value: Value): Value {
  if (isSmi(value)) return value;
  return isNumber(value) ? toF64Value(mathRound(numberValue(value))) : MISS;
}

/** @inline */
export function mathSign(value: f64): f64 {
  return value > 0 ? 1.0 : value < 0 ? -1.0 : value;
}

export function mathSignEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathSign(numberValue(value))) : MISS;
}

export function mathF16round(value: f64): f64 {
  const exponent = Math.max((highWord(value) >> 20) & 0x7ff, MIN_HALF_EXPONENT);
  const step = fromWords((exponent - HALF_FRACTION_BITS) << 20, 0);
  const rounded = roundToEven(value / step) * step;
  return Math.abs(rounded) > MAX_HALF ? rounded * Number.POSITIVE_INFINITY : rounded;
}

export function mathF16roundEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathF16round(numberValue(value))) : MISS;
}

/** @inline */
export function mathClz32(word: f64): i32 {
  return Math.clz32(doubleToInt32(word));
}

export function mathClz32Entry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? smi(Math.clz32(numberToInt32(value))) : MISS;
}

/** @inline */
export function mathImul(left: f64, right: f64): i32 {
  return Math.imul(doubleToInt32(left), doubleToInt32(right));
}

export function mathImulEntry(_receiver: Value, left: Value, right: Value): Value {
  return isNumber(left) && isNumber(right) ? toI32Value(Math.imul(numberToInt32(left), numberToInt32(right))) : MISS;
}

export function mathPowEntry(_receiver: Value, base: Value, exponent: Value): Value {
  return isNumber(base) && isNumber(exponent)
    ? toF64Value(doublePower(numberValue(base), numberValue(exponent)))
    : MISS;
}

/** @inline */
export function mathMax(left: f64, right: f64): f64 {
  return Math.max(left, right);
}

export function mathMaxEntry(_receiver: Value, first: Value, second: Value, third: Value, count: i32): Value {
  if (count === 2 && isSmi(first) && isSmi(second)) return first > second ? first : second;
  if (!isNumber(first) || !isNumber(second) || (count > 2 && !isNumber(third))) return MISS;
  const ofTwo = Math.max(numberValue(first), numberValue(second));
  return toF64Value(count > 2 ? Math.max(ofTwo, numberValue(third)) : ofTwo);
}

export function mathMinEntry(_receiver: Value, first: Value, second: Value, third: Value, count: i32): Value {
  if (count === 2 && isSmi(first) && isSmi(second)) return first < second ? first : second;
  if (!isNumber(first) || !isNumber(second) || (count > 2 && !isNumber(third))) return MISS;
  const ofTwo = Math.min(numberValue(first), numberValue(second));
  return toF64Value(count > 2 ? Math.min(ofTwo, numberValue(third)) : ofTwo);
}

/** For two finite numbers, whose sum needs no compensation. */
export function mathHypotEntry(_receiver: Value, first: Value, second: Value, _third: Value, count: i32): Value {
  if (count !== 2 || !isNumber(first) || !isNumber(second)) return MISS;
  const largest = Math.max(Math.abs(numberValue(first)), Math.abs(numberValue(second)));
  if (!(largest > 0 && largest < Number.POSITIVE_INFINITY)) return MISS;
  const x = numberValue(first) / largest;
  const y = numberValue(second) / largest;
  return toF64Value(Math.sqrt(x * x + y * y) * largest);
}
