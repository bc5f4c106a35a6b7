/** Sorts a typed array by turning its elements into unsigned keys, which a radix sort orders a byte at a time. */

import {
  copy8,
  copyBytes,
  fillBytes,
  type i32,
  lessUnsigned,
  load32,
  loadF32,
  loadF64,
  loadU8,
  loadU16,
  store8,
  store16,
  store32,
} from "@flatplane/kernel-compiler/machine";
import { ByteArray, EMPTY_BYTES, EXCEPTION, SCRATCH, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, typeOf } from "@flatplane/layout/kernel";
import { elementShift, typedData, typedLength } from "@flatplane/objects/kernel";
import { tryAllocateBytes } from "../bulk.ts";
import { isFloatType, STRIDE, stopsAt } from "./typed-arrays.ts";

const MAX_INSERTION_SORTED = 48;
const COUNTS = SCRATCH;
const COUNT_BYTES = 256 * 4;

/** Its lowest bytes are the item's, or its upper half's. @inline */
function loadTop(item: i32, shift: i32): i32 {
  if (shift === 0) return loadU8(item);
  return shift === 1 ? loadU16(item) : load32(item, shift === 3 ? 4 : 0);
}

/** @inline */
function storeTop(item: i32, shift: i32, word: i32): void {
  if (shift === 0) store8(item, 0, word);
  else if (shift === 1) store16(item, 0, word);
  else store32(item, shift === 3 ? 4 : 0, word);
}

/** @inline */
function copyItem(to: i32, from: i32, shift: i32): void {
  if (shift === 3) copy8(to, from);
  else storeTop(to, shift, loadTop(from, shift));
}

/** @inline */
function isNaNAt(item: i32, shift: i32): boolean {
  if (shift === 1) return (loadU16(item) & 0x7fff) > 0x7c00;
  return Number.isNaN(shift === 2 ? loadF32(item) : loadF64(item));
}

/** Turns signed elements into keys or back: the sign flips, and so do the other bits of a negative float. @inline */
function convertKeys(data: i32, count: i32, shift: i32, isFloat: boolean, toKeys: boolean): void {
  const sign = 1 << ((8 << Math.min(shift, 2)) - 1);
  for (let item = data; item < data + (count << shift); item += 1 << shift) {
    const top = loadTop(item, shift);
    // Every NaN counts as positive, and so comes last.
    if (isFloat && toKeys && isNaNAt(item, shift)) {
      storeTop(item, shift, top | sign);
    } else if (isFloat && ((top & sign) !== 0) === toKeys) {
      storeTop(item, shift, ~top);
      if (shift === 3) store32(item, 0, ~load32(item));
    } else {
      storeTop(item, shift, top ^ sign);
    }
  }
  charge(count >> 1);
}

/** @inline */
function precedes(left: i32, right: i32, shift: i32): boolean {
  if (shift === 3 && load32(left, 4) === load32(right, 4)) return lessUnsigned(load32(left), load32(right));
  return lessUnsigned(loadTop(left, shift), loadTop(right, shift));
}

/** @inline */
function insertionSort(data: i32, count: i32, shift: i32): void {
  for (let index = 1; index < count; index++) {
    let item = data + (index << shift);
    copyItem(SCRATCH, item, shift);
    for (; item > data && precedes(SCRATCH, item - (1 << shift), shift); item -= 1 << shift) {
      copyItem(item, item - (1 << shift), shift);
    }
    copyItem(item, SCRATCH, shift);
  }
  charge(count << 2);
}

/** Orders by one byte. 1 if that moved them to `to`, 0 if they all agree in it, and -1 on termination. @inline */
function distribute(to: i32, from: i32, count: i32, shift: i32, byte: i32): i32 {
  fillBytes(COUNTS, 0, COUNT_BYTES);
  for (let index = 0; index < count; index++) {
    const slot = COUNTS + (loadU8(from + (index << shift) + byte) << 2);
    store32(slot, 0, load32(slot) + 1);
    if (stopsAt(index)) return -1;
  }
  let place = to;
  for (let slot = COUNTS; slot < COUNTS + COUNT_BYTES; slot += 4) {
    const share = load32(slot);
    if (share === count) return 0;
    store32(slot, 0, place);
    place += share << shift;
  }
  for (let index = 0; index < count; index++) {
    const item = from + (index << shift);
    const slot = COUNTS + (loadU8(item + byte) << 2);
    const destination = load32(slot);
    store32(slot, 0, destination + (1 << shift));
    copyItem(destination, item, shift);
    if (stopsAt(index)) return -1;
  }
  charge(count & (STRIDE - 1));
  return 1;
}

/** Leaves the same elements even when it is terminated. @inline */
function sortItems(data: i32, spare: i32, count: i32, shift: i32, type: i32): Value {
  const isFloat = isFloatType(type);
  const isSigned =
    isFloat ||
    type === Type.Int8Array ||
    type === Type.Int16Array ||
    type === Type.Int32Array ||
    type === Type.BigInt64Array;
  if (isSigned) convertKeys(data, count, shift, isFloat, true);
  let outcome = 0;
  if (count <= MAX_INSERTION_SORTED) {
    insertionSort(data, count, shift);
  } else {
    let from = data;
    for (let byte = 0; byte < 1 << shift && outcome >= 0; byte++) {
      const to = from === data ? spare : data;
      outcome = distribute(to, from, count, shift, byte);
      if (outcome > 0) from = to;
    }
    if (from !== data) copyBytes(data, from, count << shift);
  }
  if (isSigned) convertKeys(data, count, shift, isFloat, false);
  return outcome < 0 ? EXCEPTION : UNDEFINED;
}

/** Undefined, RETRY or EXCEPTION. */
export function sortTyped(view: Value): Value {
  const type = typeOf(view);
  const shift = elementShift(type);
  const count: i32 = typedLength(view);
  const buffer = count <= MAX_INSERTION_SORTED ? EMPTY_BYTES : tryAllocateBytes(count << shift);
  if (isSentinel(buffer)) return buffer;
  const spare = buffer + ByteArray.TAIL;
  if (shift === 0) return sortItems(typedData(view), spare, count, 0, type);
  if (shift === 1) return sortItems(typedData(view), spare, count, 1, type);
  if (shift === 2) return sortItems(typedData(view), spare, count, 2, type);
  return sortItems(typedData(view), spare, count, 3, type);
}
