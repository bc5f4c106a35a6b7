/** A proxy's internal methods that take a key. https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots */

import { Attribute } from "@flatplane/layout";
import { Call, type GuestValue, IsObject, kernel } from "../macros.ts";
import { SameValue } from "../operations/conversions.ts";
import {
  CompletePropertyDescriptor,
  type Descriptor,
  denies,
  FromPropertyDescriptor,
  IsAccessorDescriptor,
  IsCompatiblePropertyDescriptor,
  ToPropertyDescriptor,
} from "../operations/descriptors.ts";
import { describe } from "../operations/errors.ts";
import {
  attributesOf,
  DefineOwnProperty,
  Delete,
  Get,
  GetOwnProperty,
  IsExtensible,
  isExotic,
  // biome-ignore lint/suspicious/noShadowRestrictedNames: the specification's name, and the library has no globals.
  Set,
  type StringOrSymbol,
} from "../operations/internal-methods.ts";
import { checkTrap, handlerOf, targetOf, trapOf, violation } from "./traps.ts";

function violationAt(trap: string, before: string, key: StringOrSymbol, after: string): GuestValue {
  return violation(trap, `${before} property '${describe(key)}' ${after}`);
}

/** A trap says that a property is not there, so the target must be able to do without it. */
function checkAbsence(trap: string, claim: string, target: object, key: StringOrSymbol, attributes: number): void {
  if (attributes < 0) return;
  if (!(attributes & Attribute.Configurable)) {
    throw violationAt(trap, `trap returned ${claim} for`, key, "which is non-configurable in the proxy target");
  }
  if (!IsExtensible(target))
    throw violationAt(trap, `trap returned ${claim} for`, key, "but the proxy target is not extensible");
}

export function getOwnProperty(proxy: object, key: StringOrSymbol): Descriptor | undefined {
  const name = "getOwnPropertyDescriptor";
  const handler = handlerOf(proxy, name);
  const target = targetOf(proxy);
  const trap = trapOf(handler, name);
  if (trap === undefined) return GetOwnProperty(target, key);
  const result = Call(trap, handler, target, key);
  if (result !== undefined && !IsObject(result)) {
    throw violation(name, `trap returned neither object nor undefined for property '${describe(key)}'`);
  }
  const actual = GetOwnProperty(target, key);
  if (result === undefined) {
    checkAbsence(name, "undefined", target, key, actual === undefined ? -1 : actual.attributes);
    return undefined;
  }
  const canGrow = IsExtensible(target);
  const descriptor = ToPropertyDescriptor(result);
  CompletePropertyDescriptor(descriptor);
  if (!IsCompatiblePropertyDescriptor(canGrow, descriptor, actual)) {
    throw violationAt(
      name,
      "trap returned descriptor for",
      key,
      "that is incompatible with the existing property in the proxy target",
    );
  }
  if (descriptor.attributes & Attribute.Configurable) return descriptor;
  if (actual === undefined || actual.attributes & Attribute.Configurable) {
    throw violationAt(
      name,
      "trap reported non-configurability for",
      key,
      "which is either non-existent or configurable in the proxy target",
    );
  }
  if (denies(descriptor, Attribute.Writable) && actual.attributes & Attribute.Writable) {
    throw violationAt(
      name,
      "trap reported non-configurable and non-writable for",
      key,
      "which is writable in the proxy target",
    );
  }
  return descriptor;
}

