/** https://tc39.es/ecma262/#sec-date-objects */

import { DateField, JSDate, Symbols, Type } from "@flatplane/layout";
import type { DateMethod } from "../../host/dates.ts";
import type { LocaleDateMethod } from "../../host/locales.ts";
import { toIsoStringEntry } from "../../kernel/date-text.ts";
import { dateTimeEntry } from "../../kernel/dates.ts";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { fastEntry, type GuestValue, getField, hasType, host, IsObject, kernel } from "../macros.ts";
import { isFiniteNumber, isNaNNumber } from "../number/number.ts";
import { OrdinaryToPrimitive, ToObject, ToPrimitive } from "../operations/conversions.ts";
import {
  defineConstructor,
  defineGlobal,
  defineHidden,
  defineMethods,
  defineReadOnly,
  nameFunction,
} from "../operations/define.ts";
import { describe, incompatibleReceiver, rangeError, typeError } from "../operations/errors.ts";
import { Invoke, OrdinaryCreateFromConstructor } from "../operations/functions.ts";
import { localeList, localeOptions } from "../operations/locales.ts";
import { defineFields, MakeFullYear, readField, setTimeValue, thisTime, writeFields } from "./fields.ts";

const FIELD_COUNT = 7;
const MS_PER_MINUTE = 60_000;
const TEXT_COST = 100;
/** Only padding or a comment could make a date this long. */
const MAX_DATE_TEXT = 65_536;

export const DatePrototype = OrdinaryObjectCreate(ObjectPrototype);

function DateConstructor(...values: GuestValue[]): unknown {
  if (new.target === undefined) return format(host.now(), "toString");
  let time: number;
  if (values.length === 0) time = host.now();
  else if (values.length === 1) time = timeOfValue(values[0]);
  else time = kernel.universalTime(timeOfArguments(values));
  const date = OrdinaryCreateFromConstructor(new.target, DatePrototype, Type.JSDate);
  setTimeValue(date, time);
  return date;
}

function timeOfValue(value: unknown): number {
  if (typeof value === "number") return value;
  if (hasType(value, Type.JSDate)) return getField(value, JSDate.time);
  const primitive = ToPrimitive(value);
  return typeof primitive === "string" ? parse(primitive) : +primitive;
}

function timeOfArguments(values: readonly number[]): number {
  const fields = [0, 0, 1, 0, 0, 0, 0];
  if (values.length === 0) return NaN;
  for (let index = 0; index < values.length && index < FIELD_COUNT; index++) fields[index] = +values[index];
  fields[0] = MakeFullYear(fields[0]);
  return kernel.composeTime(fields, 0);
}

function now(): number {
  return kernel.timeClip(host.now());
}

function parse(value: unknown): number {
  const text = `${value}`;
  const time = kernel.parseIsoDate(text);
  if (!isNaNNumber(time)) return time;
  if (text.length > MAX_DATE_TEXT) return NaN;
  kernel.charge(TEXT_COST + text.length);
  return host.parseDate(text);
}

function UTC(...values: number[]): number {
  return kernel.timeClip(timeOfArguments(values));
}

function format(time: number, method: DateMethod): string {
  kernel.charge(TEXT_COST);
  return host.formatDate(time, method);
}

function formatter(method: DateMethod): unknown {
  return function (this: unknown): string {
    return format(thisTime(this), method);
  };
}

function digits(value: number, count: number): string {
  const text = `${value}`;
  return text.length < count ? kernel.substring("000", 0, count - text.length) + text : text;
}

/** https://tc39.es/ecma262/#sec-datestring, or the same parts in the order of `toUTCString`. */
function calendarText(date: unknown, local: boolean): string {
  const weekday = 3 * readField(date, DateField.Day, local);
  const month = 3 * readField(date, DateField.Month, local);
  const year = readField(date, DateField.FullYear, local);
  const dayName = kernel.substring("SunMonTueWedThuFriSat", weekday, weekday + 3);
  const monthName = kernel.substring("JanFebMarAprMayJunJulAugSepOctNovDec", month, month + 3);
  const day = digits(readField(date, DateField.Date, local), 2);
  const yearText = year < 0 ? `-${digits(-year, 4)}` : digits(year, 4);
  return local ? `${dayName} ${monthName} ${day} ${yearText}` : `${dayName}, ${day} ${monthName} ${yearText}`;
}

