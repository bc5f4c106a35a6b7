/** Bulk work on typed arrays. The library has checked every range. A long loop may give EXCEPTION on termination. */

import {
  copyBytes,
  type f64,
  type i32,
  lessUnsigned,
  load32,
  loadF32,
  loadF64,
  loadU16,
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
  JSView,
  LAST_TYPED_ARRAY_TYPE,
  MISS,
  Shapes,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  chargeAndPoll,
  hasType,
  hasTypeIn,
  initializeItem,
  isSentinel,
  isSmi,
  load,
  loadItem,
  shapeOf,
  smi,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  allocateElements,
  boxNumber,
  createArrayWith,
  elementShift,
  fromFloat16,
  isDoubleHole,
  isFastArray,
  loadDoubleElement,
  loadTyped,
  loadTypedElement,
  storeDoubleElement,
  storeTyped,
  storeTypedElement,
  suitsTypedArray,
  typedData,
  typedLength,
} from "@flatplane/objects/kernel";
import { arrayLength, elementsOf, MAX_BULK_LENGTH, relativePosition } from "../arrays/elements.ts";
import { repeatItem, reverseItems, tryAllocateBytes } from "../bulk.ts";

/** Loops charge and poll once for this many elements. */
export const STRIDE = 256;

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
export function loadNumber(type: i32, address: i32): f64 {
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

/** Of an Int32Array or a Uint32Array. */
function areSmallIntegers(view: Value, count: i32): boolean {
  const bias = typeOf(view) === Type.Int32Array ? 1 << 30 : 0;
  const data = typedData(view);
  charge(count >> 2);
  for (let index = 0; index < count; index++) {
    if (!lessUnsigned((load32(data + (index << 2)) + bias) | 0, (bias + (1 << 30)) | 0)) return false;
  }
  return true;
}

/** A new array of the first `count` elements, if it has so many and they are numbers; or undefined, or a sentinel. */
export function listOfTyped(view: Value, count: i32): Value {
  const type = typeOf(view);
  if (type >= Type.BigInt64Array || count <= 0 || count > Math.min(typedLength(view), MAX_BULK_LENGTH))
    return UNDEFINED;
  const isSmall = type <= Type.Uint16Array || (!isFloatType(type) && areSmallIntegers(view, count));
  const elements = allocateElements(isSmall ? Shapes.SmiElements : Shapes.DoubleArray, count);
  if (isSentinel(elements)) return elements;
  const data = typedData(view);
  for (let index = 0; index < count; index++) {
    const address = data + (index << elementShift(type));
    if (isSmall) initializeItem(elements, index, loadTyped(type, address));
    else storeDoubleElement(elements, index, loadNumber(type, address));
    if (stopsAt(index)) return EXCEPTION;
  }
  charge(count & (STRIDE - 1));
  return createArrayWith(elements, count);
}

export function typedBufferEntry(view: Value): Value {
  return isTypedArray(view) ? load(view, JSView.buffer) : MISS;
}

export function typedByteLengthEntry(view: Value): Value {
  return isTypedArray(view) && typedLength(view) >= 0 ? smi(typedLength(view) << elementShift(typeOf(view))) : MISS;
}

export function typedByteOffsetEntry(view: Value): Value {
  return isTypedArray(view) && typedLength(view) >= 0 ? load(view, JSView.byteOffset) : MISS;
}

export function typedAtEntry(view: Value, position: Value): Value {
  if (!isTypedArray(view) || !isSmi(position)) return MISS;
  const length: i32 = typedLength(view);
  const index = smiValue(position) + (position < 0 ? length : 0);
  return index >= 0 && index < length ? loadTypedElement(view, index) : MISS;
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

export function typedCopyWithinEntry(view: Value, target: Value, from: Value, to: Value): Value {
  const length: i32 = isTypedArray(view) ? typedLength(view) : -1;
  if (length < 0) return MISS;
  const destination = relativePosition(target, length, 0);
  const start = relativePosition(from, length, 0);
  const end = relativePosition(to, length, length);
  if ((destination | start | end) < 0) return MISS;
  copyTyped(view, destination, view, start, Math.min(end - start, length - destination));
  return view;
}

export function typedSetEntry(view: Value, source: Value, position: Value): Value {
  if (!isTypedArray(view) || !hasType(source, typeOf(view))) return MISS;
  if (position !== UNDEFINED && (!isSmi(position) || position < 0)) return MISS;
  const offset = position === UNDEFINED ? 0 : smiValue(position);
  const count: i32 = typedLength(source);
  return count < 0 || offset + count > typedLength(view) ? MISS : copyTyped(view, offset, source, 0, count);
}
