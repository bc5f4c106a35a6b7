/** The elements of typed arrays. */

import { allocate } from "@flatplane/heap/kernel";
import {
  type f64,
  fromWords,
  highWord,
  type i32,
  load32,
  loadF32,
  loadF64,
  loadS8,
  loadS16,
  loadU8,
  loadU16,
  roundToEven,
  saturateToI32,
  store8,
  store16,
  store32,
  storeF32,
  storeF64,
  toF64,
} from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  FIRST_TYPED_ARRAY_TYPE,
  JSArrayBuffer,
  JSBigInt,
  JSView,
  SCRATCH,
  Shapes,
  TRUE,
  Type,
  type Value,
} from "@flatplane/layout";
import { hasShape, isNumber, isString, lengthOf, load, smi, smiValue, typeOf } from "@flatplane/layout/kernel";
import { isIndexKey, type Key, startsWithDigit } from "../keys.ts";
import { numberToInt32, numberValue, toF64Value, toI32Value, toU32Value } from "../numbers/boxing.ts";
import { stringToNumber, writeNumber } from "../numbers/text.ts";
import { charactersOf, codeUnitAt, widthOf } from "../strings/access.ts";
import { commonPrefixLength } from "../strings/characters.ts";

/** Two bits for each type, from the first. */
const SHIFTS = [0, 0, 0, 1, 1, 2, 2, 2, 3, 1, 3, 3].reduce((bits, shift, index) => bits | (shift << (2 * index)), 0);
const MAX_NUMBER_TEXT = 25;

/** From an index to a count of bytes. @inline */
export function elementShift(type: i32): i32 {
  return (SHIFTS >> ((type - FIRST_TYPED_ARRAY_TYPE) << 1)) & 3;
}

/** In elements; -1 when the view is out of bounds, or its buffer detached. @inline */
export function typedLength(view: Value): i32 {
  const byteLength = load(load(view, JSView.buffer), JSArrayBuffer.byteLength);
  if (load(view, JSView.byteEnd) > byteLength) return -1;
  if (load(view, JSView.tracksLength) !== TRUE) return smiValue(load(view, JSView.length));
  return (smiValue(byteLength) - smiValue(load(view, JSView.byteOffset))) >> elementShift(typeOf(view));
}

/** The address of the first element, good until the next safepoint. @inline */
export function typedData(view: Value): i32 {
  return load(load(view, JSView.buffer), JSArrayBuffer.data) + ByteArray.TAIL + smiValue(load(view, JSView.byteOffset));
}

/** Whether arrays of this type take the value without converting it first. @inline */
export function suitsTypedArray(type: i32, value: Value): boolean {
  return type >= Type.BigInt64Array ? hasShape(value, Shapes.BigInt) : isNumber(value);
}

/** https://tc39.es/ecma262/#sec-canonicalnumericindexstring */
export function isNumericKey(key: Key): boolean {
  if (isIndexKey(key)) return true;
  if (!isString(key) || lengthOf(key) === 0 || lengthOf(key) > MAX_NUMBER_TEXT) return false;
  const first = codeUnitAt(key, 0);
  if (!startsWithDigit(key) && first !== 0x2d && first !== 0x49 && first !== 0x4e) return false;
  if (first === 0x2d && lengthOf(key) === 2 && codeUnitAt(key, 1) === 0x30) return true;
  const length = writeNumber(toF64Value(stringToNumber(key)), SCRATCH);
  return length === lengthOf(key) && commonPrefixLength(charactersOf(key), widthOf(key), SCRATCH, 0, length) === length;
}

/** @inline */
function powerOfTwo(exponent: i32): f64 {
  return fromWords((exponent + 1023) << 20, 0);
}

export function fromFloat16(bits: i32): f64 {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  let magnitude = toF64(exponent === 0 ? fraction : fraction | 1024) * powerOfTwo(Math.max(exponent, 1) - 25);
  if (exponent === 31) magnitude = fraction === 0 ? Number.POSITIVE_INFINITY : Number.NaN;
  return (bits & 0x8000) !== 0 ? -magnitude : magnitude;
}

