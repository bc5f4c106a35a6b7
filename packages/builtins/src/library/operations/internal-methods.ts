/**
 * The internal methods of any object. HasProperty is `in`, and Get and Set on the receiver itself are the operators.
 * A key may be a number, and stands for its string. https://tc39.es/ecma262/#sec-object-internal-methods-and-internal-slots
 */

import { Accessor, Attribute, JSProxy, KeyFilter, LAST_LIBRARY_EXOTIC_TYPE, Type } from "@flatplane/layout";
import { attributesOfEntry, createDataPropertyEntry, isOwnEnumerableEntry } from "../../kernel/objects.ts";
import { Call, fastEntry, type GuestValue, getField, hasType, IsObject, kernel } from "../macros.ts";
import { type Descriptor, dataDescriptor, Has, IsAccessorDescriptor, partialDescriptor } from "./descriptors.ts";
import { typeError } from "./errors.ts";
import {
  isTypedArrayKey,
  OrdinaryDefineOwnProperty,
  OrdinaryDelete,
  OrdinaryGetOwnProperty,
  OrdinaryPreventExtensions,
  OrdinarySetPrototypeOf,
  TypedArraySetElement,
} from "./ordinary.ts";
import { defineRefusal } from "./refusals.ts";

export type StringOrSymbol = string | symbol;

/** What the library supplies for a type that the kernel leaves to it. No key is a private symbol. */
export interface InternalMethods {
  getPrototypeOf(object: object): object | null;
  setPrototypeOf(object: object, prototype: object | null): boolean;
  isExtensible(object: object): boolean;
  preventExtensions(object: object): boolean;
  getOwnProperty(object: object, key: StringOrSymbol): Descriptor | undefined;
  defineOwnProperty(object: object, key: StringOrSymbol, descriptor: Descriptor): boolean;
  has(object: object, key: StringOrSymbol): boolean;
  get(object: object, key: StringOrSymbol, receiver: unknown): unknown;
  set(object: object, key: StringOrSymbol, value: unknown, receiver: unknown): boolean;
  delete(object: object, key: StringOrSymbol): boolean;
  /** A new array. */
  ownKeys(object: object): StringOrSymbol[];
}

const exotics: GuestValue[] = [undefined, undefined, undefined];

/** `type` is JSProxy, JSModuleNamespace or JSInterceptedObject. */
export function registerExotic(type: number, methods: InternalMethods): void {
  exotics[type - Type.JSProxy] = methods;
}

export function isExotic(value: unknown): boolean {
  return hasType(value, Type.JSProxy, LAST_LIBRARY_EXOTIC_TYPE);
}

function methodsOf(object: object): InternalMethods {
  return exotics[hasType(object, Type.JSProxy) ? 0 : kernel.typeOf(object) - Type.JSProxy];
}

function spell(key: PropertyKey): StringOrSymbol {
  return typeof key === "number" ? `${key}` : key;
}

export function GetPrototypeOf(object: object): GuestValue {
  return isExotic(object) ? Call(methodsOf(object).getPrototypeOf, undefined, object) : kernel.prototypeOf(object);
}

export function SetPrototypeOf(object: object, prototype: object | null): boolean {
  if (isExotic(object)) return Call(methodsOf(object).setPrototypeOf, undefined, object, prototype);
  return OrdinarySetPrototypeOf(object, prototype);
}

export function IsExtensible(object: object): boolean {
  return isExotic(object) ? Call(methodsOf(object).isExtensible, undefined, object) : kernel.isExtensible(object);
}

export function PreventExtensions(object: object): boolean {
  if (isExotic(object)) return Call(methodsOf(object).preventExtensions, undefined, object);
  return OrdinaryPreventExtensions(object);
}

export function GetOwnProperty(object: object, key: PropertyKey): Descriptor | undefined {
  if (isExotic(object)) return Call(methodsOf(object).getOwnProperty, undefined, object, spell(key));
  return OrdinaryGetOwnProperty(object, key);
}

/** The Attribute bits that GetOwnProperty would give, or -1. */
export function attributesOf(object: object, key: PropertyKey): number {
  fastEntry(attributesOfEntry);
  if (!isExotic(object)) return kernel.ownAttributes(object, key);
  const descriptor = GetOwnProperty(object, key);
  return descriptor === undefined ? -1 : descriptor.attributes;
}

