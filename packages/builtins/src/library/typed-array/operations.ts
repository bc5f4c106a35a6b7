/** https://tc39.es/ecma262/#sec-abstract-operations-for-typedarray-objects */

import { FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE, Type } from "@flatplane/layout";
import { MAX_BUFFER_BYTES } from "../../kernel/buffers/buffers.ts";
import { createTypedArrayEntry } from "../../kernel/buffers/creation.ts";
import { validateTypedArrayEntry } from "../../kernel/buffers/typed-arrays.ts";
import { AllocateArrayBuffer, detachedError } from "../buffers/array-buffer.ts";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Construct, fastEntry, type GuestValue, hasType, kernel } from "../macros.ts";
import { ToBigInt } from "../operations/conversions.ts";
import { rangeError, typeError } from "../operations/errors.ts";
import { SpeciesConstructor } from "../operations/functions.ts";

export interface Kind {
  /** Such as "Int8". */
  readonly element: string;
  readonly maker: object;
  readonly prototype: object;
}

export const TypedArrayPrototype = OrdinaryObjectCreate(ObjectPrototype);

/** In the order of the instance types. */
export const kinds: Kind[] = [];
/** The shape of an ordinary array of each kind. */
export const TypedArrayShapes: unknown[] = [];

export function kindOf(type: number): Kind {
  return kinds[type - FIRST_TYPED_ARRAY_TYPE];
}

export function elementName(type: number): string {
  return kindOf(type).element;
}

export function elementSize(type: number): number {
  return 1 << kernel.elementShift(type);
}

export function isTypedArray(value: unknown): boolean {
  return hasType(value, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE);
}

export function holdsBigInts(view: unknown): boolean {
  return hasType(view, Type.BigInt64Array, Type.BigUint64Array);
}

/** ToBigInt or ToNumber, as the type needs. */
export function toElement(type: number, value: unknown): number | bigint {
  return type >= Type.BigInt64Array ? ToBigInt(value) : +(value as number);
}

export function requireTypedArray(value: unknown): void {
  if (!isTypedArray(value)) throw typeError("this is not a typed array.");
}

export function requireSameContent(view: unknown, other: unknown): void {
  if (holdsBigInts(view) !== holdsBigInts(other)) {
    throw typeError("Cannot mix BigInt and other types, use explicit conversions");
  }
}

/** Gives the length. https://tc39.es/ecma262/#sec-validatetypedarray */
export function ValidateTypedArray(view: unknown, method: string): number {
  fastEntry(validateTypedArrayEntry);
  requireTypedArray(view);
  const length = kernel.typedLength(view);
  if (length < 0) throw detachedError(method);
  return length;
}

/** 0 when it is out of bounds. */
export function visibleLength(view: unknown): number {
  const length = kernel.typedLength(view);
  return length < 0 ? 0 : length;
}

/** https://tc39.es/ecma262/#sec-allocatetypedarraybuffer */
export function AllocateTypedArrayBuffer(view: unknown, length: number): GuestValue {
  const bytes = length * elementSize(kernel.typeOf(view));
  if (bytes > MAX_BUFFER_BYTES) throw rangeError(`Invalid typed array length: ${length}`);
  return kernel.initializeView(view, AllocateArrayBuffer(bytes), 0, length);
}

/** An ordinary one that has no buffer yet. */
export function createBareView(type: number): unknown {
  return kernel.createObject(TypedArrayShapes[type - FIRST_TYPED_ARRAY_TYPE]);
}

/** An ordinary one, of zeros. */
export function createTypedArray(type: number, length: number): GuestValue {
  fastEntry(createTypedArrayEntry);
  return AllocateTypedArrayBuffer(createBareView(type), length);
}

export function copyTypedArray(view: unknown, length: number): GuestValue {
  const copy = createTypedArray(kernel.typeOf(view), length);
  kernel.copyTyped(copy, 0, view, 0, length);
  return copy;
}

/** https://tc39.es/ecma262/#sec-typedarraycreatefromctor */
export function TypedArrayCreateFromCtor(maker: unknown, length: number): GuestValue {
  const view = Construct(maker, maker, length);
  if (ValidateTypedArray(view, "Construct") < length) {
    throw typeError("Derived TypedArray constructor created an array which was too small");
  }
  return view;
}

/** Undefined stands for the array's own kind. */
export function speciesOf(view: unknown): unknown {
  const { maker } = kindOf(kernel.typeOf(view));
  const species = SpeciesConstructor(view, maker);
  return species === maker ? undefined : species;
}

/** https://tc39.es/ecma262/#typedarray-species-create */
export function TypedArraySpeciesCreate(view: unknown, length: number): GuestValue {
  const species = speciesOf(view);
  if (species === undefined) return createTypedArray(kernel.typeOf(view), length);
  const result = TypedArrayCreateFromCtor(species, length);
  requireSameContent(view, result);
  return result;
}

/** Sets elements from `offset` on to the first `count` of anything like an array. */
export function setFromArrayLike(view: GuestValue, offset: number, source: GuestValue, count: number): void {
  for (let index = kernel.copyNumerics(view, offset, source, count); index < count; index++) {
    view[offset + index] = source[index];
  }
}

export function lesser(first: number, second: number): number {
  return first < second ? first : second;
}
