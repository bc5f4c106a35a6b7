/** https://tc39.es/ecma262/#sec-typedarray-constructors */

import { Protectors, Symbols, Type } from "@flatplane/layout";
import { bufferLength, bufferMaximum, detachedError, isBuffer } from "../buffers/array-buffer.ts";
import { OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, type GuestValue, IsObject, kernel } from "../macros.ts";
import { LengthOfArrayLike, ToIndex, ToObject } from "../operations/conversions.ts";
import { defineConstant, defineConstructor, defineGlobal, defineMethods, defineSpecies } from "../operations/define.ts";
import { rangeError, typeError } from "../operations/errors.ts";
import {
  GetMethod,
  OrdinaryCreateFromConstructor,
  requireCallable,
  requireConstructor,
  requireNew,
} from "../operations/functions.ts";
import { GetIteratorFromMethod, IterableToList, IteratorToList, notIterable } from "../operations/iterators.ts";
import { append } from "../operations/lists.ts";
import {
  AllocateTypedArrayBuffer,
  createBareView,
  createTypedArray,
  elementName,
  elementSize,
  isTypedArray,
  kinds,
  requireSameContent,
  setFromArrayLike,
  TypedArrayCreateFromCtor,
  TypedArrayPrototype,
  TypedArrayShapes,
  ValidateTypedArray,
} from "./operations.ts";

/** https://tc39.es/ecma262/#sec-%typedarray% */
function TypedArrayConstructor(): never {
  throw typeError("Abstract class TypedArray not directly constructable");
}

/** https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer */
export function InitializeTypedArrayFromArrayBuffer(
  view: unknown,
  buffer: unknown,
  start: unknown,
  count: unknown,
): unknown {
  const type = kernel.typeOf(view);
  const size = elementSize(type);
  const offset = ToIndex(start, "Invalid typed array offset");
  if (offset % size !== 0)
    throw rangeError(`start offset of ${elementName(type)}Array should be a multiple of ${size}`);
  const length = count === undefined ? 0 : ToIndex(count, "Invalid typed array length");
  const available = bufferLength(buffer);
  if (available < 0) throw detachedError("Construct");
  if (count !== undefined) {
    if (offset + length * size > available) throw rangeError(`Invalid typed array length: ${length}`);
    return kernel.initializeView(view, buffer, offset, length);
  }
  const tracks = bufferMaximum(buffer) !== undefined;
  if (!tracks && available % size !== 0) {
    throw rangeError(`byte length of ${elementName(type)}Array should be a multiple of ${size}`);
  }
  if (offset > available) throw rangeError(`Start offset ${offset} is outside the bounds of the buffer`);
  return kernel.initializeView(view, buffer, offset, tracks ? -1 : (available - offset) / size);
}

/** The values of an iterable, or else the source itself as an object. */
function valuesOf(source: unknown): GuestValue {
  if (kernel.iteratesByIndex(source)) return IterableToList(source);
  if (source === undefined || source === null) throw notIterable(source);
  const method = GetMethod(source, Symbols.iterator);
  return method === undefined ? ToObject(source) : IteratorToList(GetIteratorFromMethod(source, method));
}

function initializeFromObject(view: unknown, source: unknown): unknown {
  if (isTypedArray(source)) {
    const length = ValidateTypedArray(source, "Construct");
    AllocateTypedArrayBuffer(view, length);
    requireSameContent(view, source);
    kernel.copyTyped(view, 0, source, 0, length);
  } else {
    const values = valuesOf(source);
    const length = LengthOfArrayLike(values);
    setFromArrayLike(AllocateTypedArrayBuffer(view, length), 0, values, length);
  }
  return view;
}

/** Gives the prototype. https://tc39.es/ecma262/#sec-typedarray */
function defineKind(element: string, type: number): object {
  const name = `${element}Array`;
  const prototype = OrdinaryObjectCreate(TypedArrayPrototype);
  function construct(source: unknown, byteOffset: unknown, count: unknown): unknown {
    const target: unknown = new.target;
    const isOrdinary = target === construct;
    if (!isOrdinary) requireNew(target, name);
    const length = IsObject(source) ? -1 : ToIndex(source, "Invalid typed array length");
    if (isOrdinary && length >= 0) return createTypedArray(type, length);
    const view = isOrdinary ? createBareView(type) : OrdinaryCreateFromConstructor(target, prototype, type);
    if (length >= 0) return AllocateTypedArrayBuffer(view, length);
    if (!isBuffer(source)) return initializeFromObject(view, source);
    return (
      kernel.tryInitializeView(view, source, byteOffset, count) ??
      InitializeTypedArrayFromArrayBuffer(view, source, byteOffset, count)
    );
  }
  append(kinds, { element, maker: construct, prototype });
  append(TypedArrayShapes, kernel.createShape(prototype, type, 0, 0));
  defineConstructor(construct, name, prototype);
  kernel.changePrototype(construct, TypedArrayConstructor);
  defineConstant(construct, "BYTES_PER_ELEMENT", elementSize(type));
  defineConstant(prototype, "BYTES_PER_ELEMENT", elementSize(type));
  defineGlobal(name, construct);
  kernel.protect(prototype, "constructor", Protectors.typedArraySpecies);
  kernel.protect(construct, Symbols.species, Protectors.typedArraySpecies);
  return prototype;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.from */
function from(this: unknown, source: unknown, mapper: unknown = undefined, thisArg: unknown = undefined): unknown {
  requireConstructor(this);
  if (mapper !== undefined) requireCallable(mapper);
  const values = valuesOf(source);
  const length = LengthOfArrayLike(values);
  const view = TypedArrayCreateFromCtor(this, length);
  if (mapper === undefined) setFromArrayLike(view, 0, values, length);
  else for (let index = 0; index < length; index++) view[index] = Call(mapper, thisArg, values[index], index);
  return view;
}

/** https://tc39.es/ecma262/#sec-%typedarray%.of */
function of(this: unknown, ...values: unknown[]): unknown {
  requireConstructor(this);
  const view = TypedArrayCreateFromCtor(this, values.length);
  setFromArrayLike(view, 0, values, values.length);
  return view;
}

defineConstructor(TypedArrayConstructor, "TypedArray", TypedArrayPrototype);
defineMethods(TypedArrayConstructor, { of, from });
defineSpecies(TypedArrayConstructor);
kernel.protect(TypedArrayConstructor, Symbols.species, Protectors.typedArraySpecies);

// In the order of the instance types. Each prototype has a slot of its own, by which another realm finds its twin.
export const Int8ArrayPrototype = defineKind("Int8", Type.Int8Array);
export const Uint8ArrayPrototype = defineKind("Uint8", Type.Uint8Array);
export const Uint8ClampedArrayPrototype = defineKind("Uint8Clamped", Type.Uint8ClampedArray);
export const Int16ArrayPrototype = defineKind("Int16", Type.Int16Array);
export const Uint16ArrayPrototype = defineKind("Uint16", Type.Uint16Array);
export const Int32ArrayPrototype = defineKind("Int32", Type.Int32Array);
export const Uint32ArrayPrototype = defineKind("Uint32", Type.Uint32Array);
export const Float32ArrayPrototype = defineKind("Float32", Type.Float32Array);
export const Float64ArrayPrototype = defineKind("Float64", Type.Float64Array);
export const Float16ArrayPrototype = defineKind("Float16", Type.Float16Array);
export const BigInt64ArrayPrototype = defineKind("BigInt64", Type.BigInt64Array);
export const BigUint64ArrayPrototype = defineKind("BigUint64", Type.BigUint64Array);