export function HasOwnProperty(object: object, key: PropertyKey): boolean {
  return attributesOf(object, key) >= 0;
}

export function isOwnEnumerable(object: object, key: PropertyKey): boolean {
  fastEntry(isOwnEnumerableEntry);
  const attributes = attributesOf(object, key);
  return attributes >= 0 && (attributes & Attribute.Enumerable) !== 0;
}

export function DefineOwnProperty(object: object, key: PropertyKey, descriptor: Descriptor): boolean {
  if (isExotic(object)) return Call(methodsOf(object).defineOwnProperty, undefined, object, spell(key), descriptor);
  return OrdinaryDefineOwnProperty(object, key, descriptor);
}

export function DefinePropertyOrThrow(object: object, key: PropertyKey, descriptor: Descriptor): void {
  if (!DefineOwnProperty(object, key, descriptor)) throw defineRefusal(object, key, descriptor);
}

export function CreateDataProperty(object: object, key: PropertyKey, value: unknown): boolean {
  fastEntry(createDataPropertyEntry);
  return DefineOwnProperty(object, key, dataDescriptor(value, Attribute.Default));
}

export function CreateDataPropertyOrThrow(object: object, key: PropertyKey, value: unknown): void {
  kernel.createDataProperty(object, key, value, true);
}

export function Get(object: object, key: PropertyKey, receiver: unknown): GuestValue {
  return kernel.getProperty(object, key, receiver);
}

export function GetExotic(object: object, key: PropertyKey, receiver: unknown): unknown {
  return Call(methodsOf(object).get, undefined, object, spell(key), receiver);
}

export function HasExotic(object: object, key: PropertyKey): boolean {
  return Call(methodsOf(object).has, undefined, object, spell(key));
}

/** https://tc39.es/ecma262/#sec-ordinaryset */
// biome-ignore lint/suspicious/noShadowRestrictedNames: the specification's name, and the library has no globals.
export function Set(start: object, key: PropertyKey, value: unknown, receiver: unknown): boolean {
  if (kernel.trySet(start, key, value, receiver)) return true;
  for (let object = start; object !== null; object = kernel.prototypeOf(object)) {
    if (isExotic(object)) return Call(methodsOf(object).set, undefined, object, spell(key), value, receiver);
    const attributes = kernel.ownAttributes(object, key);
    if (isTypedArrayKey(object, key)) {
      if (object === receiver) TypedArraySetElement(object, key, value);
      if (object === receiver || attributes < 0) return true;
    }
    if (attributes < 0) continue;
    if (attributes & Attribute.Accessor)
      return callSetter(getField(kernel.ownValue(object, key), Accessor.setter), receiver, value);
    if (!(attributes & Attribute.Writable)) return false;
    break;
  }
  return setOnReceiver(receiver, key, value);
}

function callSetter(setter: unknown, receiver: unknown, value: unknown): boolean {
  if (setter === undefined) return false;
  Call(setter, receiver, value);
  return true;
}

/** How a Set ends when it has met no setter, and nothing read-only. */
function setOnReceiver(receiver: unknown, key: PropertyKey, value: unknown): boolean {
  if (!IsObject(receiver)) return false;
  const existing = GetOwnProperty(receiver, key);
  if (existing === undefined) return CreateDataProperty(receiver, key, value);
  if (IsAccessorDescriptor(existing) || !(existing.attributes & Attribute.Writable)) return false;
  return DefineOwnProperty(receiver, key, partialDescriptor(Has.Value, 0, value));
}

export function Delete(object: object, key: PropertyKey): boolean {
  return isExotic(object) ? Call(methodsOf(object).delete, undefined, object, spell(key)) : OrdinaryDelete(object, key);
}

/** A new array. */
export function OwnPropertyKeys(object: object): StringOrSymbol[] {
  if (isExotic(object)) return Call(methodsOf(object).ownKeys, undefined, object);
  return kernel.ownKeys(object, KeyFilter.Strings | KeyFilter.Symbols);
}

/** https://tc39.es/ecma262/#sec-isarray */
export function IsArray(value: unknown): value is GuestValue[] {
  let current = value;
  while (hasType(current, Type.JSProxy)) {
    if (!IsObject(getField(current, JSProxy.handler))) {
      throw typeError("Cannot perform 'IsArray' on a proxy that has been revoked");
    }
    current = getField(current, JSProxy.target);
  }
  return hasType(current, Type.JSArray);
}
