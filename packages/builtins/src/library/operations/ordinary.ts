/** The internal methods of every object that the kernel knows the properties of: arrays and typed arrays too. */

import {
  Accessor,
  Attribute,
  FIRST_TYPED_ARRAY_TYPE,
  JSArrayBuffer,
  JSView,
  LAST_TYPED_ARRAY_TYPE,
  Type,
} from "@flatplane/layout";
import { type GuestValue, getField, hasType, kernel } from "../macros.ts";
import { ToBigInt, ToNumber } from "./conversions.ts";
import {
  accessorDescriptor,
  type Descriptor,
  dataDescriptor,
  denies,
  Has,
  IsAccessorDescriptor,
  IsCompatiblePropertyDescriptor,
  IsDataDescriptor,
  partialDescriptor,
} from "./descriptors.ts";
import { rangeError } from "./errors.ts";

/** Whether the key names an element of a typed array, be it in bounds or not. */
export function isTypedArrayKey(object: unknown, key: PropertyKey): boolean {
  return hasType(object, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE) && kernel.isNumericKey(key);
}

/** https://tc39.es/ecma262/#sec-typedarraysetelement */
export function TypedArraySetElement(array: GuestValue, key: PropertyKey, value: unknown): void {
  array[key] = hasType(array, Type.BigInt64Array, Type.BigUint64Array) ? ToBigInt(value) : ToNumber(value);
}

/** https://tc39.es/ecma262/#sec-ordinarygetownproperty */
export function OrdinaryGetOwnProperty(object: object, key: PropertyKey): Descriptor | undefined {
  const attributes = kernel.ownAttributes(object, key);
  if (attributes < 0) return undefined;
  const value = kernel.ownValue(object, key);
  if (!(attributes & Attribute.Accessor)) return dataDescriptor(value, attributes);
  return accessorDescriptor(getField(value, Accessor.getter), getField(value, Accessor.setter), attributes);
}

/** https://tc39.es/ecma262/#sec-ordinarydefineownproperty */
export function OrdinaryDefineOwnProperty(object: object, key: PropertyKey, wanted: Descriptor): boolean {
  if (isTypedArrayKey(object, key)) return defineTypedElement(object, key, wanted);
  if (key === "length" && wanted.present & Has.Value && hasType(object, Type.JSArray)) {
    return ArraySetLength(object, wanted);
  }
  const current = OrdinaryGetOwnProperty(object, key);
  if (current === undefined) {
    if (!kernel.mayAdd(object, key)) return false;
    if (IsAccessorDescriptor(wanted)) kernel.defineOwnAccessor(object, key, wanted.get, wanted.set, wanted.attributes);
    else kernel.defineOwn(object, key, wanted.value, wanted.attributes);
    return true;
  }
  if (!IsCompatiblePropertyDescriptor(true, wanted, current)) return false;
  applyDescriptor(object, key, wanted, current);
  return true;
}

function applyDescriptor(object: object, key: PropertyKey, wanted: Descriptor, current: Descriptor): void {
  const { present } = wanted;
  const attributes = (wanted.attributes | (current.attributes & ~present)) & Attribute.Default;
  if (IsAccessorDescriptor(wanted) || (IsAccessorDescriptor(current) && !IsDataDescriptor(wanted))) {
    const get = present & Has.Get ? wanted.get : current.get;
    kernel.defineOwnAccessor(object, key, get, present & Has.Set ? wanted.set : current.set, attributes);
  } else if (current.attributes & (Attribute.Writable | Attribute.Configurable)) {
    kernel.defineOwn(object, key, present & Has.Value ? wanted.value : current.value, attributes);
  }
}

/** https://tc39.es/ecma262/#sec-typedarray-defineownproperty */
function defineTypedElement(array: object, key: PropertyKey, wanted: Descriptor): boolean {
  if (kernel.ownAttributes(array, key) < 0 || IsAccessorDescriptor(wanted) || denies(wanted, Attribute.Default))
    return false;
  if (wanted.present & Has.Value) TypedArraySetElement(array, key, wanted.value);
  return true;
}

/** https://tc39.es/ecma262/#sec-arraysetlength */
function ArraySetLength(array: object, wanted: Descriptor): boolean {
  const length = ToNumber(wanted.value) >>> 0;
  if (length !== ToNumber(wanted.value)) throw rangeError("Invalid array length");
  const current = OrdinaryGetOwnProperty(array, "length")!;
  const converted = partialDescriptor(wanted.present, wanted.attributes, length);
  if (!IsCompatiblePropertyDescriptor(true, converted, current)) return false;
  const wasReached = kernel.setLength(array, length);
  if (denies(wanted, Attribute.Writable)) kernel.defineOwn(array, "length", (array as unknown[]).length, 0);
  return wasReached;
}

/** https://tc39.es/ecma262/#sec-ordinarysetprototypeof */
export function OrdinarySetPrototypeOf(object: object, prototype: object | null): boolean {
  if (kernel.prototypeOf(object) === prototype) return true;
  if (!kernel.isExtensible(object) || kernel.hasImmutablePrototype(object)) return false;
  if (kernel.wouldBeCyclic(object, prototype)) return false;
  kernel.changePrototype(object, prototype);
  return true;
}

/** https://tc39.es/ecma262/#sec-istypedarrayfixedlength */
function IsTypedArrayFixedLength(array: object): boolean {
  if (getField(array, JSView.tracksLength) === true) return false;
  const buffer = getField(array, JSView.buffer);
  return hasType(buffer, Type.JSSharedArrayBuffer) || !(getField(buffer, JSArrayBuffer.maxByteLength) >= 0);
}

/** https://tc39.es/ecma262/#sec-ordinarypreventextensions */
export function OrdinaryPreventExtensions(object: object): boolean {
  if (hasType(object, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE) && !IsTypedArrayFixedLength(object)) return false;
  if (kernel.isExtensible(object)) kernel.restrictObject(object, 0);
  return true;
}

/** https://tc39.es/ecma262/#sec-ordinarydelete */
export function OrdinaryDelete(object: object, key: PropertyKey): boolean {
  const attributes = kernel.ownAttributes(object, key);
  if (attributes < 0) return true;
  if (!(attributes & Attribute.Configurable) || isTypedArrayKey(object, key)) return false;
  return kernel.deleteOwn(object, key);
}
