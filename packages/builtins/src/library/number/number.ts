/** https://tc39.es/ecma262/#sec-number-objects */

import {
  numberToStringEntry,
  toExponentialEntry,
  toFixedEntry,
  toPrecisionEntry,
} from "../../kernel/number-formats.ts";
import {
  numberEntry,
  numberIsFiniteEntry,
  numberIsIntegerEntry,
  numberIsNaNEntry,
  numberIsSafeIntegerEntry,
} from "../../kernel/numbers.ts";
import { globalParseFloat, globalParseInt } from "../global/global.ts";
import { NumberPrototype } from "../intrinsics.ts";
import { argumentCount, fastEntry, host, kernel } from "../macros.ts";
import {
  createWrapper,
  IsIntegralNumber,
  MAX_SAFE_INTEGER,
  ToIntegerOrInfinity,
  ToNumeric,
  thisPrimitive,
} from "../operations/conversions.ts";
import { defineConstants, defineConstructor, defineGlobal, defineMethods } from "../operations/define.ts";
import { rangeError } from "../operations/errors.ts";
import { GetPrototypeFromConstructor } from "../operations/functions.ts";
import { localeList, localeOptions } from "../operations/locales.ts";

const MAX_DIGITS = 100;
const FORMAT_COST = 100;

function NumberConstructor(value: unknown): unknown {
  fastEntry(numberEntry);
  const numeric = argumentCount() === 0 ? 0 : ToNumeric(value);
  const number = typeof numeric === "bigint" ? kernel.bigIntToNumber(numeric) : numeric;
  if (new.target === undefined) return number;
  return createWrapper(number, GetPrototypeFromConstructor(new.target, NumberPrototype));
}

export function isFiniteNumber(value: unknown): boolean {
  fastEntry(numberIsFiniteEntry);
  return typeof value === "number" && value * 0 === 0;
}

export function isNaNNumber(value: unknown): boolean {
  fastEntry(numberIsNaNEntry);
  return typeof value === "number" && !(value <= Infinity);
}

function isInteger(value: unknown): boolean {
  fastEntry(numberIsIntegerEntry);
  return IsIntegralNumber(value);
}

function isSafeInteger(value: unknown): boolean {
  fastEntry(numberIsSafeIntegerEntry);
  return IsIntegralNumber(value) && value <= MAX_SAFE_INTEGER && value >= -MAX_SAFE_INTEGER;
}

function thisNumber(receiver: unknown, method: string): number {
  return typeof receiver === "number" ? receiver : thisPrimitive(receiver, "number", "Number", method);
}

/** Also charges for the formatting that follows. */
function requireDigits(digits: number, least: number, subject: string): void {
  if (digits < least || digits > MAX_DIGITS) throw rangeError(`${subject} argument must be between ${least} and 100`);
  kernel.charge(FORMAT_COST);
}

function toExponential(this: unknown, fractionDigits: unknown): string {
  fastEntry(toExponentialEntry);
  const value = thisNumber(this, "toExponential");
  const digits = ToIntegerOrInfinity(fractionDigits);
  if (!isFiniteNumber(value)) return `${value}`;
  requireDigits(digits, 0, "toExponential()");
  return host.formatExponential(value, fractionDigits === undefined ? undefined : digits);
}

function toFixed(this: unknown, fractionDigits: unknown): string {
  fastEntry(toFixedEntry);
  const value = thisNumber(this, "toFixed");
  const digits = ToIntegerOrInfinity(fractionDigits);
  requireDigits(digits, 0, "toFixed() digits");
  return host.formatFixed(value, digits);
}

function toPrecision(this: unknown, precision: unknown): string {
  fastEntry(toPrecisionEntry);
  const value = thisNumber(this, "toPrecision");
  if (precision === undefined) return `${value}`;
  const digits = ToIntegerOrInfinity(precision);
  if (!isFiniteNumber(value)) return `${value}`;
  requireDigits(digits, 1, "toPrecision()");
  return host.formatPrecision(value, digits);
}

export function toRadix(value: unknown): number {
  const radix = value === undefined ? 10 : ToIntegerOrInfinity(value);
  if (radix < 2 || radix > 36) throw rangeError("toString() radix argument must be between 2 and 36");
  return radix;
}

function numberToString(this: unknown, givenRadix: unknown): string {
  fastEntry(numberToStringEntry);
  const value = thisNumber(this, "toString");
  const radix = toRadix(givenRadix);
  if (radix === 10) return `${value}`;
  kernel.charge(FORMAT_COST);
  return host.formatRadix(value, radix);
}

function numberValueOf(this: unknown): number {
  return thisNumber(this, "valueOf");
}

function numberToLocaleString(this: unknown, locales: unknown = undefined, options: unknown = undefined): string {
  return host.formatLocaleNumber(thisNumber(this, "toLocaleString"), localeList(locales), localeOptions(options));
}

defineConstructor(NumberConstructor, "Number", NumberPrototype);
defineMethods(NumberConstructor, {
  isFinite: isFiniteNumber,
  isInteger,
  isNaN: isNaNNumber,
  isSafeInteger,
  parseFloat: globalParseFloat,
  parseInt: globalParseInt,
});
defineConstants(NumberConstructor, {
  MAX_VALUE: 1.7976931348623157e308,
  MIN_VALUE: 5e-324,
  NaN,
  NEGATIVE_INFINITY: -Infinity,
  POSITIVE_INFINITY: Infinity,
  MAX_SAFE_INTEGER,
  MIN_SAFE_INTEGER: -MAX_SAFE_INTEGER,
  EPSILON: 2.220446049250313e-16,
});
defineMethods(NumberPrototype, {
  toExponential,
  toFixed,
  toPrecision,
  toString: numberToString,
  valueOf: numberValueOf,
  toLocaleString: numberToLocaleString,
});
defineGlobal("Number", NumberConstructor);
