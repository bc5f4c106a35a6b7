/** Schoolbook arithmetic. Each function gives a BigInt, RETRY, or undefined for what it leaves to the library. */

import {
  type f64,
  type i32,
  lessUnsigned,
  load32,
  multiplyAddHigh,
  store32,
  unsignedToF64,
  wrapToI32,
} from "@flatplane/kernel-compiler/machine";
import { JSBigInt, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import { copyWords, fillWords } from "@flatplane/objects/kernel";
import {
  allocateLimbs,
  compareMagnitudes,
  divideLimbs,
  finishLimbs,
  isNegativeBigInt,
  LIMB_BASE,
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
  for (let index = 0; index < count; index++) {
    const first = limbAt(left, index);
    const partial = (first + (index < shared ? limbAt(right, index) : 0)) | 0;
    const limb = (partial + carry) | 0;
    carry = (lessUnsigned(partial, first) ? 1 : 0) | (lessUnsigned(limb, partial) ? 1 : 0);
    setLimb(sum, index, limb);
  }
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

/**
 * Adds `source * factor` to the limbs of `target` from `offset`, and gives the limb that is carried out. With a
 * `complement` of -1 it subtracts, and gives the limb that is borrowed. @inline
 */
function accumulateProduct(target: Value, offset: i32, source: Value, factor: i32, complement: i32): i32 {
  let to = target + (offset << 2);
  let carry = 0;
  for (let from: i32 = source, end = source + (lengthOf(source) << 2); from < end; from += 4, to += 4) {
    const limb = load32(from, JSBigInt.TAIL);
    const before = load32(to, JSBigInt.TAIL) ^ complement;
    store32(to, JSBigInt.TAIL, ((Math.imul(limb, factor) + before + carry) | 0) ^ complement);
    carry = multiplyAddHigh(limb, factor, before, carry);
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
  fillWords(product + JSBigInt.TAIL, count, 0);
  for (let row = 0; row < rows; row++)
    setLimb(product, count + row, accumulateProduct(product, row, left, limbAt(right, row), 0));
  return finishLimbs(product, isNegativeBigInt(left) !== isNegativeBigInt(right));
}

/** The value of two limbs, from `top` down, rounded. @inline */
function pairValue(value: Value, top: i32): f64 {
  return unsignedToF64(limbOrZero(value, top)) * LIMB_BASE + unsignedToF64(limbOrZero(value, top - 1));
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
  copyWords(rest + JSBigInt.TAIL, dividend + JSBigInt.TAIL, count + steps - 1);
  setLimb(rest, count + steps - 1, 0);
  const scale = 1.0 / (pairValue(divisor, count - 1) * LIMB_BASE + unsignedToF64(limbOrZero(divisor, count - 3)));
  const upperScale = scale * LIMB_BASE * LIMB_BASE;
  for (let step = steps - 1; step >= 0; step--) {
    const top = limbAt(rest, step + count);
    const estimate = pairValue(rest, step + count) * upperScale + (pairValue(rest, step + count - 2) * scale + 0.0001);
    let digit = estimate < MAX_LIMB ? wrapToI32(estimate) : -1;
    if (accumulateProduct(rest, step, divisor, digit, -1) !== top) {
      accumulateProduct(rest, step, divisor, 1, 0);
      digit = (digit - 1) | 0;
    }
    setLimb(rest, step + count, 0);
    if (!wantsRemainder) setLimb(quotient, step, digit);
  }
  return finishLimbs(quotient, isNegativeBigInt(dividend) !== (!wantsRemainder && isNegativeBigInt(divisor)));
}
