/** Calendar arithmetic. https://tc39.es/ecma262/#sec-overview-of-date-objects-and-definitions-of-abstract-operations */

import { external, type f64, type i32, lessUnsigned, saturateToI32, toF64 } from "@flatplane/kernel-compiler/machine";
import { DateField, JSDate, MISS, NAN, Type, type Value } from "@flatplane/layout";
import { charge, hasType, initialize, load, smi } from "@flatplane/layout/kernel";
import { createObject, numberValue, toF64Value } from "@flatplane/objects/kernel";

const hostZoneOffset = external<(time: f64) => f64>("hostZoneOffset");

const MS_PER_DAY: f64 = 86_400_000.0;
const MAX_TIME: f64 = 8.64e15;
/** No date in a year beyond this is valid, and day numbers up to it fit an i32. */
const MAX_YEAR: f64 = 1_000_000.0;

// Counting years from March puts the leap day last. The count starts whole eras ago, so that it is never negative.
const DAYS_PER_ERA = 146_097;
const YEARS_PER_ERA = 400;
const ERAS_BEFORE_ZERO = 2501;
const DAYS_BEFORE_EPOCH = ERAS_BEFORE_ZERO * DAYS_PER_ERA + 719_468;

/** @inline */
function daysBeforeYear(year: i32): i32 {
  return year * 365 + (year >> 2) - ((year / 100) | 0) + ((year / 400) | 0);
}

/** @inline */
function daysBeforeMonth(monthFromMarch: i32): i32 {
  return ((153 * monthFromMarch + 2) / 5) | 0;
}

function calendarField(day: i32, field: i32): i32 {
  const days = day + DAYS_BEFORE_EPOCH;
  let year = saturateToI32(toF64(days) / 365.2425) + 1;
  while (daysBeforeYear(year) > days) year--;
  const dayOfYear = days - daysBeforeYear(year);
  const month = ((5 * dayOfYear + 2) / 153) | 0;
  if (field === DateField.Date) return dayOfYear - daysBeforeMonth(month) + 1;
  if (field === DateField.Month) return (month + 2) % 12;
  return year - ERAS_BEFORE_ZERO * YEARS_PER_ERA + (month >= 10 ? 1 : 0);
}

/** A DateField of a finite time. */
export function timeField(time: f64, field: i32): i32 {
  const day = Math.floor(time / MS_PER_DAY);
  const clock = saturateToI32(time - day * MS_PER_DAY);
  switch (field) {
    case DateField.Hours:
      return (clock / 3_600_000) | 0;
    case DateField.Minutes:
      return ((clock / 60_000) | 0) % 60;
    case DateField.Seconds:
      return ((clock / 1000) | 0) % 60;
    case DateField.Milliseconds:
      return clock % 1000;
    case DateField.Day:
      return ((saturateToI32(day) % 7) + 11) % 7;
    default:
      return calendarField(saturateToI32(day), field);
  }
}

/** https://tc39.es/ecma262/#sec-makeday */
export function makeDay(year: f64, month: f64, date: f64): f64 {
  const fromMarch = Math.trunc(month) - 2.0;
  const carried = Math.floor(fromMarch / 12.0);
  const wholeYear = Math.trunc(year) + carried;
  if (!(Math.abs(wholeYear) <= MAX_YEAR)) return Number.NaN;
  const before = daysBeforeYear(saturateToI32(wholeYear) + ERAS_BEFORE_ZERO * YEARS_PER_ERA) - DAYS_BEFORE_EPOCH;
  return toF64(before + daysBeforeMonth(saturateToI32(fromMarch - carried * 12.0) % 12)) + Math.trunc(date) - 1.0;
}

/** MakeDate of a day and of MakeTime. Where they would give NaN, it may give an infinity. */
export function makeDate(day: f64, hours: f64, minutes: f64, seconds: f64, milliseconds: f64): f64 {
  const clock = Math.trunc(hours) * 3_600_000.0 + Math.trunc(minutes) * 60_000.0 + Math.trunc(seconds) * 1000.0;
  return day * MS_PER_DAY + (clock + Math.trunc(milliseconds));
}

/** https://tc39.es/ecma262/#sec-timeclip */
export function timeClip(time: f64): f64 {
  return Math.abs(time) <= MAX_TIME ? Math.trunc(time) + 0.0 : Number.NaN;
}

/** https://tc39.es/ecma262/#sec-localtime */
export function localTime(time: f64): f64 {
  charge(4);
  return Number.isNaN(time) ? time : time + hostZoneOffset(time);
}

/** A local time that is skipped or repeated takes the offset from before the change. https://tc39.es/ecma262/#sec-utc-t */
export function universalTime(local: f64): f64 {
  if (!(Math.abs(local) <= MAX_TIME + MS_PER_DAY)) return Number.NaN;
  charge(8);
  const before = hostZoneOffset(local - MS_PER_DAY);
  const after = hostZoneOffset(local - before);
  return after !== before && hostZoneOffset(local - after) === after ? local - after : local - before;
}

export function dateTimeEntry(receiver: Value): Value {
  return hasType(receiver, Type.JSDate) ? load(receiver, JSDate.time) : MISS;
}

/** A DateField of a Date, or NaN. */
export function dateField(date: Value, field: i32, local: boolean): Value {
  const time = numberValue(load(date, JSDate.time));
  return Number.isNaN(time) ? NAN : smi(timeField(local ? localTime(time) : time, field));
}

/** A finite time, with `count` of its fields from `first` on replaced. They are all of the day, or all of the clock. */
export function replaceFields(time: f64, first: i32, count: i32, a: f64, b: f64, c: f64, d: f64): f64 {
  const given: Replacement = { time, first, count, a, b, c, d };
  const day = Math.floor(time / MS_PER_DAY);
  if (first >= DateField.Hours) {
    const hours = fieldOf(given, DateField.Hours);
    const minutes = fieldOf(given, DateField.Minutes);
    return makeDate(day, hours, minutes, fieldOf(given, DateField.Seconds), fieldOf(given, DateField.Milliseconds));
  }
  const changed = makeDay(
    fieldOf(given, DateField.FullYear),
    fieldOf(given, DateField.Month),
    fieldOf(given, DateField.Date),
  );
  return changed * MS_PER_DAY + (time - day * MS_PER_DAY);
}

interface Replacement {
  time: f64;
  first: i32;
  count: i32;
  a: f64;
  b: f64;
  c: f64;
  d: f64;
}

/** @inline */
function fieldOf(given: Replacement, field: i32): f64 {
  const index = field - given.first;
  if (!lessUnsigned(index, given.count)) return toF64(timeField(given.time, field));
  return index === 0 ? given.a : index === 1 ? given.b : index === 2 ? given.c : given.d;
}

export function createDate(shape: Value, time: f64): Value {
  const date = createObject(shape);
  initialize(date, JSDate.time, toF64Value(timeClip(time)));
  return date;
}
