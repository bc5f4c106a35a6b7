/** ArrayBuffer and SharedArrayBuffer, which with one agent differ only in what they allow. */

import { FIRST_TYPED_ARRAY_TYPE, JSArrayBuffer, Type } from "@flatplane/layout";
import { MAX_BUFFER_BYTES } from "../../kernel/buffers/buffers.ts";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Construct, type GuestValue, getField, hasType, IsObject, kernel, setField } from "../macros.ts";
import { relativeEnd, relativeIndex, ToIndex } from "../operations/conversions.ts";
import { defineAccessor, defineClass, defineGetters, defineMethods, defineSpecies } from "../operations/define.ts";
import { describe, incompatibleReceiver, rangeError, typeError } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor, requireNew, SpeciesConstructor } from "../operations/functions.ts";

/** Room is not reserved, so a buffer may promise more than it can have. */
const MAX_PROMISED_BYTES = 8589934592;

const ArrayBufferPrototype = OrdinaryObjectCreate(ObjectPrototype);
const SharedArrayBufferPrototype = OrdinaryObjectCreate(ObjectPrototype);
export const ArrayBufferShape = kernel.createShape(ArrayBufferPrototype, Type.JSArrayBuffer, 0, 0);

export function ThrowAllocationFailed(): never {
  throw rangeError("Array buffer allocation failed");
}

export function detachedError(method: string): unknown {
  return typeError(`Cannot perform ${method} on a detached ArrayBuffer`);
}

/** -1 when it is detached. */
export function bufferLength(buffer: unknown): number {
  return getField(buffer, JSArrayBuffer.byteLength);
}

/** Undefined when its length is fixed. */
export function bufferMaximum(buffer: unknown): number | undefined {
  return getField(buffer, JSArrayBuffer.maxByteLength);
}

export function isBuffer(value: unknown): boolean {
  return hasType(value, Type.JSArrayBuffer, Type.JSSharedArrayBuffer);
}

function setBufferLength(buffer: unknown, length: number, capacity: number): GuestValue {
  if (length > MAX_BUFFER_BYTES) ThrowAllocationFailed();
  return kernel.resizeBuffer(buffer, length, capacity > MAX_BUFFER_BYTES ? length : capacity);
}

/** An ordinary one, of zeros. https://tc39.es/ecma262/#sec-allocatearraybuffer */
export function AllocateArrayBuffer(length: number): GuestValue {
  return setBufferLength(kernel.createObject(ArrayBufferShape), length, length);
}

/** https://tc39.es/ecma262/#sec-detacharraybuffer */
export function DetachArrayBuffer(buffer: unknown): void {
  if (!hasType(buffer, Type.JSArrayBuffer)) throw typeError(`${describe(buffer)} is not an ArrayBuffer`);
  kernel.detachBuffer(buffer);
}

function constructBuffer(
  newTarget: unknown,
  type: number,
  prototype: object,
  size: unknown,
  options: GuestValue,
): unknown {
  requireNew(newTarget, classNameOf(type));
  const length = ToIndex(size, "Invalid array buffer length");
  const given = IsObject(options as unknown) ? options.maxByteLength : undefined;
  const maximum = given === undefined ? undefined : ToIndex(given, "Invalid array buffer max length");
  if (maximum !== undefined && length > maximum) throw rangeError("Invalid array buffer max length");
  const buffer = OrdinaryCreateFromConstructor(newTarget, prototype, type);
  if (maximum !== undefined && maximum > MAX_PROMISED_BYTES) ThrowAllocationFailed();
  setField(buffer, JSArrayBuffer.maxByteLength, maximum);
  return setBufferLength(buffer, length, length);
}

/** https://tc39.es/ecma262/#sec-arraybuffer-length */
function ArrayBufferConstructor(length: unknown, options: unknown = undefined): unknown {
  if (new.target === ArrayBufferConstructor && options === undefined) {
    return AllocateArrayBuffer(ToIndex(length, "Invalid array buffer length"));
  }
  return constructBuffer(new.target, Type.JSArrayBuffer, ArrayBufferPrototype, length, options);
}

/** https://tc39.es/ecma262/#sec-sharedarraybuffer-length */
function SharedArrayBufferConstructor(length: unknown, options: unknown = undefined): unknown {
  return constructBuffer(new.target, Type.JSSharedArrayBuffer, SharedArrayBufferPrototype, length, options);
}

function classNameOf(type: number): string {
  return type === Type.JSArrayBuffer ? "ArrayBuffer" : "SharedArrayBuffer";
}

function requireBuffer(value: unknown, type: number, method: string): void {
  if (!kernel.hasType(value, type)) throw incompatibleReceiver(`${classNameOf(type)}.prototype.${method}`, value);
}

/** Gives its length. */
function requireAttached(buffer: unknown, method: string): number {
  if (bufferLength(buffer) < 0) throw detachedError(`ArrayBuffer.prototype.${method}`);
  return bufferLength(buffer);
}

