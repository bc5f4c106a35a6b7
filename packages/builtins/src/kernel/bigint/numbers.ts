/** Between BigInts and doubles. */

import { type f64, fromWords, type i32, toF64, unsignedToF64, wrapToI32 } from "@flatplane/kernel-compiler/machine";
import { MISS, Shapes, type Value } from "@flatplane/layout";
import { hasShape, isNumber } from "@flatplane/layout/kernel";
import { numberValue } from "@flatplane/objects/kernel";
import {
  allocateLimbs,
  bigIntBitLength,
  bitsFrom,
  compareBigInts,
  finishLimbs,
  hasLowBits,
  isNegativeBigInt,
  LIMB_BASE,
  setLimb,
} from "./limbs.ts";

const MAX_DOUBLE_BITS = 1024;
const EXPONENT_BIAS = 1023;

/** Of a finite number, without its fraction. */
export function numberToBigInt(number: f64): Value {
  let count = 0;
  for (let rest = Math.abs(number); rest >= 1; rest /= LIMB_BASE) count++;
  const result = allocateLimbs(count);
  let rest = Math.floor(Math.abs(number));
  for (let index = 0; index < count; index++) {
    const upper = Math.floor(rest / LIMB_BASE);
    setLimb(result, index, wrapToI32(rest - upper * LIMB_BASE));
    rest = upper;
  }
  return finishLimbs(result, number < 0);
}

/** The nearest double, and the even one on a tie. */
export function bigIntToNumber(value: Value): f64 {
  const length: i32 = bigIntBitLength(value);
  let magnitude = Number.POSITIVE_INFINITY;
  if (length <= MAX_DOUBLE_BITS) {
    // The top 64 bits round as the whole does, once the lowest of them says whether anything was dropped.
    const dropped = Math.max(length - 64, 0);
    const low = bitsFrom(value, dropped) | (hasLowBits(value, dropped) ? 1 : 0);
    const top = unsignedToF64(bitsFrom(value, dropped + 32)) * LIMB_BASE + unsignedToF64(low);
    magnitude = top * fromWords((EXPONENT_BIAS + dropped) << 20, 0);
  }
  return isNegativeBigInt(value) ? -magnitude : magnitude;
}

/** The sign of their exact difference, or NaN. */
export function compareBigIntToNumber(value: Value, number: f64): f64 {
  if (Number.isNaN(number) || Math.abs(number) === Number.POSITIVE_INFINITY) return -number;
  const order = compareBigInts(value, numberToBigInt(number));
  return order !== 0 ? toF64(order) : Math.trunc(number) - number;
}

export function bigIntEntry(_receiver: Value, value: Value): Value {
  if (!isNumber(value)) return hasShape(value, Shapes.BigInt) ? value : MISS;
  const number = numberValue(value);
  return number - Math.floor(number) === 0 ? numberToBigInt(number) : MISS;
}
