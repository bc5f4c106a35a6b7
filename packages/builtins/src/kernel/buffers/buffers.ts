/** The storage of array buffers, and the fields of their views. */

import { exceedsMemoryLimit, store } from "@flatplane/heap/kernel";
import { copyBytes, fill16, fillBytes, type i32, loadU8, store8 } from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  EMPTY_BYTES,
  HOLE,
  JSArrayBuffer,
  JSView,
  Library,
  Protectors,
  SCRATCH,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  callLibrary,
  charge,
  hasType,
  initialize,
  isSentinel,
  isSmi,
  lengthOf,
  load,
  smi,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  breakAssumption,
  elementShift,
  isTruthy,
  loadTyped,
  storeTyped,
  suitsTypedArray,
  typedData,
  typedLength,
} from "@flatplane/objects/kernel";
import { tryAllocateBytes } from "../bulk.ts";

/** Every offset into a buffer is a small integer. */
export const MAX_BUFFER_BYTES = 2 ** 30 - 8;

/** @inline */
export function bufferData(buffer: Value): i32 {
  return load(buffer, JSArrayBuffer.data) + ByteArray.TAIL;
}

function clearBytes(start: i32, count: i32): void {
  if (count > 256) fillBytes(start, 0, count);
  else if (count < 16) for (let at = 0; at < count; at++) store8(start + at, 0, 0);
  else for (let at = 0; at < count; at += 16) fill16(start + Math.min(at, count - 16), 0);
  charge(count >> 4);
}

/**
 * Sets the length of a buffer, which may be new, keeping its bytes and adding zeros. The storage grows to `capacity` if
 * it must grow at all. The buffer, RETRY, or a CALL_OUT that throws when no collection could make room.
 */
export function resizeBuffer(buffer: Value, length: i32, capacity: i32): Value {
  const isNew = load(buffer, JSArrayBuffer.data) === UNDEFINED;
  if (!isNew) breakAssumption(Protectors.steadyBuffers);
  const kept = isNew ? 0 : Math.min(length, smiValue(load(buffer, JSArrayBuffer.byteLength)));
  const room = isNew ? -1 : lengthOf(load(buffer, JSArrayBuffer.data));
  if (length > room || length < room >> 2) {
    if (exceedsMemoryLimit(length)) return callLibrary(Library.ThrowAllocationFailed);
    const data = tryAllocateBytes(length > room && !exceedsMemoryLimit(capacity) ? capacity : length);
    if (isSentinel(data)) return data;
    if (kept > 0) copyBytes(data + ByteArray.TAIL, bufferData(buffer), kept);
    charge(kept >> 4);
    store(buffer, JSArrayBuffer.data, data);
  }
  clearBytes(bufferData(buffer) + kept, length - kept);
  initialize(buffer, JSArrayBuffer.byteLength, smi(length));
  return buffer;
}

/** https://tc39.es/ecma262/#sec-detacharraybuffer */
export function detachBuffer(buffer: Value): void {
  breakAssumption(Protectors.steadyBuffers);
  initialize(buffer, JSArrayBuffer.data, EMPTY_BYTES);
  initialize(buffer, JSArrayBuffer.byteLength, smi(-1));
}

/** Hands the storage of `from` to a new buffer, and detaches it. */
export function transferBuffer(to: Value, from: Value): void {
  store(to, JSArrayBuffer.data, load(from, JSArrayBuffer.data));
  initialize(to, JSArrayBuffer.byteLength, load(from, JSArrayBuffer.byteLength));
  detachBuffer(from);
}

export function copyBufferBytes(to: Value, toOffset: i32, from: Value, fromOffset: i32, count: i32): void {
  copyBytes(bufferData(to) + toOffset, bufferData(from) + fromOffset, count);
  charge(count >> 4);
}

/** `length` counts elements, or a DataView's bytes; a negative one tracks the buffer's. Gives the view. */
export function initializeView(view: Value, buffer: Value, offset: i32, length: i32): Value {
  if (length < 0) breakAssumption(Protectors.steadyBuffers);
  const fixedLength = Math.max(length, 0);
  store(view, JSView.buffer, buffer);
  initialize(view, JSView.byteOffset, smi(offset));
  initialize(view, JSView.byteEnd, smi(offset + (fixedLength << elementShift(typeOf(view)))));
  initialize(view, JSView.length, smi(fixedLength));
  initialize(view, JSView.tracksLength, booleanValue(length < 0));
  return view;
}

/** The place of a DataView's element, or 0 unless the view is in bounds and the index a small integer within it. @inline */
function viewAddress(view: Value, index: Value, type: i32): i32 {
  if (!hasType(view, Type.JSDataView) || !isSmi(index) || index < 0) return 0;
  return smiValue(index) + (1 << elementShift(type)) > typedLength(view) ? 0 : typedData(view) + smiValue(index);
}

function copyReversed(to: i32, from: i32, count: i32): void {
  for (let at = 0; at < count; at++) store8(to + at, 0, loadU8(from + count - 1 - at));
}

/** The hole when the arguments need converting or are out of range. */
export function loadFromView(view: Value, index: Value, littleEndian: Value, type: i32): Value {
  const address = viewAddress(view, index, type);
  if (address === 0) return HOLE;
  if (isTruthy(littleEndian)) return loadTyped(type, address);
  copyReversed(SCRATCH, address, 1 << elementShift(type));
  return loadTyped(type, SCRATCH);
}

/** False when the arguments need converting or are out of range. */
export function storeInView(view: Value, index: Value, value: Value, littleEndian: Value, type: i32): boolean {
  const address = viewAddress(view, index, type);
  if (address === 0 || !suitsTypedArray(type, value)) return false;
  if (isTruthy(littleEndian)) {
    storeTyped(type, address, value);
  } else {
    storeTyped(type, SCRATCH, value);
    copyReversed(address, SCRATCH, 1 << elementShift(type));
  }
  return true;
}
