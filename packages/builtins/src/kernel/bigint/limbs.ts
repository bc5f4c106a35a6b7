/** BigInts as a sign and unsigned 32-bit limbs. A result is allocated at its largest, filled, and then trimmed. */

import { allocate, MAX_BOUNDED_BYTES, shrinkObject, tryAllocate } from "@flatplane/heap/kernel";
import { divideWide, type f64, type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { JSBigInt, MAX_BIGINT_BITS, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";

export const LIMB_BASE: f64 = 2 ** 32;
const MAX_LIMBS = MAX_BIGINT_BITS / 32;

/** @inline */
export function limbAt(value: Value, index: i32): i32 {
  return load32(value + (index << 2), JSBigInt.TAIL);
}

/** @inline */
export function limbAddress(value: Value, index: i32): i32 {
  return value + JSBigInt.TAIL + (index << 2);
}

/** Zero past the end. @inline */
export function limbOrZero(value: Value, index: i32): i32 {
  return lessUnsigned(index, lengthOf(value)) ? limbAt(value, index) : 0;
}

/** @inline */
export function setLimb(value: Value, index: i32, limb: i32): void {
  store32(value + (index << 2), JSBigInt.TAIL, limb);
}

/** @inline */
export function isNegativeBigInt(value: Value): boolean {
  return load32(value, JSBigInt.negative) !== 0;
}

/** The caller writes every limb. May be RETRY, but not for a few limbs. */
export function allocateLimbs(count: i32): Value {
  const bytes = JSBigInt.SIZE + (count << 2);
  const value = bytes <= MAX_BOUNDED_BYTES ? allocate(Shapes.BigInt, bytes) : tryAllocate(Shapes.BigInt, bytes);
  if (isSentinel(value)) return value;
  charge(count >> 1);
  store32(value, JSBigInt.length, count);
  store32(value, JSBigInt.negative, 0);
  return value;
}

/** Drops leading zeros and sets the sign. Gives undefined for a BigInt that is too large. */
export function finishLimbs(value: Value, negative: boolean): Value {
  const allocated = lengthOf(value);
  let count = allocated;
  while (count > 0 && limbAt(value, count - 1) === 0) count--;
  if (count < allocated) {
    shrinkObject(value, JSBigInt.SIZE + (allocated << 2), JSBigInt.SIZE + (count << 2));
    store32(value, JSBigInt.length, count);
  }
  store32(value, JSBigInt.negative, negative && count > 0 ? 1 : 0);
  return count > MAX_LIMBS ? UNDEFINED : value;
}

/** Of the magnitude. */
export function bigIntBitLength(value: Value): i32 {
  const count = lengthOf(value);
  return count === 0 ? 0 : (count << 5) - Math.clz32(limbAt(value, count - 1));
}

/** The 32 bits of the magnitude from bit `start`, which may be negative. @inline */
export function bitsFrom(value: Value, start: i32): i32 {
  const index = start >> 5;
  const shift = start & 31;
  const low = limbOrZero(value, index);
  return shift === 0 ? low : (low >>> shift) | (limbOrZero(value, index + 1) << (32 - shift));
}

/** Whether any of the magnitude's lowest `count` bits is set. */
export function hasLowBits(value: Value, count: i32): boolean {
  const whole = Math.min(count >> 5, lengthOf(value));
  charge(whole >> 2);
  for (let index = 0; index < whole; index++) if (limbAt(value, index) !== 0) return true;
  return (limbOrZero(value, whole) & ~(-1 << (count & 31))) !== 0;
}

export function compareMagnitudes(left: Value, right: Value): i32 {
  if (lengthOf(left) !== lengthOf(right)) return lengthOf(left) < lengthOf(right) ? -1 : 1;
  charge(lengthOf(left) >> 2);
  for (let index = lengthOf(left) - 1; index >= 0; index--) {
    const limb = limbAt(left, index);
    if (limb !== limbAt(right, index)) return lessUnsigned(limb, limbAt(right, index)) ? -1 : 1;
  }
  return 0;
}

/** -1, 0 or 1. */
export function compareBigInts(left: Value, right: Value): i32 {
  if (isNegativeBigInt(left)) return isNegativeBigInt(right) ? compareMagnitudes(right, left) : -1;
  return isNegativeBigInt(right) ? 1 : compareMagnitudes(left, right);
}

/** Divides `count` limbs at an address by one. `to` may be `from`. Gives the remainder. */
export function divideLimbs(to: i32, from: i32, count: i32, divisor: i32): i32 {
  let rest = 0;
  for (let at = (count - 1) << 2; at >= 0; at -= 4) {
    const limb = load32(from + at);
    const quotient = divideWide(rest, limb, divisor);
    rest = (limb - Math.imul(quotient, divisor)) | 0;
    store32(to + at, 0, quotient);
  }
  return rest;
}