/** https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice */
function sliceBuffer(buffer: unknown, type: number, fallback: unknown, from: unknown, to: unknown): unknown {
  requireBuffer(buffer, type, "slice");
  const length = requireAttached(buffer, "slice");
  const start = relativeIndex(from, length);
  const end = relativeEnd(to, length);
  const count = end > start ? end - start : 0;
  const maker = SpeciesConstructor(buffer, fallback);
  const result = Construct(maker, maker, count);
  requireBuffer(result, type, "slice");
  if (result === buffer) throw typeError(`${classNameOf(type)} subclass returned this from species constructor`);
  if (requireAttached(result, "slice") < count)
    throw typeError(`${classNameOf(type)} subclass created a smaller buffer`);
  const available = requireAttached(buffer, "slice") - start;
  if (available > 0) kernel.copyBufferBytes(result, 0, buffer, start, count < available ? count : available);
  return result;
}

/** https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize */
function resizeBuffer(buffer: unknown, type: number, method: string, size: unknown): void {
  requireBuffer(buffer, type, method);
  const name = `${classNameOf(type)}.prototype.${method}`;
  const maximum = bufferMaximum(buffer);
  if (maximum === undefined) throw incompatibleReceiver(name, buffer);
  const length = ToIndex(size, "Invalid array buffer length");
  const current = requireAttached(buffer, method);
  if (length > maximum || (type === Type.JSSharedArrayBuffer && length < current)) {
    throw rangeError(`${name}: Invalid length parameter`);
  }
  const ample = length > current * 2 ? length : current * 2;
  setBufferLength(buffer, length, ample < maximum ? ample : maximum);
}

/** https://tc39.es/ecma262/#sec-arraybuffercopyanddetach */
function ArrayBufferCopyAndDetach(buffer: unknown, method: string, size: unknown, keepsMaximum: boolean): unknown {
  requireBuffer(buffer, Type.JSArrayBuffer, method);
  const length = size === undefined ? bufferLength(buffer) : ToIndex(size, "Invalid array buffer length");
  requireAttached(buffer, method);
  const maximum = keepsMaximum ? bufferMaximum(buffer) : undefined;
  if (maximum !== undefined && length > maximum) throw rangeError("Invalid array buffer length");
  const result = kernel.createObject(ArrayBufferShape);
  setField(result, JSArrayBuffer.maxByteLength, maximum);
  setBufferLength(buffer, length, length);
  kernel.transferBuffer(result, buffer);
  return result;
}

function defineBufferClass(maker: object, prototype: object, type: number, resize: string, resizable: string): void {
  defineClass(maker, classNameOf(type), prototype);
  defineSpecies(maker);
  defineGetters(prototype, {
    byteLength(this: unknown): number {
      requireBuffer(this, type, "byteLength");
      return bufferLength(this) < 0 ? 0 : bufferLength(this);
    },
    maxByteLength(this: unknown): number {
      requireBuffer(this, type, "maxByteLength");
      return bufferLength(this) < 0 ? 0 : (bufferMaximum(this) ?? bufferLength(this));
    },
  });
  defineAccessor(prototype, resizable, function (this: unknown): boolean {
    requireBuffer(this, type, resizable);
    return bufferMaximum(this) !== undefined;
  });
  defineMethods(prototype, {
    slice(this: unknown, from: unknown, to: unknown): unknown {
      return sliceBuffer(this, type, maker, from, to);
    },
    [resize](this: unknown, length: unknown): void {
      resizeBuffer(this, type, resize, length);
    },
  });
}

/** https://tc39.es/ecma262/#sec-arraybuffer.isview */
function isView(value: unknown): boolean {
  return hasType(value, FIRST_TYPED_ARRAY_TYPE, Type.JSDataView);
}

/** https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.detached */
function detached(this: unknown): boolean {
  requireBuffer(this, Type.JSArrayBuffer, "detached");
  return bufferLength(this) < 0;
}

function transfer(this: unknown, length: unknown = undefined): unknown {
  return ArrayBufferCopyAndDetach(this, "transfer", length, true);
}

function transferToFixedLength(this: unknown, length: unknown = undefined): unknown {
  return ArrayBufferCopyAndDetach(this, "transferToFixedLength", length, false);
}

defineBufferClass(ArrayBufferConstructor, ArrayBufferPrototype, Type.JSArrayBuffer, "resize", "resizable");
defineMethods(ArrayBufferConstructor, { isView });
defineMethods(ArrayBufferPrototype, { transfer, transferToFixedLength });
defineGetters(ArrayBufferPrototype, { detached });
defineBufferClass(
  SharedArrayBufferConstructor,
  SharedArrayBufferPrototype,
  Type.JSSharedArrayBuffer,
  "grow",
  "growable",
);
