/** https://tc39.es/ecma262/#sec-type-conversion */

import { JSArray, JSWrapper, Symbols, Type } from "@flatplane/layout";
import {
  arrayLengthEntry,
  relativeIndexEntry,
  toIndexEntry,
  toIntegerEntry,
  toNumberEntry,
  toObjectEntry,
  toPrimitiveEntry,
  toPropertyKeyEntry,
  toStringEntry,
} from "../../kernel/conversions.ts";
import { BigIntToString, StringToBigInt } from "../bigint/text.ts";
import { BigIntPrototype, BooleanPrototype, NumberPrototype, StringPrototype, SymbolPrototype } from "../intrinsics.ts";
import { Call, fastEntry, type GuestValue, getField, hasType, IsObject, kernel, setField } from "../macros.ts";
import { describe, rangeError, shorten, syntaxError, typeError } from "./errors.ts";
import { requireCallable } from "./functions.ts";

export const MAX_SAFE_INTEGER = 9007199254740991;

export type Hint = "default" | "number" | "string";

/** https://tc39.es/ecma262/#sec-toprimitive */
export function ToPrimitive(value: unknown, hint: Hint = "default"): GuestValue {
  fastEntry(toPrimitiveEntry);
  if (!IsObject(value)) return value;
  const exotic = (value as GuestValue)[Symbols.toPrimitive];
  if (exotic === undefined || exotic === null) return OrdinaryToPrimitive(value, hint);
  requireCallable(exotic);
  const result = Call(exotic, value, hint);
  if (IsObject(result)) throw typeError("Cannot convert object to primitive value");
  return result;
}

/** https://tc39.es/ecma262/#sec-ordinarytoprimitive */
export function OrdinaryToPrimitive(object: GuestValue, hint: Hint): GuestValue {
  const prefersString = hint === "string";
  const first = prefersString ? object.toString : object.valueOf;
  let result = typeof first === "function" ? Call(first, object) : object;
  if (!IsObject(result)) return result;
  const second = prefersString ? object.valueOf : object.toString;
  if (typeof second === "function") result = Call(second, object);
  if (!IsObject(result)) return result;
  throw typeError("Cannot convert object to primitive value");
}

/** What `+value` calls for anything but a number. https://tc39.es/ecma262/#sec-tonumber */
export function ToNumber(value: unknown): number {
  if (typeof value === "number") return value;
  if (IsObject(value)) return +ToPrimitive(value, "number");
  if (typeof value === "string") return kernel.stringToNumber(value);
  if (value === undefined) return NaN;
  if (value === null || value === false) return 0;
  if (value === true) return 1;
  throw typeError(`Cannot convert a ${typeof value === "symbol" ? "Symbol" : "BigInt"} value to a number`);
}

/** https://tc39.es/ecma262/#sec-tonumeric */
export function ToNumeric(value: unknown): number | bigint {
  fastEntry(toNumberEntry);
  const primitive = IsObject(value) ? ToPrimitive(value, "number") : value;
  return typeof primitive === "bigint" ? primitive : +primitive;
}

/** What a template calls for anything but a number or a string. https://tc39.es/ecma262/#sec-tostring */
export function ToString(value: unknown): string {
  fastEntry(toStringEntry);
  if (IsObject(value)) return `${ToPrimitive(value, "string")}`;
  if (typeof value === "string" || typeof value === "number") return `${value}`;
  if (value === undefined) return "undefined";
  if (value === null) return "null";
  if (typeof value === "boolean") return value ? "true" : "false";
  if (typeof value === "bigint") return BigIntToString(value, 10);
  throw typeError("Cannot convert a Symbol value to a string");
}

/** https://tc39.es/ecma262/#sec-toobject */
export function ToObject(value: unknown): GuestValue {
  fastEntry(toObjectEntry);
  if (IsObject(value)) return value;
  if (typeof value === "string") return StringCreate(value, StringPrototype);
  if (typeof value === "number") return createWrapper(value, NumberPrototype);
  if (typeof value === "boolean") return createWrapper(value, BooleanPrototype);
  if (typeof value === "symbol") return createWrapper(value, SymbolPrototype);
  if (typeof value === "bigint") return createWrapper(value, BigIntPrototype);
  throw typeError("Cannot convert undefined or null to object");
}

/** A Boolean, Number, Symbol or BigInt object. */
export function createWrapper(value: unknown, prototype: object): GuestValue {
  const wrapper = kernel.createObjectOfType(prototype, Type.JSWrapper, 0);
  setField(wrapper, JSWrapper.value, value);
  return wrapper;
}

