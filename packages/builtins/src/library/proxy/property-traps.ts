/** A proxy's internal methods that take a key. https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots */

import { Attribute, JSProxy } from "@flatplane/layout";
import { Call, type GuestValue, getField, IsObject, kernel } from "../macros.ts";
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
import { GetMethod } from "../operations/functions.ts";
import {
  attributesOf,
  DefineOwnProperty,
  Delete,
  Get,
  GetOwnProperty,
  IsExtensible,
  // biome-ignore lint/suspicious/noShadowRestrictedNames: the specification's name, and the library has no globals.
  Set,
  type StringOrSymbol,
} from "../operations/internal-methods.ts";
import { setRefusal } from "../operations/refusals.ts";
import { handlerOf, targetOf, violation } from "./traps.ts";

function violationAt(trap: string, before: string, key: StringOrSymbol, after: string): GuestValue {
  return violation(trap, `${before} property '${describe(key)}' ${after}`);
}

/** A trap says that a property is not there, so the target must be able to do without it. */
function checkAbsence(trap: string, claim: string, target: object, key: StringOrSymbol, attributes: number): void {
  if (attributes < 0) return;
  if (!(attributes & Attribute.Configurable)) {
    const problem =
      trap === "has" ? "exists in the proxy target as non-configurable" : "is non-configurable in the proxy target";
    throw violationAt(trap, `trap returned ${claim} for`, key, `which ${problem}`);
  }
  if (!IsExtensible(target))
    throw violationAt(trap, `trap returned ${claim} for`, key, "but the proxy target is not extensible");
}

export function getOwnProperty(proxy: object, key: StringOrSymbol): Descriptor | undefined {
  const name = "getOwnPropertyDescriptor";
  const handler = handlerOf(proxy, name);
  const target = targetOf(proxy);
  const trap = GetMethod(handler, name);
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
  const trap = GetMethod(handler, name);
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
  const trap = GetMethod(handler, "has");
  return trap === undefined ? key in target : CallHasTrap(trap, handler, target, key);
}

export function CallHasTrap(trap: unknown, handler: object, target: object, key: StringOrSymbol): boolean {
  if (Call(trap, handler, target, key)) return true;
  checkAbsence("has", "falsish", target, key, attributesOf(target, key));
  return false;
}

/** The target's property, if it is neither configurable nor writable, and so binds the traps. */
function fixedProperty(target: object, key: StringOrSymbol): Descriptor | undefined {
  const actual = GetOwnProperty(target, key);
  return actual === undefined || actual.attributes & (Attribute.Configurable | Attribute.Writable) ? undefined : actual;
}

export function get(proxy: object, key: StringOrSymbol, receiver: unknown): unknown {
  const handler = handlerOf(proxy, "get");
  const target = targetOf(proxy);
  const trap = GetMethod(handler, "get");
  return trap === undefined ? Get(target, key, receiver) : CallGetTrap(trap, handler, target, key, receiver);
}

export function CallGetTrap(
  trap: unknown,
  handler: object,
  target: object,
  key: StringOrSymbol,
  receiver: unknown,
): unknown {
  const value = Call(trap, handler, target, key, receiver);
  return kernel.mayBindTraps(target, key) ? checkValueRead(target, key, value) : value;
}

function checkValueRead(target: object, key: StringOrSymbol, value: unknown): unknown {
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
  const trap = GetMethod(handler, "set");
  if (trap === undefined) return Set(target, key, value, receiver);
  if (!Call(trap, handler, target, key, value, receiver)) return false;
  checkValueWritten(target, key, value);
  return true;
}

/** An assignment to a proxy whose trap the kernel has found. */
export function AssignThroughTrap(
  trap: unknown,
  proxy: object,
  key: StringOrSymbol,
  value: unknown,
  strict: boolean,
): unknown {
  const target = targetOf(proxy);
  if (Call(trap, getField(proxy, JSProxy.handler), target, key, value, proxy)) {
    if (kernel.mayBindTraps(target, key)) checkValueWritten(target, key, value);
  } else if (strict) throw setRefusal(proxy, key, proxy);
  return value;
}

function checkValueWritten(target: object, key: StringOrSymbol, value: unknown): void {
  const actual = fixedProperty(target, key);
  if (actual === undefined) return;
  const isAccessor = IsAccessorDescriptor(actual);
  if (isAccessor ? actual.set !== undefined : SameValue(value, actual.value)) return;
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
  const trap = GetMethod(handler, "deleteProperty");
  if (trap === undefined) return Delete(target, key);
  if (!Call(trap, handler, target, key)) return false;
  checkAbsence("deleteProperty", "truish", target, key, attributesOf(target, key));
  return true;
}
