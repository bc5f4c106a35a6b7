/** The standard formats of dates, for years of four digits. The host has all others. */

import { type f64, type i32, lessUnsigned, load32, store8, store32, toF64 } from "@flatplane/kernel-compiler/machine";
import { DateField, JSDate, MISS, SCRATCH, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { hasType, lengthOf, load } from "@flatplane/layout/kernel";
import {
  charactersOf,
  codeUnitAt,
  type FlatString,
  numberValue,
  POINT,
  stringFromCharacters,
  writeDigits,
  ZERO,
} from "@flatplane/objects/kernel";
import { makeDate, makeDay, timeField, universalTime } from "./dates.ts";

const ISO_LENGTH = 24;
const MAX_FRACTION_END = 29;
const DATE_STRING_LENGTH = 15;
const UTC_STRING_LENGTH = 29;
const DAYS_IN_WEEK = 7;
const MS_PER_MINUTE: f64 = 60_000.0;
const SPACE = 0x20;
const PLUS = 0x2b;
const COMMA = 0x2c;
const DASH = 0x2d;
const COLON = 0x3a;
const UPPER_T = 0x54;
const UPPER_Z = 0x5a;
/** " GMT", as a word. */
const GMT = 0x544d4720;

/** Writes a DateField in `count` digits, and then a separator. Gives the end. */
function writeField(at: i32, time: f64, field: i32, count: i32, separator: i32): i32 {
  writeDigits(at, count, timeField(time, field) + (field === DateField.Month ? 1 : 0));
  store8(at + count, 0, separator);
  return at + count + 1;
}

function writeClock(at: i32, time: f64, separator: i32): i32 {
  const minutes = writeField(at, time, DateField.Hours, 2, COLON);
  return writeField(writeField(minutes, time, DateField.Minutes, 2, COLON), time, DateField.Seconds, 2, separator);
}

/** `names` has three letters for each day of the week, and then for each month. */
function writeName(at: i32, time: f64, field: i32, names: FlatString, separator: i32): i32 {
  const index = timeField(time, field) + (field === DateField.Month ? DAYS_IN_WEEK : 0);
  store32(at, 0, load32(charactersOf(names) + 3 * index));
  store8(at, 3, separator);
  return at + 4;
}

/** @inline */
function hasPlainYear(time: f64): boolean {
  return time >= -62_167_219_200_000.0 && time < 253_402_300_800_000.0;
}

/** https://tc39.es/ecma262/#sec-date-time-string-format */
export function toIsoStringEntry(date: Value): Value {
  if (!hasType(date, Type.JSDate)) return MISS;
  const time = numberValue(load(date, JSDate.time));
  if (!hasPlainYear(time)) return MISS;
  let at = writeField(SCRATCH, time, DateField.FullYear, 4, DASH);
  at = writeField(at, time, DateField.Month, 2, DASH);
  at = writeField(at, time, DateField.Date, 2, UPPER_T);
  writeField(writeClock(at, time, POINT), time, DateField.Milliseconds, 3, UPPER_Z);
  return stringFromCharacters(SCRATCH, 0, ISO_LENGTH);
}

/** Undefined leaves it to the host. https://tc39.es/ecma262/#sec-datestring */
export function writeDateString(time: f64, names: FlatString): Value {
  if (!hasPlainYear(time)) return UNDEFINED;
  let at = writeName(SCRATCH, time, DateField.Day, names, SPACE);
  at = writeName(at, time, DateField.Month, names, SPACE);
  writeField(writeField(at, time, DateField.Date, 2, SPACE), time, DateField.FullYear, 4, SPACE);
  return stringFromCharacters(SCRATCH, 0, DATE_STRING_LENGTH);
}

/** Undefined leaves it to the host. https://tc39.es/ecma262/#sec-date.prototype.toutcstring */
export function writeUtcString(time: f64, names: FlatString): Value {
  if (!hasPlainYear(time)) return UNDEFINED;
  let at = writeName(SCRATCH, time, DateField.Day, names, COMMA);
  store8(at, 0, SPACE);
  at = writeField(at + 1, time, DateField.Date, 2, SPACE);
  at = writeName(at, time, DateField.Month, names, SPACE);
  at = writeField(at, time, DateField.FullYear, 4, SPACE);
  store32(writeClock(at, time, SPACE) - 1, 0, GMT);
  return stringFromCharacters(SCRATCH, 0, UTC_STRING_LENGTH);
}

/** @inline */
function hasUnitAt(text: FlatString, at: i32, unit: i32): boolean {
  return at < lengthOf(text) && codeUnitAt(text, at) === unit;
}

/** NaN unless there are `count` digits, whose value is from `least` to `most`. */
function readDigits(text: FlatString, at: i32, count: i32, least: i32, most: i32): f64 {
  if (at + count > lengthOf(text)) return Number.NaN;
  let value = 0;
  for (let index = at; index < at + count; index++) {
    const digit = codeUnitAt(text, index) - ZERO;
    if (!lessUnsigned(digit, 10)) return Number.NaN;
    value = value * 10 + digit;
  }
  return value >= least && value <= most ? toF64(value) : Number.NaN;
}

/** Two digits after a separator. */
function readField(text: FlatString, at: i32, separator: i32, least: i32, most: i32): f64 {
  return hasUnitAt(text, at, separator) ? readDigits(text, at + 1, 2, least, most) : Number.NaN;
}

/** Applies the zone that ends the text from `at` on. With none, the time is local. */
function applyZone(time: f64, text: FlatString, at: i32): f64 {
  const rest = lengthOf(text) - at;
  if (rest === 0) return universalTime(time);
  if (rest === 1 && hasUnitAt(text, at, UPPER_Z)) return time;
  if (rest !== 6) return Number.NaN;
  const isBehind = hasUnitAt(text, at, DASH);
  const minutes = readField(text, at, isBehind ? DASH : PLUS, 0, 23) * 60.0 + readField(text, at + 3, COLON, 0, 59);
  return time + (isBehind ? minutes : -minutes) * MS_PER_MINUTE;
}

/** The time of an ISO date that has its day. NaN leaves the text to the host. */
export function parseIsoDate(text: FlatString): f64 {
  const day = makeDay(
    readDigits(text, 0, 4, 0, 9999),
    readField(text, 4, DASH, 1, 12) - 1.0,
    readField(text, 7, DASH, 1, 31),
  );
  if (lengthOf(text) <= 10) return makeDate(day, 0.0, 0.0, 0.0, 0.0);
  // With a space before the time, a year that starts with a zero is read in other ways.
  const separator = hasUnitAt(text, 10, SPACE) && !hasUnitAt(text, 0, ZERO) ? SPACE : UPPER_T;
  let at = 16;
  let seconds = 0.0;
  let milliseconds = 0.0;
  if (hasUnitAt(text, at, COLON)) {
    seconds = readField(text, at, COLON, 0, 59);
    at += 3;
    if (hasUnitAt(text, at, POINT)) {
      milliseconds = readDigits(text, at + 1, 3, 0, 999);
      at += 4;
      // Finer digits are dropped.
      while (at < MAX_FRACTION_END && readDigits(text, at, 1, 0, 9) >= 0) at++;
    }
  }
  const time = makeDate(
    day,
    readField(text, 10, separator, 0, 23),
    readField(text, 13, COLON, 0, 59),
    seconds,
    milliseconds,
  );
  return applyZone(time, text, at);
}