export function toFloat16(value: f64): i32 {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = (highWord(value) >> 16) & 0x8000;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520.0) return sign | 0x7c00;
  const exponent = Math.max(-14, (highWord(magnitude) >> 20) - 1023);
  // The leading one of the significand, or a carry out of it, adds to the exponent.
  return sign | (((exponent + 14) << 10) + saturateToI32(roundToEven(magnitude * powerOfTwo(10 - exponent))));
}

function loadBigInt(address: i32, isSigned: boolean): Value {
  let low = load32(address);
  let high = load32(address, 4);
  const isNegative = isSigned && high < 0;
  if (isNegative) {
    high = low === 0 ? -high | 0 : ~high;
    low = -low | 0;
  }
  let length = 2;
  if (high === 0) length = low === 0 ? 0 : 1;
  const result = allocate(Shapes.BigInt, JSBigInt.SIZE + (length << 2));
  store32(result, JSBigInt.length, length);
  store32(result, JSBigInt.negative, isNegative ? 1 : 0);
  if (length > 0) store32(result, JSBigInt.TAIL, low);
  if (length > 1) store32(result, JSBigInt.TAIL + 4, high);
  return result;
}

function storeBigInt(address: i32, value: Value): void {
  const low = lengthOf(value) > 0 ? load32(value, JSBigInt.TAIL) : 0;
  const high = lengthOf(value) > 1 ? load32(value, JSBigInt.TAIL + 4) : 0;
  if (load32(value, JSBigInt.negative) === 0) {
    store32(address, 0, low);
    store32(address, 4, high);
  } else {
    store32(address, 0, -low | 0);
    store32(address, 4, low === 0 ? -high | 0 : ~high);
  }
}

export function loadTyped(type: i32, address: i32): Value {
  switch (type) {
    case Type.Int8Array:
      return smi(loadS8(address));
    case Type.Uint8Array:
    case Type.Uint8ClampedArray:
      return smi(loadU8(address));
    case Type.Int16Array:
      return smi(loadS16(address));
    case Type.Uint16Array:
      return smi(loadU16(address));
    case Type.Int32Array:
      return toI32Value(load32(address));
    case Type.Uint32Array:
      return toU32Value(load32(address));
    case Type.Float32Array:
      return toF64Value(loadF32(address));
    case Type.Float64Array:
      return toF64Value(loadF64(address));
    case Type.Float16Array:
      return toF64Value(fromFloat16(loadU16(address)));
    default:
      return loadBigInt(address, type === Type.BigInt64Array);
  }
}

/** The value must suit the type. */
export function storeTyped(type: i32, address: i32, value: Value): void {
  switch (type) {
    case Type.Int8Array:
    case Type.Uint8Array:
      store8(address, 0, numberToInt32(value));
      return;
    case Type.Uint8ClampedArray:
      store8(address, 0, Math.max(0, Math.min(255, saturateToI32(roundToEven(numberValue(value))))));
      return;
    case Type.Int16Array:
    case Type.Uint16Array:
      store16(address, 0, numberToInt32(value));
      return;
    case Type.Int32Array:
    case Type.Uint32Array:
      store32(address, 0, numberToInt32(value));
      return;
    case Type.Float32Array:
      storeF32(address, 0, numberValue(value));
      return;
    case Type.Float64Array:
      storeF64(address, 0, numberValue(value));
      return;
    case Type.Float16Array:
      store16(address, 0, toFloat16(numberValue(value)));
      return;
    default:
      storeBigInt(address, value);
  }
}

/** The index must be in bounds. @inline */
export function loadTypedElement(view: Value, index: i32): Value {
  const type = typeOf(view);
  return loadTyped(type, typedData(view) + (index << elementShift(type)));
}

/** The index must be in bounds, and the value must suit. @inline */
export function storeTypedElement(view: Value, index: i32, value: Value): void {
  const type = typeOf(view);
  storeTyped(type, typedData(view) + (index << elementShift(type)), value);
}
