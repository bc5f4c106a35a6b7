/** Operations on a BigInt's endless two's complement form. Results are as in arithmetic.ts. */

import { Op } from "@flatplane/bytecode";
import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import { MAX_BIGINT_BITS, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import {
  allocateLimbs,
  bigIntBitLength,
  bitsFrom,
  finishLimbs,
  hasLowBits,
  isNegativeBigInt,
  limbAt,
  limbOrZero,
  setLimb,
} from "./limbs.ts";

/** Where a negation's carry stops: the lowest limb that is not zero. For a BigInt that is not negative, -1. */
function carryEnd(value: Value): i32 {
  if (!isNegativeBigInt(value)) return -1;
  let index = 0;
  while (limbAt(value, index) === 0) index++;
  charge(index >> 2);
  return index;
}

/** @inline */
function complementLimb(value: Value, end: i32, index: i32): i32 {
  const limb = limbOrZero(value, index);
  if (end < 0) return limb;
  return index <= end ? (0 - limb) | 0 : ~limb;
}

function incrementLimbs(value: Value): void {
  for (let index = 0; index < lengthOf(value); index++) {
    setLimb(value, index, (limbAt(value, index) + 1) | 0);
    if (limbAt(value, index) !== 0) return;
  }
}

/** Turns two's complement limbs into a sign and a magnitude. */
function finishComplement(value: Value, negative: boolean): Value {
  if (negative) {
    for (let index = 0; index < lengthOf(value); index++) setLimb(value, index, ~limbAt(value, index));
    incrementLimbs(value);
  }
  return finishLimbs(value, negative);
}

/** @inline */
function combineWords(left: i32, right: i32, operator: i32): i32 {
  return operator === Op.BitAnd ? left & right : operator === Op.BitOr ? left | right : left ^ right;
}

export function combineBigInts(left: Value, right: Value, operator: i32): Value {
  const leftEnd = carryEnd(left);
  const rightEnd = carryEnd(right);
  const negative = combineWords(leftEnd < 0 ? 0 : 1, rightEnd < 0 ? 0 : 1, operator) !== 0;
  let count = Math.max(lengthOf(left), lengthOf(right)) + (negative ? 1 : 0);
  if (operator === Op.BitAnd && leftEnd < 0) count = Math.min(count, lengthOf(left));
  if (operator === Op.BitAnd && rightEnd < 0) count = Math.min(count, lengthOf(right));
  const result = allocateLimbs(count);
  if (isSentinel(result)) return result;
  for (let index = 0; index < count; index++) {
    const limb = combineWords(complementLimb(left, leftEnd, index), complementLimb(right, rightEnd, index), operator);
    setLimb(result, index, limb);
  }
  return finishComplement(result, negative);
}

export function shiftBigInt(value: Value, distance: Value, toLeft: boolean): Value {
  if (lengthOf(value) === 0 || lengthOf(distance) === 0) return value;
  const huge = lengthOf(distance) > 1 || lessUnsigned(MAX_BIGINT_BITS, limbAt(distance, 0));
  const bits = huge ? MAX_BIGINT_BITS + 1 : limbAt(distance, 0);
  const dropped = toLeft === isNegativeBigInt(distance) ? bits : -bits;
  const kept = Math.max(bigIntBitLength(value) - dropped, 0);
  if (kept > MAX_BIGINT_BITS) return UNDEFINED;
  const roundsAway = dropped > 0 && isNegativeBigInt(value) && hasLowBits(value, dropped);
  const count = (kept + (roundsAway ? 32 : 31)) >> 5;
  const result = allocateLimbs(count);
  if (isSentinel(result)) return result;
  for (let index = 0; index < count; index++) setLimb(result, index, bitsFrom(value, (index << 5) + dropped));
  if (roundsAway) incrementLimbs(result);
  return finishLimbs(result, isNegativeBigInt(value));
}

/** BigInt.asIntN and asUintN. `bits` is at most one more than a BigInt can have. */
export function truncateBigInt(value: Value, bits: i32, signed: boolean): Value {
  const length = bigIntBitLength(value);
  if (signed ? length < bits : length <= bits && !isNegativeBigInt(value)) return value;
  const count = (bits + 31) >> 5;
  const result = allocateLimbs(count);
  if (isSentinel(result) || count === 0) return result;
  const end = carryEnd(value);
  for (let index = 0; index < count; index++) setLimb(result, index, complementLimb(value, end, index));
  const spare = -bits & 31;
  const top = limbAt(result, count - 1) << spare;
  setLimb(result, count - 1, signed ? top >> spare : (top >>> spare) | 0);
  return finishComplement(result, signed && top < 0);
}
