/** https://tc39.es/ecma262/#sec-object-constructor */

import { Attribute, KeyFilter, Protectors } from "@flatplane/layout";
import { definePropertiesEntry, definePropertyEntry, getOwnPropertyDescriptorEntry } from "../../kernel/descriptors.ts";
import {
  assignFromEntry,
  getPrototypeOfEntry,
  objectAssignEntry,
  objectCreateEntry,
  objectEntriesEntry,
  objectFreezeEntry,
  objectHasOwnEntry,
  objectKeysEntry,
  objectValuesEntry,
} from "../../kernel/objects.ts";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { callee, fastEntry, type GuestValue, IsObject, kernel } from "../macros.ts";
import { RequireObjectCoercible, SameValue, ToObject } from "../operations/conversions.ts";
import { defineConstructor, defineGlobal, defineMethods } from "../operations/define.ts";
import { type Descriptor, FromPropertyDescriptor, ToPropertyDescriptor } from "../operations/descriptors.ts";
import { describe, typeError } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor } from "../operations/functions.ts";
import {
  CreateDataPropertyOrThrow,
  DefinePropertyOrThrow,
  GetOwnProperty,
  GetPrototypeOf,
  HasOwnProperty,
  IsExtensible,
  isOwnEnumerable,
  PreventExtensions,
  SetPrototypeOf,
} from "../operations/internal-methods.ts";
import { iterate } from "../operations/iterators.ts";
import { append } from "../operations/lists.ts";
import {
  allKeysOf,
  EnumerableOwnKeys,
  ownKeysOf,
  SetIntegrityLevel,
  TestIntegrityLevel,
} from "../operations/objects.ts";
import { extensionRefusal, prototypeRefusal } from "../operations/refusals.ts";
import { toKeyOrNumber } from "../operations/slow-access.ts";

/** https://tc39.es/ecma262/#sec-object-value */
export function ObjectConstructor(value: unknown): object {
  if (new.target !== undefined && new.target !== callee())
    return OrdinaryCreateFromConstructor(new.target, ObjectPrototype);
  return value === undefined || value === null ? {} : ToObject(value);
}

export function requirePrototype(prototype: unknown): object | null {
  if (prototype === null || IsObject(prototype)) return prototype;
  throw typeError(`Object prototype may only be an Object or null: ${describe(prototype)}`);
}

/** https://tc39.es/ecma262/#sec-object.assign */
function assign(target: unknown, first: unknown, ...others: unknown[]): object {
  fastEntry(objectAssignEntry);
  const object = ToObject(target);
  assignFrom(object, first);
  for (let index = 0; index < others.length; index++) assignFrom(object, others[index]);
  return object;
}

function assignFrom(target: GuestValue, source: unknown): void {
  fastEntry(assignFromEntry);
  if (source === undefined || source === null) return;
  const from = ToObject(source);
  const names = allKeysOf(from);
  for (let index = 0; index < names.length; index++) {
    if (isOwnEnumerable(from, names[index])) target[names[index]] = from[names[index]];
  }
}

/** https://tc39.es/ecma262/#sec-object.create */
function create(prototype: unknown, properties: unknown): object {
  fastEntry(objectCreateEntry);
  const object = OrdinaryObjectCreate(requirePrototype(prototype));
  return properties === undefined ? object : defineProperties(object, properties);
}

/** https://tc39.es/ecma262/#sec-object.defineproperties */
function defineProperties(object: unknown, properties: unknown): object {
  fastEntry(definePropertiesEntry);
  if (!IsObject(object)) throw typeError("Object.defineProperties called on non-object");
  const source = ToObject(properties);
  const all = allKeysOf(source);
  const names: PropertyKey[] = [];
  const descriptors: Descriptor[] = [];
  for (let index = 0; index < all.length; index++) {
    if (!isOwnEnumerable(source, all[index])) continue;
    append(descriptors, ToPropertyDescriptor(source[all[index]]));
    append(names, all[index]);
  }
  for (let index = 0; index < names.length; index++) DefinePropertyOrThrow(object, names[index], descriptors[index]);
  return object;
}

/** https://tc39.es/ecma262/#sec-object.defineproperty */
function defineProperty(object: unknown, key: unknown, attributes: unknown): object {
  fastEntry(definePropertyEntry);
  if (!IsObject(object)) throw typeError("Object.defineProperty called on non-object");
  DefinePropertyOrThrow(object, toKeyOrNumber(key), ToPropertyDescriptor(attributes));
  return object;
}

/** https://tc39.es/ecma262/#sec-enumerableownproperties */
function enumerableValues(value: unknown, asEntries: boolean): unknown[] {
  const object = ToObject(value);
  const names = ownKeysOf(object, asEntries ? KeyFilter.Strings : KeyFilter.Strings | KeyFilter.IndicesAsNumbers);
  const results: unknown[] = [];
  for (let index = 0; index < names.length; index++) {
    const key = names[index];
    if (isOwnEnumerable(object, key)) append(results, asEntries ? [key, object[key]] : object[key]);
  }
  return results;
}

/** https://tc39.es/ecma262/#sec-object.entries */
function entries(object: unknown): unknown[] {
  fastEntry(objectEntriesEntry);
  return enumerableValues(object, true);
}

