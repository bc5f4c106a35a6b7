/** Operations on all of an object's properties. https://tc39.es/ecma262/#sec-operations-on-objects */

import { Attribute, FIRST_TYPED_ARRAY_TYPE, KeyFilter, LAST_TYPED_ARRAY_TYPE, Type } from "@flatplane/layout";
import { copyDataPropertiesEntry, ownKeysEntry } from "../../kernel/objects.ts";
import { fastEntry, type GuestValue, hasType, kernel } from "../macros.ts";
import { ToObject } from "./conversions.ts";
import { partialDescriptor } from "./descriptors.ts";
import { typeError } from "./errors.ts";
import {
  attributesOf,
  DefinePropertyOrThrow,
  GetPrototypeOf,
  IsExtensible,
  isExotic,
  isOwnEnumerable,
  OwnPropertyKeys,
  PreventExtensions,
} from "./internal-methods.ts";
import { append } from "./lists.ts";

export type IntegrityLevel = "sealed" | "frozen";

/** The own keys of the kinds that a KeyFilter names. Indices may come as numbers if it says so. */
export function ownKeysOf(object: object, filter: number): GuestValue[] {
  fastEntry(ownKeysEntry);
  if (!isExotic(object)) return kernel.ownKeys(object, filter);
  const all = OwnPropertyKeys(object);
  const keys: PropertyKey[] = [];
  for (let index = 0; index < all.length; index++) {
    const key = all[index];
    if (!(filter & (typeof key === "symbol" ? KeyFilter.Symbols : KeyFilter.Strings))) continue;
    if (!(filter & KeyFilter.OnlyEnumerable) || isOwnEnumerable(object, key)) append(keys, key);
  }
  return keys;
}

/** https://tc39.es/ecma262/#sec-enumerableownproperties, for keys. */
export function EnumerableOwnKeys(object: object): string[] {
  return ownKeysOf(object, KeyFilter.Strings | KeyFilter.OnlyEnumerable);
}

/** Every own key, for a caller that only looks properties up by them. */
export function allKeysOf(object: object): PropertyKey[] {
  return ownKeysOf(object, KeyFilter.Strings | KeyFilter.Symbols | KeyFilter.IndicesAsNumbers);
}

/** https://tc39.es/ecma262/#sec-copydataproperties `excluded` holds primitives. */
export function CopyDataProperties(target: object, source: unknown, excluded: unknown[] | undefined = undefined): void {
  fastEntry(copyDataPropertiesEntry);
  if (source === undefined || source === null) return;
  const from = ToObject(source);
  const keys = allKeysOf(from);
  const skipped = excluded === undefined ? undefined : createKeySet();
  for (let index = 0; skipped !== undefined && index < excluded!.length; index++) {
    skipped[excluded![index] as PropertyKey] = true;
  }
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (skipped !== undefined && key in skipped) continue;
    if (isOwnEnumerable(from, key)) kernel.createDataProperty(target, key, from[key], true);
  }
}

/** An object that inherits nothing, to hold keys in. */
export function createKeySet(): GuestValue {
  return kernel.createObjectOfType(null, Type.JSObject, 0);
}

function removedAttributes(level: IntegrityLevel): number {
  return level === "frozen" ? Attribute.Configurable | Attribute.Writable : Attribute.Configurable;
}

/** https://tc39.es/ecma262/#sec-setintegritylevel */
export function SetIntegrityLevel(object: object, level: IntegrityLevel): boolean {
  const removed = removedAttributes(level);
  if (!hasType(object, Type.JSProxy, LAST_TYPED_ARRAY_TYPE)) {
    kernel.restrictObject(object, removed);
    return true;
  }
  if (!PreventExtensions(object)) return false;
  if (hasType(object, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE) && kernel.typedLength(object) > 0) {
    throw typeError(`Cannot ${level === "frozen" ? "freeze" : "seal"} array buffer views with elements`);
  }
  const keys = OwnPropertyKeys(object);
  for (let index = 0; index < keys.length; index++) {
    const attributes = level === "frozen" ? attributesOf(object, keys[index]) : 0;
    if (attributes < 0) continue;
    const present = attributes & Attribute.Accessor ? Attribute.Configurable : removed;
    DefinePropertyOrThrow(object, keys[index], partialDescriptor(present, 0));
  }
  return true;
}

/** https://tc39.es/ecma262/#sec-testintegritylevel */
export function TestIntegrityLevel(object: object, level: IntegrityLevel): boolean {
  if (IsExtensible(object)) return false;
  const known = kernel.testAttributes(object, removedAttributes(level), 0);
  if (known !== undefined) return known;
  const keys = allKeysOf(object);
  for (let index = 0; index < keys.length; index++) {
    const attributes = attributesOf(object, keys[index]);
    if (attributes >= 0 && attributes & removedAttributes(level)) return false;
  }
  return true;
}

/** The keys that `for…in` may visit, in an array that must not be changed. https://tc39.es/ecma262/#sec-enumerate-object-properties */
export function ForInKeys(start: object): readonly string[] {
  const known = kernel.forInKeys(start);
  if (known !== undefined) return known;
  const keys: string[] = [];
  const seen = createKeySet();
  let found: string[] = [];
  for (let object = start; object !== null; object = GetPrototypeOf(object)) {
    if (object !== start && kernel.forInKeys(object)?.length === 0) break;
    for (let index = 0; index < found.length; index++) seen[found[index]] = true;
    found = [];
    const own = ownKeysOf(object, KeyFilter.Strings);
    for (let index = 0; index < own.length; index++) {
      const key = own[index];
      if (object !== start && key in seen) continue;
      append(found, key);
      if (isExotic(object) || isOwnEnumerable(object, key)) append(keys, key);
    }
  }
  return keys;
}
