/** Makes typed arrays without a frame, where no guest code could notice. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { lessUnsigned } from "@flatplane/kernel-compiler/machine";
import {
  FIRST_TYPED_ARRAY_TYPE,
  JSArrayBuffer,
  JSView,
  Library,
  MISS,
  Protectors,
  TRUE,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  holds,
  isSentinel,
  isSmi,
  libraryValue,
  load,
  loadItem,
  shapeOf,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import { createObject, elementShift, shapeType, typedLength } from "@flatplane/objects/kernel";
import { elementsOf, relativePosition } from "../arrays/elements.ts";
import { initializeView, MAX_BUFFER_BYTES, resizeBuffer } from "./buffers.ts";
import { copyTyped, isTypedArray } from "./typed-arrays.ts";

/** A typed array of zeros on a buffer of its own, or MISS. */
function allocateTyped(shape: Value, length: i32): Value {
  const shift = elementShift(shapeType(shape));
  if (length > MAX_BUFFER_BYTES >> shift) return MISS;
  const buffer = resizeBuffer(createObject(libraryValue(Library.ArrayBufferShape)), length << shift, length << shift);
  return isSentinel(buffer) ? MISS : initializeView(createObject(shape), buffer, 0, length);
}

/** @inline */
function ordinaryShape(type: i32): Value {
  return loadItem(elementsOf(libraryValue(Library.TypedArrayShapes)), type - FIRST_TYPED_ARRAY_TYPE);
}

export function createTypedArrayEntry(_receiver: Value, type: Value, length: Value): Value {
  return isSmi(length) && length >= 0 ? allocateTyped(ordinaryShape(smiValue(type)), smiValue(length)) : MISS;
}

/** Of a typed array of fixed length whose species is its own kind; -1 for anything else. @inline */
function ordinaryLength(view: Value): i32 {
  if (!isTypedArray(view) || shapeOf(view) !== ordinaryShape(typeOf(view))) return -1;
  return holds(Protectors.typedArraySpecies) && load(view, JSView.tracksLength) !== TRUE ? typedLength(view) : -1;
}

/** @inline */
function takeRange(view: Value, from: Value, to: Value, copies: boolean): Value {
  const length = ordinaryLength(view);
  if (length < 0) return MISS;
  const start = relativePosition(from, length, 0);
  const end = relativePosition(to, length, length);
  if (start < 0 || end < 0) return MISS;
  const count = Math.max(end - start, 0);
  if (!copies) {
    const offset = smiValue(load(view, JSView.byteOffset)) + (start << elementShift(typeOf(view)));
    return initializeView(createObject(shapeOf(view)), load(view, JSView.buffer), offset, count);
  }
  const result = allocateTyped(shapeOf(view), count);
  if (result !== MISS) copyTyped(result, 0, view, start, count);
  return result;
}

export function typedSliceEntry(view: Value, from: Value, to: Value): Value {
  return takeRange(view, from, to, true);
}

export function typedSubarrayEntry(view: Value, from: Value, to: Value): Value {
  return takeRange(view, from, to, false);
}

/** Puts a new typed array on a range of a buffer, if that needs no conversion and is in bounds. Gives it, or undefined. */
export function tryInitializeView(view: Value, buffer: Value, start: Value, count: Value): Value {
  const shift = elementShift(typeOf(view));
  const available = smiValue(load(buffer, JSArrayBuffer.byteLength));
  const offset = start === UNDEFINED ? 0 : isSmi(start) ? smiValue(start) : -1;
  const misaligned = (1 << shift) - 1;
  if (offset < 0 || offset > available || (offset & misaligned) !== 0) return UNDEFINED;
  const room = (available - offset) >> shift;
  if (isSmi(count))
    return lessUnsigned(smiValue(count), room + 1) ? initializeView(view, buffer, offset, smiValue(count)) : UNDEFINED;
  const takesRest = count === UNDEFINED && load(buffer, JSArrayBuffer.maxByteLength) === UNDEFINED;
  return takesRest && (available & misaligned) === 0 ? initializeView(view, buffer, offset, room) : UNDEFINED;
}
