/** Between short BigInts and text. These methods are quadratic, so longer ones give undefined, and go to the host. */

import {
  divideUnsigned,
  type f64,
  type i32,
  lessUnsigned,
  load32,
  multiplyAddHigh,
  store8,
  store32,
  unsignedToF64,
  wrapToI32,
} from "@flatplane/kernel-compiler/machine";
import { JSBigInt, SCRATCH, SCRATCH_BYTES, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, lengthOf } from "@flatplane/layout/kernel";
import { codeUnitAt, copyWords, type FlatString, MINUS, stringFromCharacters, ZERO } from "@flatplane/objects/kernel";
import { digitCharacter } from "../number-formats.ts";
import { allocateLimbs, finishLimbs, isNegativeBigInt, LIMB_BASE } from "./limbs.ts";

const MAX_WRITTEN_LIMBS = 40;
const MAX_READ_DIGITS = 400;
/** A remainder by this, and the next limb, are exact in a double. */
const MAX_DIVISOR = 2 ** 20;
const DIGITS_PER_LIMB = 9;
const TEXT_END = SCRATCH + SCRATCH_BYTES;

/** Divides the limbs in the scratch area, and gives the remainder. @inline */
function divideScratch(count: i32, divisor: f64): i32 {
  let rest = 0.0;
  for (let at = SCRATCH + ((count - 1) << 2); at >= SCRATCH; at -= 4) {
    const dividend = rest * LIMB_BASE + unsignedToF64(load32(at));
    const quotient = Math.floor(dividend / divisor);
    rest = dividend - quotient * divisor;
    store32(at, 0, wrapToI32(quotient));
  }
  return wrapToI32(rest);
}

export function writeShortBigInt(value: Value, radix: i32): Value {
  let count = lengthOf(value);
  if (count > MAX_WRITTEN_LIMBS) return UNDEFINED;
  charge(count * count);
  copyWords(SCRATCH, value + JSBigInt.TAIL, count);
  let divisor = radix;
  while (divisor * radix <= MAX_DIVISOR) divisor *= radix;
  let start = TEXT_END;
  do {
    let digits = divideScratch(count, divisor);
    if (count > 0 && load32(SCRATCH + ((count - 1) << 2)) === 0) count--;
    for (let weight = 1; weight < divisor && (count > 0 || digits !== 0 || start === TEXT_END); weight *= radix) {
      const quotient = divideUnsigned(digits, radix);
      store8(--start, 0, digitCharacter(digits - quotient * radix));
      digits = quotient;
    }
  } while (count > 0);
  if (isNegativeBigInt(value)) store8(--start, 0, MINUS);
  return stringFromCharacters(start, 0, TEXT_END - start);
}

/** For nothing but decimal digits, with perhaps a minus sign. */
export function readShortBigInt(text: FlatString): Value {
  const length = lengthOf(text);
  if (length === 0 || length > MAX_READ_DIGITS) return UNDEFINED;
  const negative = length > 1 && codeUnitAt(text, 0) === MINUS;
  let count = 0;
  for (let index = negative ? 1 : 0; index < length; ) {
    let carry = 0;
    let factor = 1;
    for (const end = Math.min(index + DIGITS_PER_LIMB, length); index < end; index++) {
      const digit = codeUnitAt(text, index) - ZERO;
      if (!lessUnsigned(digit, 10)) return UNDEFINED;
      carry = carry * 10 + digit;
      factor *= 10;
    }
    for (let at = SCRATCH; at < SCRATCH + (count << 2); at += 4) {
      const limb = load32(at);
      store32(at, 0, (Math.imul(limb, factor) + carry) | 0);
      carry = multiplyAddHigh(limb, factor, carry, 0);
    }
    if (carry !== 0) store32(SCRATCH + (count++ << 2), 0, carry);
  }
  charge(count * count);
  const value = allocateLimbs(count);
  copyWords(value + JSBigInt.TAIL, SCRATCH, count);
  return finishLimbs(value, negative);
}
