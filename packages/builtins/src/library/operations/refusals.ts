/** Says why an internal method gave false, by looking again without running guest code. */

import { Attribute, Type } from "@flatplane/layout";
import { type GuestValue, hasType, IsObject, kernel } from "../macros.ts";
import { type Descriptor, Has } from "./descriptors.ts";
import { describe, typeError } from "./errors.ts";
import { isTypedArrayKey } from "./ordinary.ts";

function trapRefusal(trap: string, detail = ""): GuestValue {
  return typeError(`'${trap}' on proxy: trap returned falsish${detail}`);
}

function forProperty(key: PropertyKey): string {
  return ` for property '${describe(key)}'`;
}

function undeletableElement(array: GuestValue): GuestValue {
  return typeError(`Cannot delete property '${array.length - 1}' of ${describe(array)}`);
}

function isWritableLength(object: unknown, key: PropertyKey): boolean {
  return (
    key === "length" && hasType(object, Type.JSArray) && (kernel.ownAttributes(object, key) & Attribute.Writable) !== 0
  );
}

export function defineRefusal(object: object, key: PropertyKey, wanted: Descriptor): GuestValue {
  if (hasType(object, Type.JSProxy)) return trapRefusal("defineProperty", forProperty(key));
  const isAbsent =
    !hasType(object, Type.JSModuleNamespace, Type.JSInterceptedObject) && kernel.ownAttributes(object, key) < 0;
  if (isAbsent && isTypedArrayKey(object, key)) return typeError("Invalid typed array index");
  if (isAbsent) return typeError(`Cannot define property ${describe(key)}, object is not extensible`);
  if (wanted.present & Has.Value && isWritableLength(object, key) && wanted.attributes <= Attribute.Writable) {
    return undeletableElement(object);
  }
  return typeError(`Cannot redefine property: ${describe(key)}`);
}

export function deleteRefusal(object: object, key: PropertyKey): GuestValue {
  if (hasType(object, Type.JSProxy)) return trapRefusal("deleteProperty", forProperty(key));
  return typeError(`Cannot delete property '${describe(key)}' of ${describe(object)}`);
}

export function setRefusal(start: object, key: PropertyKey, receiver: unknown): GuestValue {
  const name = describe(key);
  const subject = `${typeof receiver} '${describe(receiver)}'`;
  for (let object = start; object !== null; object = kernel.prototypeOf(object)) {
    if (hasType(object, Type.JSProxy)) return trapRefusal("set", forProperty(key));
    const attributes = hasType(object, Type.JSModuleNamespace, Type.JSInterceptedObject)
      ? 0
      : kernel.ownAttributes(object, key);
    if (attributes < 0) continue;
    if (attributes & Attribute.Accessor) {
      return typeError(`Cannot set property ${name} of ${describe(receiver)} which has only a getter`);
    }
    if (!(attributes & Attribute.Writable))
      return typeError(`Cannot assign to read only property '${name}' of ${subject}`);
    if (object === receiver && isWritableLength(object, key)) return undeletableElement(object);
    break;
  }
  if (!IsObject(receiver)) return typeError(`Cannot create property '${name}' on ${subject}`);
  if (hasType(receiver, Type.JSArray) && kernel.isExtensible(receiver) && !isWritableLength(receiver, "length"))
    return typeError(`Cannot assign to read only property 'length' of ${subject}`);
  return typeError(`Cannot add property ${name}, object is not extensible`);
}

export function prototypeRefusal(object: object): GuestValue {
  if (hasType(object, Type.JSProxy)) return trapRefusal("setPrototypeOf", " for property 'undefined'");
  if (kernel.hasImmutablePrototype(object)) {
    return typeError("Immutable prototype object 'Object.prototype' cannot have their prototype set");
  }
  const isCyclic = kernel.isExtensible(object) && !hasType(object, Type.JSModuleNamespace);
  return typeError(isCyclic ? "Cyclic __proto__ value" : `${describe(object)} is not extensible`);
}

export function extensionRefusal(object: object): GuestValue {
  return hasType(object, Type.JSProxy) ? trapRefusal("preventExtensions") : typeError("Cannot prevent extensions");
}
