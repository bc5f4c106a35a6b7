/** A proxy's internal methods that take no key. https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots */

import { Attribute } from "@flatplane/layout";
import { Call, type GuestValue, IsObject, kernel } from "../macros.ts";
import { LengthOfArrayLike } from "../operations/conversions.ts";
import { describe, typeError } from "../operations/errors.ts";
import { GetMethod } from "../operations/functions.ts";
import {
  attributesOf,
  GetPrototypeOf,
  IsExtensible,
  OwnPropertyKeys,
  PreventExtensions,
  SetPrototypeOf,
  type StringOrSymbol,
} from "../operations/internal-methods.ts";
import { append } from "../operations/lists.ts";
import { createKeySet } from "../operations/objects.ts";
import { handlerOf, targetOf, violation } from "./traps.ts";

export function getPrototypeOf(proxy: object): object | null {
  const handler = handlerOf(proxy, "getPrototypeOf");
  const target = targetOf(proxy);
  const trap = GetMethod(handler, "getPrototypeOf");
  if (trap === undefined) return GetPrototypeOf(target);
  const prototype = Call(trap, handler, target);
  if (prototype !== null && !IsObject(prototype))
    throw violation("getPrototypeOf", "trap returned neither object nor null");
  if (IsExtensible(target) || prototype === GetPrototypeOf(target)) return prototype;
  throw violation("getPrototypeOf", "proxy target is non-extensible but the trap did not return its actual prototype");
}

export function setPrototypeOf(proxy: object, prototype: object | null): boolean {
  const handler = handlerOf(proxy, "setPrototypeOf");
  const target = targetOf(proxy);
  const trap = GetMethod(handler, "setPrototypeOf");
  if (trap === undefined) return SetPrototypeOf(target, prototype);
  if (!Call(trap, handler, target, prototype)) return false;
  if (IsExtensible(target) || prototype === GetPrototypeOf(target)) return true;
  throw violation(
    "setPrototypeOf",
    "trap returned truish for setting a new prototype on the non-extensible proxy target",
  );
}

export function isExtensible(proxy: object): boolean {
  const handler = handlerOf(proxy, "isExtensible");
  const target = targetOf(proxy);
  const trap = GetMethod(handler, "isExtensible");
  if (trap === undefined) return IsExtensible(target);
  const result = !!Call(trap, handler, target);
  if (result === IsExtensible(target)) return result;
  throw violation("isExtensible", `trap result does not reflect extensibility of proxy target (which is '${!result}')`);
}

export function preventExtensions(proxy: object): boolean {
  const handler = handlerOf(proxy, "preventExtensions");
  const target = targetOf(proxy);
  const trap = GetMethod(handler, "preventExtensions");
  if (trap === undefined) return PreventExtensions(target);
  if (!Call(trap, handler, target)) return false;
  if (IsExtensible(target))
    throw violation("preventExtensions", "trap returned truish but the proxy target is extensible");
  return true;
}

function readKeys(list: GuestValue): StringOrSymbol[] {
  if (!IsObject(list)) throw typeError("CreateListFromArrayLike called on non-object");
  const length = LengthOfArrayLike(list);
  const keys: StringOrSymbol[] = [];
  for (let index = 0; index < length; index++) {
    const key = (list as GuestValue)[index];
    if (typeof key !== "string" && typeof key !== "symbol")
      throw typeError(`${describe(key)} is not a valid property name`);
    append(keys, key);
  }
  return keys;
}

export function ownKeys(proxy: object): StringOrSymbol[] {
  const handler = handlerOf(proxy, "ownKeys");
  const target = targetOf(proxy);
  const trap = GetMethod(handler, "ownKeys");
  if (trap === undefined) return OwnPropertyKeys(target);
  const result = Call(trap, handler, target);
  return kernel.acceptTrapKeys(result, target) ?? checkKeys(readKeys(result), target);
}

function checkKeys(keys: StringOrSymbol[], target: object): StringOrSymbol[] {
  const listed = createKeySet();
  for (let index = 0; index < keys.length; index++) {
    if (keys[index] in listed)
      throw violation("ownKeys", `trap returned duplicate entries: '${describe(keys[index])}'`);
    listed[keys[index]] = true;
  }
  const canGrow = IsExtensible(target);
  const actual = OwnPropertyKeys(target);
  let missing: StringOrSymbol | undefined;
  for (let index = 0; index < actual.length; index++) {
    const attributes = attributesOf(target, actual[index]);
    const isRequired = !canGrow || (attributes >= 0 && !(attributes & Attribute.Configurable));
    if (isRequired && !(actual[index] in listed)) missing ??= actual[index];
  }
  if (missing !== undefined) throw violation("ownKeys", `trap result did not include '${describe(missing)}'`);
  if (canGrow || keys.length === actual.length) return keys;
  throw violation("ownKeys", "trap returned extra keys but proxy target is non-extensible");
}
