/** Bulk work on typed arrays. The library has checked every range. A long loop may give EXCEPTION on termination. */

import {
  copyBytes,
  countTrailingZeros,
  type f64,
  type i32,
  load32,
  loadF32,
  loadF64,
  loadU8,
  loadU16,
  matchBytes,
  storeF64,
  toF64,
  unsignedToF64,
} from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  EXCEPTION,
  FIRST_TYPED_ARRAY_TYPE,
  HeapNumber,
  HOLE,
  LAST_TYPED_ARRAY_TYPE,
  MISS,
  SCRATCH,
  Shapes,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  chargeAndPoll,
  hasType,
  hasTypeIn,
  isSentinel,
  isSmi,
  loadItem,
  shapeOf,
  smi,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  boxNumber,
  elementShift,
  fromFloat16,
  isDoubleHole,
  isFastArray,
  loadDoubleElement,
  loadTyped,
  numberValue,
  storeTyped,
  storeTypedElement,
  strictEquals,
  suitsTypedArray,
  typedData,
  typedLength,
} from "@flatplane/objects/kernel";
import { arrayLength, elementsOf, relativePosition } from "../arrays/elements.ts";
import { repeatItem, reverseItems, tryAllocateBytes } from "../bulk.ts";

/** Loops charge and poll once for this many elements. */
export const STRIDE = 4096;

/** @inline */
export function isTypedArray(value: Value): boolean {
  return hasTypeIn(value, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE);
}

/** @inline */
export function isFloatType(type: i32): boolean {
  return type >= Type.Float32Array && type <= Type.Float16Array;
}

/** @inline */
function addressOf(view: Value, index: i32): i32 {
  return typedData(view) + (index << elementShift(typeOf(view)));
}

/** Whether the guest was terminated, in a loop that is at `index`. @inline */
export function stopsAt(index: i32): boolean {
  return (index & (STRIDE - 1)) === STRIDE - 1 && chargeAndPoll(STRIDE >> 1);
}

/** As `loadTyped` without a box, for anything but BigInts. @inline */
function loadNumber(type: i32, address: i32): f64 {
  if (type <= Type.Uint16Array) return toF64(smiValue(loadTyped(type, address)));
  if (type === Type.Int32Array) return toF64(load32(address));
  if (type === Type.Uint32Array) return unsignedToF64(load32(address));
  if (type === Type.Float32Array) return loadF32(address);
  return type === Type.Float64Array ? loadF64(address) : fromFloat16(loadU16(address));
}

export function validateTypedArrayEntry(_receiver: Value, view: Value): Value {
  const length: i32 = isTypedArray(view) ? typedLength(view) : -1;
  return length < 0 ? MISS : smi(length);
}

export function fillTyped(view: Value, value: Value, start: i32, end: i32): void {
  if (end <= start) return;
  storeTypedElement(view, start, value);
  repeatItem(addressOf(view, start), elementShift(typeOf(view)), end - start);
}

export function typedFillEntry(view: Value, value: Value, from: Value, to: Value): Value {
  if (!isTypedArray(view) || !suitsTypedArray(typeOf(view), value) || typedLength(view) < 0) return MISS;
  const length: i32 = typedLength(view);
  const start = relativePosition(from, length, 0);
  const end = relativePosition(to, length, length);
  if (start < 0 || end < 0) return MISS;
  fillTyped(view, value, start, end);
  return view;
}

export function reverseTyped(view: Value): void {
  reverseItems(typedData(view), elementShift(typeOf(view)), typedLength(view));
}

/** Whether converting from one type to the other leaves the bits as they are. */
function keepsBits(to: i32, from: i32): boolean {
  if (to === from) return true;
  if (elementShift(to) !== elementShift(from) || isFloatType(to) || isFloatType(from)) return false;
  return to !== Type.Uint8ClampedArray || from !== Type.Int8Array;
}