/** https://tc39.es/ecma262/#sec-object.values */
function values(object: unknown): unknown[] {
  fastEntry(objectValuesEntry);
  return enumerableValues(object, false);
}

/** https://tc39.es/ecma262/#sec-object.keys */
function keys(object: unknown): string[] {
  fastEntry(objectKeysEntry);
  return EnumerableOwnKeys(ToObject(object));
}

/** https://tc39.es/ecma262/#sec-object.freeze */
function freeze(object: unknown): unknown {
  fastEntry(objectFreezeEntry);
  if (IsObject(object) && !SetIntegrityLevel(object, "frozen")) throw extensionRefusal(object);
  return object;
}

/** https://tc39.es/ecma262/#sec-object.seal */
function seal(object: unknown): unknown {
  if (IsObject(object) && !SetIntegrityLevel(object, "sealed")) throw extensionRefusal(object);
  return object;
}

/** https://tc39.es/ecma262/#sec-object.preventextensions */
function preventExtensions(object: unknown): unknown {
  if (IsObject(object) && !PreventExtensions(object)) throw extensionRefusal(object);
  return object;
}

/** https://tc39.es/ecma262/#sec-object.fromentries */
function fromEntries(iterable: unknown): object {
  const object = {};
  iterate(iterable, (entry) => {
    if (!IsObject(entry)) throw typeError(`Iterator value ${describe(entry)} is not an entry object`);
    const key = (entry as GuestValue)[0];
    const value = (entry as GuestValue)[1];
    CreateDataPropertyOrThrow(object, toKeyOrNumber(key), value);
  });
  return object;
}

/** https://tc39.es/ecma262/#sec-object.getownpropertydescriptor */
function getOwnPropertyDescriptor(object: unknown, key: unknown): object | undefined {
  fastEntry(getOwnPropertyDescriptorEntry);
  return FromPropertyDescriptor(GetOwnProperty(ToObject(object), toKeyOrNumber(key)));
}

/** https://tc39.es/ecma262/#sec-object.getownpropertydescriptors */
function getOwnPropertyDescriptors(value: unknown): object {
  const object = ToObject(value);
  const names = allKeysOf(object);
  const descriptors = {};
  for (let index = 0; index < names.length; index++) {
    const descriptor = getOwnPropertyDescriptor(object, names[index]);
    if (descriptor !== undefined) kernel.defineOwn(descriptors, names[index], descriptor, Attribute.Default);
  }
  return descriptors;
}

/** https://tc39.es/ecma262/#sec-object.getownpropertynames */
function getOwnPropertyNames(object: unknown): string[] {
  return ownKeysOf(ToObject(object), KeyFilter.Strings);
}

/** https://tc39.es/ecma262/#sec-object.getownpropertysymbols */
function getOwnPropertySymbols(object: unknown): symbol[] {
  return ownKeysOf(ToObject(object), KeyFilter.Symbols);
}

/** https://tc39.es/ecma262/#sec-object.getprototypeof */
function getPrototypeOf(object: unknown): object | null {
  fastEntry(getPrototypeOfEntry);
  return GetPrototypeOf(ToObject(object));
}

/** https://tc39.es/ecma262/#sec-object.setprototypeof */
function setPrototypeOf(object: unknown, value: unknown): unknown {
  RequireObjectCoercible(object, "Object.setPrototypeOf");
  const prototype = requirePrototype(value);
  if (IsObject(object) && !SetPrototypeOf(object, prototype)) throw prototypeRefusal(object);
  return object;
}

/** https://tc39.es/ecma262/#sec-object.hasown */
function hasOwn(object: unknown, key: unknown): boolean {
  fastEntry(objectHasOwnEntry);
  return HasOwnProperty(ToObject(object), toKeyOrNumber(key));
}

/** https://tc39.es/ecma262/#sec-object.is */
function is(left: unknown, right: unknown): boolean {
  return SameValue(left, right);
}

/** https://tc39.es/ecma262/#sec-object.isextensible */
function isExtensible(object: unknown): boolean {
  return IsObject(object) && IsExtensible(object);
}

/** https://tc39.es/ecma262/#sec-object.isfrozen */
function isFrozen(object: unknown): boolean {
  return !IsObject(object) || TestIntegrityLevel(object, "frozen");
}

/** https://tc39.es/ecma262/#sec-object.issealed */
function isSealed(object: unknown): boolean {
  return !IsObject(object) || TestIntegrityLevel(object, "sealed");
}

defineConstructor(ObjectConstructor, "Object", ObjectPrototype);
defineGlobal("Object", ObjectConstructor);
defineMethods(ObjectConstructor, {
  assign,
  getOwnPropertyDescriptor,
  getOwnPropertyDescriptors,
  getOwnPropertyNames,
  getOwnPropertySymbols,
  hasOwn,
  is,
  preventExtensions,
  seal,
  create,
  defineProperties,
  defineProperty,
  freeze,
  getPrototypeOf,
  setPrototypeOf,
  isExtensible,
  isFrozen,
  isSealed,
  keys,
  entries,
  fromEntries,
  values,
});

const DESCRIPTOR_FIELDS = ["value", "writable", "get", "set", "enumerable", "configurable"];
for (let index = 0; index < DESCRIPTOR_FIELDS.length; index++) {
  kernel.protect(ObjectPrototype, DESCRIPTOR_FIELDS[index], Protectors.plainDescriptors);
}
