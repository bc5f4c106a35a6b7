/** https://tc39.es/ecma262/#sec-property-descriptor-specification-type */

import { Attribute } from "@flatplane/layout";
import { type GuestValue, IsObject, kernel } from "../macros.ts";
import { SameValue } from "./conversions.ts";
import { describe, typeError } from "./errors.ts";

/** Which fields a descriptor has. The first three are the bits of the attributes that they give. */
export const Has = {
  Writable: 1,
  Enumerable: 2,
  Configurable: 4,
  Value: 16,
  Get: 32,
  Set: 64,
  /** Any of these makes a data descriptor, or an accessor descriptor. */
  Data: 17,
  Accessors: 96,
} as const;

export interface Descriptor {
  /** Attribute bits. One that is not present is clear. */
  attributes: number;
  /** Has bits. */
  present: number;
  value: GuestValue;
  get: GuestValue;
  set: GuestValue;
}

export function partialDescriptor(
  present: number,
  attributes: number,
  value: unknown = undefined,
  get: unknown = undefined,
  set: unknown = undefined,
): Descriptor {
  return { attributes, present, value, get, set };
}

export function dataDescriptor(value: unknown, attributes: number): Descriptor {
  return partialDescriptor(Has.Data | Has.Enumerable | Has.Configurable, attributes, value);
}

export function accessorDescriptor(get: unknown, set: unknown, attributes: number): Descriptor {
  const present = Has.Accessors | Has.Enumerable | Has.Configurable;
  return partialDescriptor(present, attributes | Attribute.Accessor, undefined, get, set);
}

export function IsAccessorDescriptor(descriptor: Descriptor): boolean {
  return (descriptor.present & Has.Accessors) !== 0;
}

export function IsDataDescriptor(descriptor: Descriptor): boolean {
  return (descriptor.present & Has.Data) !== 0;
}

/** Whether it has the attribute's field, and that is false. */
export function denies(descriptor: Descriptor, attribute: number): boolean {
  return (descriptor.present & ~descriptor.attributes & attribute) !== 0;
}

/** https://tc39.es/ecma262/#sec-topropertydescriptor */
export function ToPropertyDescriptor(source: GuestValue): Descriptor {
  if (!IsObject(source)) throw typeError(`Property description must be an object: ${describe(source)}`);
  const fields: GuestValue = source;
  const descriptor = partialDescriptor(0, 0);
  if ("enumerable" in fields) setAttribute(descriptor, Attribute.Enumerable, fields.enumerable);
  if ("configurable" in fields) setAttribute(descriptor, Attribute.Configurable, fields.configurable);
  if ("value" in fields) {
    descriptor.present |= Has.Value;
    descriptor.value = fields.value;
  }
  if ("writable" in fields) setAttribute(descriptor, Attribute.Writable, fields.writable);
  if ("get" in fields) {
    descriptor.present |= Has.Get;
    descriptor.get = requireAccessorHalf(fields.get, "Getter");
  }
  if ("set" in fields) {
    descriptor.present |= Has.Set;
    descriptor.set = requireAccessorHalf(fields.set, "Setter");
  }
  if (!IsAccessorDescriptor(descriptor)) return descriptor;
  if (IsDataDescriptor(descriptor)) {
    throw typeError("Invalid property descriptor. Cannot both specify accessors and a value or writable attribute");
  }
  descriptor.attributes |= Attribute.Accessor;
  return descriptor;
}

function setAttribute(descriptor: Descriptor, attribute: number, value: unknown): void {
  descriptor.present |= attribute;
  if (value) descriptor.attributes |= attribute;
}

function requireAccessorHalf(half: unknown, role: string): unknown {
  if (half !== undefined && typeof half !== "function")
    throw typeError(`${role} must be a function: ${describe(half)}`);
  return half;
}

/** https://tc39.es/ecma262/#sec-frompropertydescriptor */
export function FromPropertyDescriptor(descriptor: Descriptor | undefined): object | undefined {
  if (descriptor === undefined) return undefined;
  const { present, attributes } = descriptor;
  const object = {};
  if (present & Has.Value) addField(object, "value", descriptor.value);
  if (present & Has.Writable) addField(object, "writable", (attributes & Attribute.Writable) !== 0);
  if (present & Has.Get) addField(object, "get", descriptor.get);
  if (present & Has.Set) addField(object, "set", descriptor.set);
  if (present & Has.Enumerable) addField(object, "enumerable", (attributes & Attribute.Enumerable) !== 0);
  if (present & Has.Configurable) addField(object, "configurable", (attributes & Attribute.Configurable) !== 0);
  return object;
}

function addField(object: object, key: string, value: unknown): void {
  kernel.defineOwn(object, key, value, Attribute.Default);
}

/** https://tc39.es/ecma262/#sec-completepropertydescriptor */
export function CompletePropertyDescriptor(descriptor: Descriptor): void {
  descriptor.present |=
    Has.Enumerable | Has.Configurable | (IsAccessorDescriptor(descriptor) ? Has.Accessors : Has.Data);
}

/** https://tc39.es/ecma262/#sec-iscompatiblepropertydescriptor */
export function IsCompatiblePropertyDescriptor(
  isExtensible: boolean,
  wanted: Descriptor,
  current: Descriptor | undefined,
): boolean {
  if (current === undefined) return isExtensible;
  if (current.attributes & Attribute.Configurable) return true;
  const { present } = wanted;
  const changed = (wanted.attributes ^ current.attributes) & present;
  if (changed & (Attribute.Configurable | Attribute.Enumerable)) return false;
  if (IsAccessorDescriptor(current)) {
    if (IsDataDescriptor(wanted) || (present & Has.Get && wanted.get !== current.get)) return false;
    return !(present & Has.Set) || wanted.set === current.set;
  }
  if (IsAccessorDescriptor(wanted)) return false;
  if (current.attributes & Attribute.Writable) return true;
  return !(changed & Attribute.Writable) && (!(present & Has.Value) || SameValue(wanted.value, current.value));
}
