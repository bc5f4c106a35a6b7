/** Between short BigInts and text. These methods are quadratic, so longer ones give undefined, and go to the host. */

import {
  countTrailingZeros,
  divideUnsigned,
  type i32,
  lessUnsigned,
  load32,
  store8,
  store32,
  storeProduct,
} from "@flatplane/kernel-compiler/machine";
import { JSBigInt, MISS, SCRATCH, SCRATCH_BYTES, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, hasShape, isSmi, lengthOf, smiValue } from "@flatplane/layout/kernel";
import { codeUnitAt, copyWords, type FlatString, MINUS, stringFromCharacters, ZERO } from "@flatplane/objects/kernel";
import { digitCharacter, digitValue, MAX_RADIX } from "../digits.ts";
import { allocateLimbs, bigIntBitLength, bitsFrom, divideLimbs, finishLimbs, isNegativeBigInt } from "./limbs.ts";

const MAX_WRITTEN_LIMBS = 40;
const MAX_READ_DIGITS = 400;
/** A chunk of digits may take another while its weight is below this. */
const MAX_WEIGHT = Math.floor(2 ** 31 / MAX_RADIX);
const LOWER_X = 0x78;
const TEXT_END = SCRATCH + SCRATCH_BYTES;

/** For a radix of `bits` bits, in linear time. Gives the start of the text. */
function writeBits(value: Value, bits: i32): i32 {
  let start = TEXT_END;
  const length = Math.max(bigIntBitLength(value), 1);
  for (let bit = 0; bit < length; bit += bits)
    store8(--start, 0, digitCharacter(bitsFrom(value, bit) & ((1 << bits) - 1)));
  return start;
}

/** Gives the start of the text. @inline */
function writeByDividing(value: Value, radix: i32): i32 {
  let count = lengthOf(value);
  copyWords(SCRATCH, value + JSBigInt.TAIL, count);
  let divisor = radix;
  while (divisor < MAX_WEIGHT) divisor *= radix;
  let start = TEXT_END;
  do {
    let digits = divideLimbs(SCRATCH, SCRATCH, count, divisor);
    if (count > 0 && load32(SCRATCH + ((count - 1) << 2)) === 0) count--;
    for (let weight = 1; weight < divisor && (count > 0 || digits !== 0 || start === TEXT_END); weight *= radix) {
      const quotient = divideUnsigned(digits, radix);
      store8(--start, 0, digitCharacter(digits - quotient * radix));
      digits = quotient;
    }
  } while (count > 0);
  return start;
}

export function writeShortBigInt(value: Value, radix: i32): Value {
  const count = lengthOf(value);
  if (count > MAX_WRITTEN_LIMBS) return UNDEFINED;
  charge(count * count);
  let start = 0;
  if (radix === 10) start = writeByDividing(value, 10);
  else
    start = (radix & (radix - 1)) === 0 ? writeBits(value, countTrailingZeros(radix)) : writeByDividing(value, radix);
  if (isNegativeBigInt(value)) store8(--start, 0, MINUS);
  return stringFromCharacters(start, 0, TEXT_END - start);
}

/** For nothing but decimal digits, with perhaps a minus sign, or hexadecimal ones after "0x". */
export function readShortBigInt(text: FlatString): Value {
  const length = lengthOf(text);
  if (length === 0 || length > MAX_READ_DIGITS) return UNDEFINED;
  const negative = length > 1 && codeUnitAt(text, 0) === MINUS;
  const radix = length > 2 && codeUnitAt(text, 0) === ZERO && codeUnitAt(text, 1) === LOWER_X ? 16 : 10;
  let count = 0;
  for (let index = radix === 16 ? 2 : negative ? 1 : 0; index < length; ) {
    let carry = 0;
    let factor = 1;
    for (; index < length && factor < MAX_WEIGHT; index++) {
      const digit = digitValue(codeUnitAt(text, index));
      if (digit >= radix) return UNDEFINED;
      carry = carry * radix + digit;
      factor *= radix;
    }
    for (let at = SCRATCH; at < SCRATCH + (count << 2); at += 4) {
      carry = storeProduct(at, load32(at), factor, carry, 0);
    }
    if (carry !== 0) store32(SCRATCH + (count++ << 2), 0, carry);
  }
  charge(count * count);
  const value = allocateLimbs(count);
  copyWords(value + JSBigInt.TAIL, SCRATCH, count);
  return finishLimbs(value, negative);
}

export function bigIntToStringEntry(value: Value, given: Value): Value {
  const radix = given === UNDEFINED ? 10 : isSmi(given) ? smiValue(given) : 0;
  const text =
    hasShape(value, Shapes.BigInt) && lessUnsigned(radix - 2, MAX_RADIX - 1)
      ? writeShortBigInt(value, radix)
      : UNDEFINED;
  return text === UNDEFINED ? MISS : text;
}