/** Both hold numbers, or both BigInts. They may overlap. Undefined, RETRY or EXCEPTION. */
export function copyTyped(to: Value, toIndex: i32, from: Value, fromIndex: i32, count: i32): Value {
  if (count <= 0) return UNDEFINED;
  const toType = typeOf(to);
  const fromType = typeOf(from);
  const toShift = elementShift(toType);
  const fromShift = elementShift(fromType);
  const target = addressOf(to, toIndex);
  let source = addressOf(from, fromIndex);
  charge((count << fromShift) >> 4);
  if (keepsBits(toType, fromType)) {
    copyBytes(target, source, count << toShift);
    return UNDEFINED;
  }
  if (source < target + (count << toShift) && target < source + (count << fromShift)) {
    const copy = tryAllocateBytes(count << fromShift);
    if (isSentinel(copy)) return copy;
    copyBytes(copy + ByteArray.TAIL, source, count << fromShift);
    source = copy + ByteArray.TAIL;
  }
  const box = boxNumber(0.0);
  for (let index = 0; index < count; index++) {
    storeF64(box, HeapNumber.value, loadNumber(fromType, source + (index << fromShift)));
    storeTyped(toType, target + (index << toShift), box);
    if (stopsAt(index)) return EXCEPTION;
  }
  return UNDEFINED;
}

/** Copies the start of a fast array, as far as it needs no conversion. Gives how far that was, or EXCEPTION. */
export function copyNumerics(to: Value, toIndex: i32, array: Value, count: i32): Value {
  const type = typeOf(to);
  if (!isFastArray(array) || count > arrayLength(array) || toIndex + count > typedLength(to)) return smi(0);
  const elements = elementsOf(array);
  const target = addressOf(to, toIndex);
  const box = boxNumber(0.0);
  for (let index = 0; index < count; index++) {
    let value = box;
    if (shapeOf(elements) !== Shapes.DoubleArray) value = loadItem(elements, index);
    else if (isDoubleHole(elements, index)) value = HOLE;
    else storeF64(box, HeapNumber.value, loadDoubleElement(elements, index));
    if (!suitsTypedArray(type, value)) return smi(index);
    storeTyped(type, target + (index << elementShift(type)), value);
    if (stopsAt(index)) return EXCEPTION;
  }
  return smi(count);
}

export function typedSetEntry(view: Value, source: Value, position: Value): Value {
  if (!isTypedArray(view) || !hasType(source, typeOf(view))) return MISS;
  if (position !== UNDEFINED && (!isSmi(position) || position < 0)) return MISS;
  const offset = position === UNDEFINED ? 0 : smiValue(position);
  const count: i32 = typedLength(source);
  return count < 0 || offset + count > typedLength(view) ? MISS : copyTyped(view, offset, source, 0, count);
}

function findByte(data: i32, start: i32, end: i32, byte: i32): Value {
  for (let index = start; index < end; index += 16) {
    const matches = matchBytes(data + index, byte);
    if (matches !== 0) return smi(index + countTrailingZeros(matches) < end ? index + countTrailingZeros(matches) : -1);
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  return smi(-1);
}

/** Searches from `start` by `step`, short of `end`, for a value that suits the array. An index, -1 or EXCEPTION. */
export function findTyped(view: Value, target: Value, start: i32, end: i32, step: i32, findsNaN: boolean): Value {
  const type = typeOf(view);
  const shift = elementShift(type);
  const data = typedData(view);
  const isFloat = isFloatType(type);
  const number: f64 = isFloat ? numberValue(target) : 0.0;
  const wantsNaN = findsNaN && Number.isNaN(number);
  if (!isFloat) {
    // An integer is found by its bits, if it survives being stored.
    storeTyped(type, SCRATCH, target);
    if (strictEquals(loadTyped(type, SCRATCH), target) !== TRUE) return smi(-1);
    if (shift === 0 && step > 0) return findByte(data, start, end, loadU8(SCRATCH));
  }
  const mask = shift >= 2 ? -1 : (1 << (8 << shift)) - 1;
  const low = load32(SCRATCH);
  for (let index = start; index !== end; index += step) {
    const address = data + (index << shift);
    if (isFloat) {
      const element = loadNumber(type, address);
      if (element === number || (wantsNaN && Number.isNaN(element))) return smi(index);
    } else if (((load32(address) ^ low) & mask) === 0 && (shift < 3 || load32(address, 4) === load32(SCRATCH, 4))) {
      return smi(index);
    }
    if (stopsAt(index)) return EXCEPTION;
  }
  return smi(-1);
}
