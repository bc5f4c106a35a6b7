/** The ISO format of dates, for years of four digits. https://tc39.es/ecma262/#sec-date-time-string-format */

import { type f64, type i32, lessUnsigned, store8, toF64 } from "@flatplane/kernel-compiler/machine";
import { DateField, JSDate, Latin1String, MISS, Type, type Value } from "@flatplane/layout";
import { hasType, lengthOf, load } from "@flatplane/layout/kernel";
import { allocateShortString, codeUnitAt, type FlatString, numberValue, writeDigits } from "@flatplane/objects/kernel";
import { makeDate, makeDay, timeField } from "./dates.ts";

const FULL_LENGTH = 24;
const DAY_LENGTH = 10;
const SECONDS_LENGTH = 20;
const DASH = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const UPPER_T = 0x54;
const UPPER_Z = 0x5a;

/** @inline */
function writeField(at: i32, count: i32, value: i32, separator: i32): void {
  writeDigits(at, count, value);
  store8(at + count, 0, separator);
}

export function toIsoStringEntry(date: Value): Value {
  if (!hasType(date, Type.JSDate)) return MISS;
  const time = numberValue(load(date, JSDate.time));
  const year = Number.isNaN(time) ? -1 : timeField(time, DateField.FullYear);
  if (!lessUnsigned(year, 10_000)) return MISS;
  const text = allocateShortString(FULL_LENGTH, 0);
  const start = text + Latin1String.TAIL;
  writeField(start, 4, year, DASH);
  writeField(start + 5, 2, timeField(time, DateField.Month) + 1, DASH);
  writeField(start + 8, 2, timeField(time, DateField.Date), UPPER_T);
  writeField(start + 11, 2, timeField(time, DateField.Hours), COLON);
  writeField(start + 14, 2, timeField(time, DateField.Minutes), COLON);
  writeField(start + 17, 2, timeField(time, DateField.Seconds), POINT);
  writeField(start + 20, 3, timeField(time, DateField.Milliseconds), UPPER_Z);
  return text;
}

/** NaN unless the digits are from `least` to `most`, and the separator or the end of the text follows. */
function readField(text: FlatString, at: i32, count: i32, least: i32, most: i32, separator: i32): f64 {
  let value = 0;
  for (let index = at; index < at + count; index++) {
    const digit = codeUnitAt(text, index) - ZERO;
    if (!lessUnsigned(digit, 10)) return Number.NaN;
    value = value * 10 + digit;
  }
  const isSeparated = at + count === lengthOf(text) || codeUnitAt(text, at + count) === separator;
  return isSeparated && value >= least && value <= most ? toF64(value) : Number.NaN;
}

/** The time of a day, or of a moment in UTC with its seconds. NaN leaves the text to the host. */
export function parseIsoDate(text: FlatString): f64 {
  const length = lengthOf(text);
  if (length !== DAY_LENGTH && length !== SECONDS_LENGTH && length !== FULL_LENGTH) return Number.NaN;
  const year = readField(text, 0, 4, 0, 9999, DASH);
  const day = makeDay(year, readField(text, 5, 2, 1, 12, DASH) - 1.0, readField(text, 8, 2, 1, 31, UPPER_T));
  if (length === DAY_LENGTH) return makeDate(day, 0.0, 0.0, 0.0, 0.0);
  const seconds = readField(text, 17, 2, 0, 59, length === FULL_LENGTH ? POINT : UPPER_Z);
  const milliseconds = length === FULL_LENGTH ? readField(text, 20, 3, 0, 999, UPPER_Z) : 0.0;
  return makeDate(
    day,
    readField(text, 11, 2, 0, 23, COLON),
    readField(text, 14, 2, 0, 59, COLON),
    seconds,
    milliseconds,
  );
}
