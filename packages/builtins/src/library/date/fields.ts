/** Date.prototype's getters and setters, which differ only in their field and their zone. */

import { DateField, JSDate, Type } from "@flatplane/layout";
import { argumentCount, getField, hasType, kernel, setField } from "../macros.ts";
import { isNaNNumber } from "../number/number.ts";
import { defineMethods, defineReadOnly } from "../operations/define.ts";
import { typeError } from "../operations/errors.ts";

export function thisTime(receiver: unknown): number {
  if (!hasType(receiver, Type.JSDate)) throw typeError("this is not a Date object.");
  return getField(receiver, JSDate.time);
}

export function setTimeValue(date: unknown, time: number): number {
  const clipped = kernel.timeClip(time);
  setField(date, JSDate.time, clipped);
  return clipped;
}

/** https://tc39.es/ecma262/#sec-makefullyear */
export function MakeFullYear(year: number): number {
  return year > -1 && year < 100 ? 1900 + kernel.mathTrunc(year) : year;
}

export function readField(receiver: unknown, field: number, local: boolean): number {
  return hasType(receiver, Type.JSDate) ? kernel.dateField(receiver, field, local) : thisTime(receiver);
}

/** Replaces `count` fields of `time`, which the receiver had, from `first` on. */
export function writeFields(
  receiver: unknown,
  time: number,
  local: boolean,
  first: number,
  count: number,
  a: number,
  b = 0,
  c = 0,
  d = 0,
): number {
  const isValid = !isNaNNumber(time);
  if (!isValid && first !== DateField.FullYear) return NaN;
  const changed = kernel.replaceFields(!isValid ? 0 : local ? kernel.localTime(time) : time, first, count, a, b, c, d);
  return setTimeValue(receiver, local ? kernel.universalTime(changed) : changed);
}

function defineField(prototype: object, name: string, field: number, local: boolean): void {
  const stem = local ? name : `UTC${name}`;
  function getter(this: unknown): number {
    return readField(this, field, local);
  }
  defineMethods(prototype, { [`get${stem}`]: getter });
  if (field === DateField.Day) return;
  const count = (field <= DateField.Date ? DateField.Date : DateField.Milliseconds) - field + 1;
  function setter(this: unknown, a: number, b: number, c: number, d: number): number {
    const time = thisTime(this);
    const given = argumentCount() > count ? count : argumentCount() || 1;
    return writeFields(this, time, local, field, given, +a, given > 1 ? +b : 0, given > 2 ? +c : 0, given > 3 ? +d : 0);
  }
  defineMethods(prototype, { [`set${stem}`]: setter });
  defineReadOnly(setter, "length", count);
}

export function defineFields(prototype: object): void {
  const names = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds", "Day"];
  for (let field = 0; field < names.length; field++) {
    defineField(prototype, names[field], field, true);
    defineField(prototype, names[field], field, false);
  }
}
