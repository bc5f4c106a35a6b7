/** Schoolbook arithmetic. Each function gives a BigInt, RETRY, or undefined for what it leaves to the library. */

import { type f64, type i32, load32, storeProduct, unsignedToF64, wrapToI32 } from "@flatplane/kernel-compiler/machine";
import { JSBigInt, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import {
  allocateLimbs,
  compareMagnitudes,
  divideLimbs,
  finishLimbs,
  isNegativeBigInt,
  LIMB_BASE,
  limbAddress,
  limbAt,
  limbOrZero,
  setLimb,
} from "./limbs.ts";

/** Past this many products of limbs, the host's subquadratic methods repay the cost of reaching them. */
const MAX_PRODUCTS = 200_000;
const MAX_LIMB: f64 = 2 ** 32 - 1;

/** `left` plus the magnitude of `right` with the given sign. */
export function addBigInts(left: Value, right: Value, rightNegative: boolean): Value {
  const negative = isNegativeBigInt(left);
  if (negative === rightNegative) return addMagnitudes(left, right, negative);
  if (compareMagnitudes(left, right) >= 0) return subtractMagnitudes(left, right, negative);
  return subtractMagnitudes(right, left, rightNegative);
}

function addMagnitudes(left: Value, right: Value, negative: boolean): Value {
  const count = lengthOf(left);
  if (count < lengthOf(right)) return addMagnitudes(right, left, negative);
  const mayCarry = (limbOrZero(left, count - 1) | limbOrZero(right, count - 1)) < 0;
  const sum = allocateLimbs(mayCarry ? count + 1 : count);
  if (isSentinel(sum)) return sum;
  const shared = lengthOf(right);
  let carry = 0;
  for (let index = 0; index < shared; index++) {
    carry = storeProduct(limbAddress(sum, index), limbAt(left, index), 1, limbAt(right, index), carry);
  }
  for (let index = shared; index < count; index++)
    carry = storeProduct(limbAddress(sum, index), limbAt(left, index), 1, 0, carry);
  if (mayCarry) setLimb(sum, count, carry);
  return finishLimbs(sum, negative);
}

function subtractMagnitudes(larger: Value, smaller: Value, negative: boolean): Value {
  const count = lengthOf(larger);
  const difference = allocateLimbs(count);
  if (isSentinel(difference)) return difference;
  let borrow = 0;
  for (let index = 0; index < count; index++) {
    const first = limbAt(larger, index);
    const second = limbOrZero(smaller, index);
    const limb = (first - second - borrow) | 0;
    borrow = ((~first & second) | ((~first | second) & limb)) >>> 31;
    setLimb(difference, index, limb);
  }
  return finishLimbs(difference, negative);
}

/** Writes `source * factor` to the limbs of `target` from `offset`, or `adds` it. Gives the limb that is carried out. @inline */
function writeProduct(target: Value, offset: i32, source: Value, factor: i32, adds: boolean): i32 {
  let to = limbAddress(target, offset);
  let carry = 0;
  for (let from = limbAddress(source, 0), end = limbAddress(source, lengthOf(source)); from < end; from += 4, to += 4) {
    carry = storeProduct(to, load32(from), factor, adds ? load32(to) : 0, carry);
  }
  return carry;
}

export function multiplyBigInts(left: Value, right: Value): Value {
  const count = lengthOf(left);
  const rows = lengthOf(right);
  if (rows > count) return multiplyBigInts(right, left);
  if (rows === 0) return right;
  if (count * rows > MAX_PRODUCTS) return UNDEFINED;
  const product = allocateLimbs(count + rows);
  if (isSentinel(product)) return product;
  charge((count * rows) >> 1);
  setLimb(product, count, writeProduct(product, 0, left, limbAt(right, 0), false));
  for (let row = 1; row < rows; row++)
    setLimb(product, count + row, writeProduct(product, row, left, limbAt(right, row), true));
  return finishLimbs(product, isNegativeBigInt(left) !== isNegativeBigInt(right));
}

/** The value of two limbs, from `top` down, rounded. With a `flip` of -1, they are kept inverted. @inline */
function pairValue(value: Value, top: i32, flip: i32): f64 {
  return (
    unsignedToF64(limbAt(value, top) ^ flip) * LIMB_BASE +
    (top > 0 ? unsignedToF64(limbAt(value, top - 1) ^ flip) : 0.0)
  );
}

function invertLimbs(to: Value, from: Value, start: i32, end: i32): void {
  for (let index = start; index < end; index++) setLimb(to, index, ~limbAt(from, index));
}

function divideByLimb(dividend: Value, divisor: Value, wantsRemainder: boolean): Value {
  const quotient = allocateLimbs(lengthOf(dividend));
  if (isSentinel(quotient)) return quotient;
  const rest = divideLimbs(quotient + JSBigInt.TAIL, dividend + JSBigInt.TAIL, lengthOf(dividend), limbAt(divisor, 0));
  if (!wantsRemainder) return finishLimbs(quotient, isNegativeBigInt(dividend) !== isNegativeBigInt(divisor));
  const remainder = allocateLimbs(1);
  setLimb(remainder, 0, rest);
  return finishLimbs(remainder, isNegativeBigInt(dividend));
}

/**
 * Long division, toward zero. Doubles estimate each limb of the quotient to within 2 ** -18, so with a small bias
 * upward the estimate is right or, rarely, one too large.
 */
export function divideBigInts(dividend: Value, divisor: Value, wantsRemainder: boolean): Value {
  const count = lengthOf(divisor);
  const steps = lengthOf(dividend) - count + 1;
  if (count === 0 || count * steps > MAX_PRODUCTS) return UNDEFINED;
  if (steps <= 0) return wantsRemainder ? dividend : allocateLimbs(0);
  if (count === 1) return divideByLimb(dividend, divisor, wantsRemainder);
  const rest = allocateLimbs(count + steps);
  if (isSentinel(rest)) return rest;
  const quotient = wantsRemainder ? rest : allocateLimbs(steps);
  if (isSentinel(quotient)) return quotient;
  charge(count * steps);
  // What is left is kept inverted, so that adding to it subtracts.
  invertLimbs(rest, dividend, 0, count + steps - 1);
  setLimb(rest, count + steps - 1, -1);
  const scale = 1.0 / (pairValue(divisor, count - 1, 0) * LIMB_BASE + unsignedToF64(limbOrZero(divisor, count - 3)));
  const upperScale = scale * LIMB_BASE * LIMB_BASE;
  for (let step = steps - 1; step >= 0; step--) {
    const top = step + count;
    const estimate = pairValue(rest, top, -1) * upperScale + (pairValue(rest, top - 2, -1) * scale + 0.0001);
    let digit = estimate < MAX_LIMB ? wrapToI32(estimate) : -1;
    if (writeProduct(rest, step, divisor, digit, true) !== ~limbAt(rest, top)) {
      invertLimbs(rest, rest, step, top);
      writeProduct(rest, step, divisor, 1, true);
      invertLimbs(rest, rest, step, top);
      digit = (digit - 1) | 0;
    }
    setLimb(rest, top, 0);
    if (!wantsRemainder) setLimb(quotient, step, digit);
  }
  invertLimbs(rest, rest, 0, count);
  return finishLimbs(quotient, isNegativeBigInt(dividend) !== (!wantsRemainder && isNegativeBigInt(divisor)));
}
