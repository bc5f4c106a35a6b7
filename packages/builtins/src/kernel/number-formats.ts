/** Entries for the methods that write a number. */

import {
  type f64,
  fromWords,
  highWord,
  type i32,
  lessUnsigned,
  loadU8,
  store8,
  wrapToI32,
} from "@flatplane/kernel-compiler/machine";
import { MISS, SCRATCH, UNDEFINED, type Value } from "@flatplane/layout";
import { isNumber, isSmi, smi, smiValue } from "@flatplane/layout/kernel";
import {
  MINUS,
  numberToString,
  numberValue,
  POINT,
  stringFromCharacters,
  writeFixed,
  writeSignificant,
  ZERO,
} from "@flatplane/objects/kernel";
import { digitCharacter, LOWER_A, MAX_RADIX } from "./digits.ts";

const TWO_TO_53: f64 = 2 ** 53;
/** A fraction that is no smaller has room in the scratch area, in any radix. */
const MIN_FRACTION: f64 = 2 ** -500;
/** Where the point goes. The whole part is written backward from there. */
const RADIX_POINT = SCRATCH + 64;

/** @inline */
function textOrMiss(length: i32): Value {
  return length === 0 ? MISS : stringFromCharacters(SCRATCH, 0, length);
}

/** Writes the digits that tell a number from its neighbours, as V8 does. Gives the end, or 0 if it rounds up to a whole. */
function writeFraction(magnitude: f64, radix: i32): i32 {
  let fraction = magnitude - Math.floor(magnitude);
  let halfGap = fromWords(((highWord(magnitude) >> 20) - 53) << 20, 0);
  let end = RADIX_POINT + 1;
  store8(RADIX_POINT, 0, POINT);
  do {
    halfGap *= radix;
    fraction *= radix;
    const digit = wrapToI32(fraction);
    fraction -= digit;
    store8(end++, 0, digitCharacter(digit));
    if ((fraction > 0.5 || (fraction === 0.5 && (digit & 1) !== 0)) && fraction + halfGap > 1) {
      while (loadU8(end - 1) === digitCharacter(radix - 1)) end--;
      const last = loadU8(end - 1);
      store8(end - 1, 0, last === ZERO + 9 ? LOWER_A : last + 1);
      return last === POINT ? 0 : end;
    }
  } while (fraction >= halfGap);
  return end;
}

export function numberToStringEntry(receiver: Value, given: Value): Value {
  if (given === UNDEFINED || given === smi(10)) return isNumber(receiver) ? numberToString(receiver) : MISS;
  const radix = smiValue(given);
  if (!isNumber(receiver) || !isSmi(given) || !lessUnsigned(radix - 2, MAX_RADIX - 1)) return MISS;
  const magnitude = Math.abs(numberValue(receiver));
  if (!(magnitude < TWO_TO_53 - MAX_RADIX) || (magnitude < MIN_FRACTION && magnitude !== 0)) return MISS;
  let whole = Math.floor(magnitude);
  const end = whole === magnitude ? RADIX_POINT : writeFraction(magnitude, radix);
  if (end === 0) return MISS;
  let start = RADIX_POINT;
  do {
    let quotient = Math.floor(whole / radix);
    if (quotient * radix > whole) quotient -= 1.0;
    store8(--start, 0, digitCharacter(wrapToI32(whole - quotient * radix)));
    whole = quotient;
  } while (whole !== 0);
  if (numberValue(receiver) < 0) store8(--start, 0, MINUS);
  return stringFromCharacters(start, 0, end - start);
}

export function toFixedEntry(receiver: Value, decimals: Value): Value {
  if (!isNumber(receiver) || (!isSmi(decimals) && decimals !== UNDEFINED)) return MISS;
  return textOrMiss(writeFixed(numberValue(receiver), isSmi(decimals) ? smiValue(decimals) : 0, SCRATCH));
}

export function toPrecisionEntry(receiver: Value, count: Value): Value {
  if (!isNumber(receiver) || !isSmi(count)) return MISS;
  return textOrMiss(writeSignificant(numberValue(receiver), smiValue(count), false, SCRATCH));
}

export function toExponentialEntry(receiver: Value, decimals: Value): Value {
  if (!isNumber(receiver) || !isSmi(decimals)) return MISS;
  return textOrMiss(writeSignificant(numberValue(receiver), smiValue(decimals) + 1, true, SCRATCH));
}
