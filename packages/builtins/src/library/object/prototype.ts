/** https://tc39.es/ecma262/#sec-properties-of-the-object-prototype-object */

import { Attribute, JSWrapper, Symbols, Type } from "@flatplane/layout";
import { hasOwnPropertyEntry, isPrototypeOfEntry, objectValueOfEntry } from "../../kernel/objects.ts";
import { ObjectPrototype } from "../intrinsics.ts";
import { fastEntry, type GuestValue, getField, hasType, IsObject } from "../macros.ts";
import { RequireObjectCoercible, ToObject } from "../operations/conversions.ts";
import { defineAccessor, defineMethods } from "../operations/define.ts";
import { type Descriptor, Has, partialDescriptor } from "../operations/descriptors.ts";
import { typeError } from "../operations/errors.ts";
import { Invoke } from "../operations/functions.ts";
import {
  DefinePropertyOrThrow,
  GetOwnProperty,
  GetPrototypeOf,
  HasOwnProperty,
  IsArray,
  isOwnEnumerable,
  SetPrototypeOf,
} from "../operations/internal-methods.ts";
import { prototypeRefusal } from "../operations/refusals.ts";
import { toKeyOrNumber } from "../operations/slow-access.ts";

/** https://tc39.es/ecma262/#sec-object.prototype.hasownproperty */
function hasOwn(this: unknown, operand: unknown): boolean {
  fastEntry(hasOwnPropertyEntry);
  const key = toKeyOrNumber(operand);
  return HasOwnProperty(ToObject(this), key);
}

/** https://tc39.es/ecma262/#sec-object.prototype.isprototypeof */
function isAncestor(this: unknown, value: unknown): boolean {
  fastEntry(isPrototypeOfEntry);
  if (!IsObject(value)) return false;
  const object = ToObject(this);
  for (let link = GetPrototypeOf(value); link !== null; link = GetPrototypeOf(link)) if (link === object) return true;
  return false;
}

/** https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable */
function isEnumerable(this: unknown, operand: unknown): boolean {
  const key = toKeyOrNumber(operand);
  return isOwnEnumerable(ToObject(this), key);
}

/** https://tc39.es/ecma262/#sec-object.prototype.tolocalestring */
function toLocaleText(this: unknown): unknown {
  return Invoke(RequireObjectCoercible(this, "Object.prototype.toLocaleString"), "toString");
}

/** Whole constants, which callers compare by identity. */
function builtinText(value: unknown): string {
  if (hasType(value, Type.JSObject)) return "[object Object]";
  if (hasType(value, Type.JSArray)) return "[object Array]";
  if (typeof value === "function") return "[object Function]";
  if (typeof value === "string" || hasType(value, Type.JSStringWrapper)) return "[object String]";
  const primitive = hasType(value, Type.JSWrapper) ? getField(value, JSWrapper.value) : value;
  if (typeof primitive === "number") return "[object Number]";
  if (typeof primitive === "boolean") return "[object Boolean]";
  if (hasType(value, Type.JSArguments)) return "[object Arguments]";
  if (hasType(value, Type.JSError)) return "[object Error]";
  if (hasType(value, Type.JSDate)) return "[object Date]";
  return hasType(value, Type.JSRegExp) ? "[object RegExp]" : "[object Object]";
}

/** https://tc39.es/ecma262/#sec-object.prototype.tostring */
export function ObjectPrototypeToString(this: GuestValue): string {
  if (this === undefined) return "[object Undefined]";
  if (this === null) return "[object Null]";
  const text = hasType(this, Type.JSProxy) && IsArray(this) ? "[object Array]" : builtinText(this);
  const tag = (IsObject(this) ? this : ToObject(this))[Symbols.toStringTag];
  return typeof tag === "string" ? `[object ${tag}]` : text;
}

/** https://tc39.es/ecma262/#sec-object.prototype.valueof */
function toObject(this: unknown): object {
  fastEntry(objectValueOfEntry);
  return ToObject(this);
}

/** https://tc39.es/ecma262/#sec-get-object.prototype.__proto__ */
function getProto(this: unknown): object | null {
  return GetPrototypeOf(ToObject(this));
}

/** https://tc39.es/ecma262/#sec-set-object.prototype.__proto__ */
function setProto(this: unknown, prototype: unknown): void {
  RequireObjectCoercible(this, "set Object.prototype.__proto__");
  if (!IsObject(this) || (prototype !== null && !IsObject(prototype))) return;
  if (!SetPrototypeOf(this, prototype)) throw prototypeRefusal(this);
}

function defineHalf(receiver: unknown, key: unknown, half: unknown, isGetter: boolean): void {
  const object = ToObject(receiver);
  if (typeof half !== "function") {
    throw typeError(`Object.prototype.__define${isGetter ? "Getter" : "Setter"}__: Expecting function`);
  }
  const present = Has.Enumerable | Has.Configurable | (isGetter ? Has.Get : Has.Set);
  const attributes = Attribute.Enumerable | Attribute.Configurable | Attribute.Accessor;
  const descriptor = partialDescriptor(
    present,
    attributes,
    undefined,
    isGetter ? half : undefined,
    isGetter ? undefined : half,
  );
  DefinePropertyOrThrow(object, toKeyOrNumber(key), descriptor);
}

/** https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__ */
function __defineGetter__(this: unknown, key: unknown, getter: unknown): void {
  defineHalf(this, key, getter, true);
}

/** https://tc39.es/ecma262/#sec-object.prototype.__defineSetter__ */
function __defineSetter__(this: unknown, key: unknown, setter: unknown): void {
  defineHalf(this, key, setter, false);
}

function findDescriptor(receiver: unknown, operand: unknown): Descriptor | undefined {
  const start = ToObject(receiver);
  const key = toKeyOrNumber(operand);
  for (let object = start; object !== null; object = GetPrototypeOf(object)) {
    const descriptor = GetOwnProperty(object, key);
    if (descriptor !== undefined) return descriptor;
  }
  return undefined;
}

/** https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__ */
function __lookupGetter__(this: unknown, key: unknown): unknown {
  return findDescriptor(this, key)?.get;
}

/** https://tc39.es/ecma262/#sec-object.prototype.__lookupSetter__ */
function __lookupSetter__(this: unknown, key: unknown): unknown {
  return findDescriptor(this, key)?.set;
}

defineMethods(ObjectPrototype, {
  __defineGetter__,
  __defineSetter__,
  hasOwnProperty: hasOwn,
  __lookupGetter__,
  __lookupSetter__,
  isPrototypeOf: isAncestor,
  propertyIsEnumerable: isEnumerable,
  toString: ObjectPrototypeToString,
  valueOf: toObject,
});
defineAccessor(ObjectPrototype, "__proto__", getProto, setProto);
defineMethods(ObjectPrototype, { toLocaleString: toLocaleText });
