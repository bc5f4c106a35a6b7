/** https://tc39.es/ecma262/#sec-date-objects */

import { DateField, JSDate, Protectors, Symbols, Type } from "@flatplane/layout";
import type { DateMethod } from "../../host/dates.ts";
import type { LocaleDateMethod } from "../../host/locales.ts";
import { toIsoStringEntry } from "../../kernel/date-text.ts";
import { dateTimeEntry } from "../../kernel/dates.ts";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { argumentCount, fastEntry, getField, hasType, host, IsObject, kernel } from "../macros.ts";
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
import { GetPrototypeFromConstructor, Invoke } from "../operations/functions.ts";
import { localeList, localeOptions } from "../operations/locales.ts";
import { defineFields, MakeFullYear, readField, setTimeValue, thisTime, writeFields } from "./fields.ts";

const MS_PER_MINUTE = 60_000;
const TEXT_COST = 100;
/** Only padding or a comment could make a date this long. */
const MAX_DATE_TEXT = 65_536;

const CALENDAR_NAMES = "SunMonTueWedThuFriSatJanFebMarAprMayJunJulAugSepOctNovDec";

const DatePrototype = OrdinaryObjectCreate(ObjectPrototype);

export const DateShape = kernel.createShape(DatePrototype, Type.JSDate, 0, 0);

function DateConstructor(
  first: number,
  month: number,
  day: number,
  hours: number,
  minutes: number,
  seconds: number,
  milliseconds: number,
): unknown {
  const target: unknown = new.target;
  if (target === undefined) return format(host.now(), "toString");
  const count = argumentCount();
  let time: number;
  if (count === 0) time = host.now();
  else if (count === 1) time = typeof first === "number" ? first : timeOfValue(first);
  else time = kernel.universalTime(timeOfFields(count, first, month, day, hours, minutes, seconds, milliseconds));
  if (target === DateConstructor) return kernel.createDate(DateShape, time);
  return kernel.createDate(
    kernel.createShape(GetPrototypeFromConstructor(target, DatePrototype), Type.JSDate, 0, 0),
    time,
  );
}

function timeOfValue(value: unknown): number {
  if (hasType(value, Type.JSDate)) return getField(value, JSDate.time);
  const primitive = ToPrimitive(value);
  return typeof primitive === "string" ? parse(primitive) : +primitive;
}

/** Only the first `count` were given. */
function timeOfFields(
  count: number,
  year: number,
  month: number,
  day: number,
  hours: number,
  minutes: number,
  seconds: number,
  milliseconds: number,
): number {
  return kernel.makeDate(
    kernel.makeDay(MakeFullYear(+year), count > 1 ? +month : 0, count > 2 ? +day : 1),
    count > 3 ? +hours : 0,
    count > 4 ? +minutes : 0,
    count > 5 ? +seconds : 0,
    count > 6 ? +milliseconds : 0,
  );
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

function UTC(
  year: number,
  month: number,
  day: number,
  hours: number,
  minutes: number,
  seconds: number,
  milliseconds: number,
): number {
  return kernel.timeClip(timeOfFields(argumentCount(), year, month, day, hours, minutes, seconds, milliseconds));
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

function toDateString(this: unknown): string {
  const time = thisTime(this);
  return kernel.writeDateString(kernel.localTime(time), CALENDAR_NAMES) ?? format(time, "toDateString");
}

function toUTCString(this: unknown): string {
  const time = thisTime(this);
  return kernel.writeUtcString(time, CALENDAR_NAMES) ?? format(time, "toUTCString");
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
  return writeFields(this, thisTime(this), true, DateField.FullYear, 1, MakeFullYear(+year));
}

function dateToPrimitive(this: unknown, hint: unknown): unknown {
  if (!IsObject(this)) throw incompatibleReceiver("Date.prototype[Symbol.toPrimitive]", this);
  if (hint === "number") return OrdinaryToPrimitive(this, "number");
  if (hint === "string" || hint === "default") return OrdinaryToPrimitive(this, "string");
  throw typeError(`Invalid hint: ${describe(hint)}`);
}

defineConstructor(DateConstructor, "Date", DatePrototype);
defineMethods(DateConstructor, { now, parse, UTC });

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

kernel.protect(DatePrototype, Symbols.toPrimitive, Protectors.dateValue);
kernel.protect(DatePrototype, "valueOf", Protectors.dateValue);