/** https://tc39.es/ecma262/#sec-stringcreate */
export function StringCreate(value: string, prototype: object): GuestValue {
  const wrapper = kernel.createObjectOfType(prototype, Type.JSStringWrapper, 0);
  setField(wrapper, JSWrapper.value, value);
  return wrapper;
}

/** A string or a symbol. https://tc39.es/ecma262/#sec-topropertykey */
export function ToPropertyKey(value: unknown): string | symbol {
  fastEntry(toPropertyKeyEntry);
  const key = ToPrimitive(value, "string");
  return typeof key === "symbol" ? key : `${key}`;
}

/** https://tc39.es/ecma262/#sec-tointegerorinfinity */
export function ToIntegerOrInfinity(value: unknown): number {
  fastEntry(toIntegerEntry);
  return kernel.integerOrInfinity(+(value as number));
}

/** https://tc39.es/ecma262/#sec-tolength */
export function ToLength(value: unknown): number {
  fastEntry(toIndexEntry);
  const length = kernel.integerOrInfinity(+(value as number));
  return length <= 0 ? 0 : length > MAX_SAFE_INTEGER ? MAX_SAFE_INTEGER : length;
}

/** `problem` begins the RangeError's message. https://tc39.es/ecma262/#sec-toindex */
export function ToIndex(value: unknown, problem = "Invalid index"): number {
  fastEntry(toIndexEntry);
  const index = kernel.integerOrInfinity(+(value as number));
  if (index < 0 || index > MAX_SAFE_INTEGER) throw rangeError(`${problem}: ${index}`);
  return index;
}

/** A position from 0 to `length`, where a negative argument counts from the end, as in `slice`. */
export function relativeIndex(value: unknown, length: number): number {
  fastEntry(relativeIndexEntry);
  const relative = kernel.integerOrInfinity(+(value as number));
  if (relative >= 0) return relative < length ? relative : length;
  return relative + length > 0 ? relative + length : 0;
}

/** As `relativeIndex`, but undefined stands for the end. */
export function relativeEnd(value: unknown, length: number): number {
  return value === undefined ? length : relativeIndex(value, length);
}

/** A position from 0 to `length`, where a negative argument is 0, as in `substring`. */
export function clampedIndex(value: unknown, length: number): number {
  const index = kernel.integerOrInfinity(+(value as number));
  return index < 0 ? 0 : index < length ? index : length;
}

/** https://tc39.es/ecma262/#sec-tobigint */
export function ToBigInt(value: unknown): bigint {
  if (typeof value === "bigint") return value;
  const primitive = ToPrimitive(value, "number");
  if (typeof primitive === "bigint") return primitive;
  if (typeof primitive === "boolean") return primitive ? 1n : 0n;
  if (typeof primitive !== "string") throw typeError(`Cannot convert ${describe(primitive)} to a BigInt`);
  const result = StringToBigInt(primitive);
  if (result === undefined) throw syntaxError(`Cannot convert ${shorten(primitive)} to a BigInt`);
  return result;
}

/** `method` is named in the error, as in "String.prototype.at". https://tc39.es/ecma262/#sec-requireobjectcoercible */
export function RequireObjectCoercible(value: unknown, method: string | undefined = undefined): GuestValue {
  if (value !== undefined && value !== null) return value;
  throw typeError(method ? `${method} called on null or undefined` : "Cannot convert undefined or null to object");
}

/** https://tc39.es/ecma262/#sec-lengthofarraylike */
export function LengthOfArrayLike(object: GuestValue): number {
  fastEntry(arrayLengthEntry);
  if (hasType(object, Type.JSArray)) return getField(object, JSArray.length);
  return ToLength(object.length);
}

/** https://tc39.es/ecma262/#sec-samevalue */
export function SameValue(left: unknown, right: unknown): boolean {
  return kernel.sameValue(left, right);
}

/** https://tc39.es/ecma262/#sec-samevaluezero */
export function SameValueZero(left: unknown, right: unknown): boolean {
  return kernel.sameValueZero(left, right);
}

export function IsIntegralNumber(value: unknown): value is number {
  return typeof value === "number" && value % 1 === 0;
}

/** ThisNumberValue and its kin: a primitive whose `typeof` is `type`, bare or in a wrapper. */
export function thisPrimitive(receiver: unknown, type: string, className: string, method: string): GuestValue {
  const value = hasType(receiver, Type.JSStringWrapper, Type.JSWrapper)
    ? getField(receiver, JSWrapper.value)
    : receiver;
  if (typeof value === type) return value;
  throw typeError(`${className}.prototype.${method} requires that 'this' be a ${className}`);
}
