/** Finds an element of a typed array. Each function gives an index, -1 or EXCEPTION. */

import {
  countTrailingZeros,
  type i32,
  load32,
  matchBytes,
  matchUnits,
  matchWords,
} from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, SCRATCH, TRUE, type Value } from "@flatplane/layout";
import { chargeAndPoll, smi, typeOf } from "@flatplane/layout/kernel";
import {
  elementShift,
  isNaNValue,
  loadTyped,
  numberValue,
  storeTyped,
  strictEquals,
  typedData,
} from "@flatplane/objects/kernel";
import { isFloatType, loadNumber, stopsAt } from "./typed-arrays.ts";

/** Which of the items in 16 bytes have these bits. @inline */
function matchItems(address: i32, shift: i32, bits: i32): i32 {
  if (shift === 0) return matchBytes(address, bits);
  return shift === 1 ? matchUnits(address, bits) : matchWords(address, bits);
}

/** Forward, among items of up to four bytes. @inline */
function findBits(data: i32, start: i32, end: i32, shift: i32, bits: i32): Value {
  for (let index = start; index < end; index += 16 >> shift) {
    const matches = matchItems(data + (index << shift), shift, bits);
    if (matches !== 0) return smi(index + countTrailingZeros(matches) < end ? index + countTrailingZeros(matches) : -1);
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  return smi(-1);
}

/** For the item that is in the scratch area, either way. */
function findScratchItem(data: i32, start: i32, end: i32, step: i32, shift: i32): Value {
  const mask = shift >= 2 ? -1 : (1 << (8 << shift)) - 1;
  const low = load32(SCRATCH) & mask;
  if (step > 0 && shift === 0) return findBits(data, start, end, 0, low);
  if (step > 0 && shift === 1) return findBits(data, start, end, 1, low);
  if (step > 0 && shift === 2) return findBits(data, start, end, 2, low);
  for (let index = start; index !== end; index += step) {
    const address = data + (index << shift);
    if ((load32(address) & mask) === low && (shift < 3 || load32(address, 4) === load32(SCRATCH, 4))) return smi(index);
    if (stopsAt(index)) return EXCEPTION;
  }
  return smi(-1);
}

/** Searches from `start` by `step`, short of `end`, for a value that suits the array. */
export function findTyped(view: Value, target: Value, start: i32, end: i32, step: i32, findsNaN: boolean): Value {
  const type = typeOf(view);
  const shift = elementShift(type);
  const data = typedData(view);
  if (!isFloatType(type) || Math.abs(numberValue(target)) > 0) {
    // Any value but a float's zero or NaN is found by its bits, if it survives being stored.
    storeTyped(type, SCRATCH, target);
    return strictEquals(loadTyped(type, SCRATCH), target) === TRUE
      ? findScratchItem(data, start, end, step, shift)
      : smi(-1);
  }
  const wantsNaN = isNaNValue(target);
  if (wantsNaN && !findsNaN) return smi(-1);
  for (let index = start; index !== end; index += step) {
    const element = loadNumber(type, data + (index << shift));
    if (wantsNaN ? Number.isNaN(element) : element === 0) return smi(index);
    if (stopsAt(index)) return EXCEPTION;
  }
  return smi(-1);
}
