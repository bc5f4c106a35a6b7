/** Where the kernel's caches hand over: keys that must be converted, exotic objects, and everything that throws. */

import { Attribute } from "@flatplane/layout";
import { globalObject } from "../intrinsics.ts";
import { type GuestValue, IsObject, kernel } from "../macros.ts";
import { ToObject, ToPropertyKey } from "./conversions.ts";
import { dataDescriptor } from "./descriptors.ts";
import { describe, referenceError, typeError } from "./errors.ts";
// biome-ignore lint/suspicious/noShadowRestrictedNames: the specification's name, and the library has no globals.
import { DefinePropertyOrThrow, Set } from "./internal-methods.ts";
import { setRefusal } from "./refusals.ts";

/** As ToPropertyKey, but it spares a number its string. */
export function toKeyOrNumber(value: unknown): PropertyKey {
  return typeof value === "number" ? value : ToPropertyKey(value);
}

function nullishAccess(verb: string, participle: string, object: unknown, key: unknown): GuestValue {
  return typeError(`Cannot ${verb} properties of ${object} (${participle} '${describe(key)}')`);
}

/** The private name that a class's private methods share. Its description says what has it. */
function isBrand(key: unknown): boolean {
  return describe(key)[0] !== "#";
}

export function GetSlow(object: GuestValue, key: unknown): unknown {
  if (object === undefined || object === null) throw nullishAccess("read", "reading", object, key);
  if (kernel.isPrivateName(key)) {
    if (isBrand(key)) throw typeError(`Receiver must be ${describe(key)}`);
    throw typeError(`Cannot read private member ${describe(key)} from an object whose class did not declare it`);
  }
  return object[ToPropertyKey(key)];
}

export function SetSlow(receiver: unknown, operand: unknown, value: unknown, strict: boolean): unknown {
  if (receiver === undefined || receiver === null) throw nullishAccess("set", "setting", receiver, operand);
  if (kernel.isPrivateKey(operand)) {
    throw typeError(`Cannot write private member ${describe(operand)} to an object whose class did not declare it`);
  }
  const start = ToObject(receiver);
  const key = toKeyOrNumber(operand);
  if (!Set(start, key, value, receiver) && strict) throw setRefusal(start, key, receiver);
  return value;
}

export function DefineSlow(object: object, key: unknown, value: unknown): unknown {
  if (kernel.isPrivateKey(key))
    throw typeError(`Cannot initialize ${isBrand(key) ? "private methods" : describe(key)} twice on the same object`);
  DefinePropertyOrThrow(object, toKeyOrNumber(key), dataDescriptor(value, Attribute.Default));
  return value;
}

export function TestInSlow(key: unknown, object: unknown): boolean {
  if (!IsObject(object))
    throw typeError(`Cannot use 'in' operator to search for '${describe(key)}' in ${describe(object)}`);
  return ToPropertyKey(key) in object;
}

export function notDefined(name: string): GuestValue {
  return referenceError(`${describe(name)} is not defined`);
}

export function GetGlobalSlow(name: string, orUndefined: boolean): unknown {
  if (name in globalObject) return globalObject[name];
  if (orUndefined) return undefined;
  throw notDefined(name);
}

export function SetGlobalSlow(name: string, value: unknown, strict: boolean): unknown {
  if (!(name in globalObject) && strict) throw notDefined(name);
  return SetSlow(globalObject, name, value, strict);
}