export function defineOwnProperty(proxy: object, key: StringOrSymbol, descriptor: Descriptor): boolean {
  const name = "defineProperty";
  const handler = handlerOf(proxy, name);
  const target = targetOf(proxy);
  const trap = trapOf(handler, name);
  if (trap === undefined) return DefineOwnProperty(target, key, descriptor);
  if (!Call(trap, handler, target, key, FromPropertyDescriptor(descriptor))) return false;
  const actual = GetOwnProperty(target, key);
  if (!IsCompatiblePropertyDescriptor(IsExtensible(target), descriptor, actual)) {
    const problem =
      actual === undefined
        ? " to the non-extensible proxy target"
        : " that is incompatible with the existing property in the proxy target";
    throw violationAt(name, "trap returned truish for adding", key, problem);
  }
  const claim = "trap returned truish for defining non-configurable";
  if (actual === undefined || actual.attributes & Attribute.Configurable) {
    if (!denies(descriptor, Attribute.Configurable)) return true;
    throw violationAt(name, claim, key, "which is either non-existent or configurable in the proxy target");
  }
  if (actual.attributes & Attribute.Writable && denies(descriptor, Attribute.Writable)) {
    throw violationAt(name, claim, key, "which cannot be non-writable while it is writable in the proxy target");
  }
  return true;
}

export function has(proxy: object, key: StringOrSymbol): boolean {
  const handler = handlerOf(proxy, "has");
  const target = targetOf(proxy);
  const trap = checkTrap(handler.has);
  if (trap === undefined) return key in target;
  if (Call(trap, handler, target, key)) return true;
  checkAbsence("has", "falsish", target, key, attributesOf(target, key));
  return false;
}

/** The target's property, if it is neither configurable nor writable, and so binds the traps. */
function fixedProperty(target: object, key: StringOrSymbol): Descriptor | undefined {
  const changeable = Attribute.Configurable | Attribute.Writable;
  if (!isExotic(target) && kernel.ownAttributes(target, key) & changeable) return undefined;
  const actual = GetOwnProperty(target, key);
  return actual === undefined || actual.attributes & changeable ? undefined : actual;
}

export function get(proxy: object, key: StringOrSymbol, receiver: unknown): unknown {
  const handler = handlerOf(proxy, "get");
  const target = targetOf(proxy);
  const trap = checkTrap(handler.get);
  if (trap === undefined) return Get(target, key, receiver);
  const value = Call(trap, handler, target, key, receiver);
  const actual = fixedProperty(target, key);
  if (actual === undefined) return value;
  if (IsAccessorDescriptor(actual)) {
    if (actual.get !== undefined || value === undefined) return value;
    const problem = "is a non-configurable accessor property on the proxy target and does not have a getter function";
    throw violation(
      "get",
      `property '${describe(key)}' ${problem}, but the trap did not return 'undefined' (got '${describe(value)}')`,
    );
  }
  if (SameValue(value, actual.value)) return value;
  const problem = "is a read-only and non-configurable data property on the proxy target but the proxy did not return";
  throw violation(
    "get",
    `property '${describe(key)}' ${problem} its actual value (expected '${describe(actual.value)}' but got '${describe(value)}')`,
  );
}

export function set(proxy: object, key: StringOrSymbol, value: unknown, receiver: unknown): boolean {
  const handler = handlerOf(proxy, "set");
  const target = targetOf(proxy);
  const trap = checkTrap(handler.set);
  if (trap === undefined) return Set(target, key, value, receiver);
  if (!Call(trap, handler, target, key, value, receiver)) return false;
  const actual = fixedProperty(target, key);
  if (actual === undefined) return true;
  const isAccessor = IsAccessorDescriptor(actual);
  if (isAccessor ? actual.set !== undefined : SameValue(value, actual.value)) return true;
  const kind = isAccessor ? "accessor property without a setter" : "data property with a different value";
  throw violationAt(
    "set",
    "trap returned truish for",
    key,
    `which exists in the proxy target as a non-configurable and non-writable ${kind}`,
  );
}

export function remove(proxy: object, key: StringOrSymbol): boolean {
  const handler = handlerOf(proxy, "deleteProperty");
  const target = targetOf(proxy);
  const trap = trapOf(handler, "deleteProperty");
  if (trap === undefined) return Delete(target, key);
  if (!Call(trap, handler, target, key)) return false;
  checkAbsence("deleteProperty", "truish", target, key, attributesOf(target, key));
  return true;
}