function toDateString(this: unknown): string {
  return isNaNNumber(thisTime(this)) ? "Invalid Date" : calendarText(this, true);
}

function toUTCString(this: unknown): string {
  if (isNaNNumber(thisTime(this))) return "Invalid Date";
  const hours = digits(readField(this, DateField.Hours, false), 2);
  const minutes = digits(readField(this, DateField.Minutes, false), 2);
  const seconds = digits(readField(this, DateField.Seconds, false), 2);
  return `${calendarText(this, false)} ${hours}:${minutes}:${seconds} GMT`;
}

function localeFormatter(method: LocaleDateMethod): unknown {
  return function (this: unknown, locales: unknown = undefined, options: unknown = undefined): string {
    return host.formatLocaleDate(thisTime(this), method, localeList(locales), localeOptions(options));
  };
}

function toISOString(this: unknown): string {
  fastEntry(toIsoStringEntry);
  const time = thisTime(this);
  if (isNaNNumber(time)) throw rangeError("Invalid time value");
  return format(time, "toISOString");
}

function toJSON(this: unknown, _key: unknown): unknown {
  const object = ToObject(this);
  const time = ToPrimitive(object, "number");
  return typeof time === "number" && !isFiniteNumber(time) ? null : Invoke(object, "toISOString");
}

function getTime(this: unknown): number {
  fastEntry(dateTimeEntry);
  return thisTime(this);
}

function dateValueOf(this: unknown): number {
  fastEntry(dateTimeEntry);
  return thisTime(this);
}

function setTime(this: unknown, time: number): number {
  thisTime(this);
  return setTimeValue(this, +time);
}

function getTimezoneOffset(this: unknown): number {
  const time = thisTime(this);
  return kernel.mathTrunc((time - kernel.localTime(time)) / MS_PER_MINUTE) + 0;
}

function getYear(this: unknown): number {
  return readField(this, DateField.FullYear, true) - 1900;
}

function setYear(this: unknown, year: number): number {
  return writeFields(this, thisTime(this), DateField.FullYear, 1, [MakeFullYear(+year)], true);
}

function dateToPrimitive(this: unknown, hint: unknown): unknown {
  if (!IsObject(this)) throw incompatibleReceiver("Date.prototype[Symbol.toPrimitive]", this);
  if (hint === "number") return OrdinaryToPrimitive(this, "number");
  if (hint === "string" || hint === "default") return OrdinaryToPrimitive(this, "string");
  throw typeError(`Invalid hint: ${describe(hint)}`);
}

defineReadOnly(DateConstructor, "length", FIELD_COUNT);
defineConstructor(DateConstructor, "Date", DatePrototype);
defineMethods(DateConstructor, { now, parse, UTC });
defineReadOnly(UTC, "length", FIELD_COUNT);
defineMethods(DatePrototype, {
  toString: formatter("toString"),
  toDateString,
  toTimeString: formatter("toTimeString"),
  toUTCString,
  toLocaleString: localeFormatter("toLocaleString"),
  toLocaleDateString: localeFormatter("toLocaleDateString"),
  toLocaleTimeString: localeFormatter("toLocaleTimeString"),
  toISOString,
  toJSON,
  getTime,
  setTime,
  getTimezoneOffset,
  getYear,
  setYear,
  valueOf: dateValueOf,
});
defineFields(DatePrototype);
defineHidden(DatePrototype, "toGMTString", DatePrototype.toUTCString);
nameFunction(dateToPrimitive, "[Symbol.toPrimitive]");
defineReadOnly(DatePrototype, Symbols.toPrimitive, dateToPrimitive);
defineGlobal("Date", DateConstructor);
