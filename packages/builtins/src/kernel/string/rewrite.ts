/** Frameless entries of the methods that make a string from others: replacing, repeating and padding. */

import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, MAX_STRING_LENGTH, MISS, UNDEFINED, type Value } from "@flatplane/layout";
import {
  charge,
  chargeAndPoll,
  isNumber,
  isSentinel,
  isSmi,
  isString,
  lengthOf,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  characterString,
  codeUnitAt,
  concatenate,
  type FlatString,
  flatten,
  numberToString,
  substring,
} from "@flatplane/objects/kernel";
import { appendRange, appendString, createBuilder, finishBuilder } from "./builder.ts";
import { findString } from "./search.ts";
import { cycleString } from "./transform.ts";
import { NOT_FOUND, TERMINATED } from "./two-way.ts";

/** No result of texts this short is too long. */
const MAX_LENGTH = 2048;
const SPACE = 0x20;
const DOLLAR = 0x24;

/** The flat string, or a sentinel. */
function shortText(value: Value): FlatString {
  return isString(value) && lengthOf(value) <= MAX_LENGTH ? flatten(value) : MISS;
}

function replaceEvery(text: FlatString, needle: FlatString, replacement: FlatString, first: i32): Value {
  const builder = createBuilder(lengthOf(text));
  let copied = 0;
  for (let position = first; position !== NOT_FOUND; position = findString(text, needle, copied)) {
    if (position === TERMINATED || chargeAndPoll(2)) return EXCEPTION;
    if (isSentinel(appendRange(builder, text, copied, position)) || isSentinel(appendString(builder, replacement)))
      return MISS;
    copied = position + lengthOf(needle);
  }
  return finishBuilder(builder, text, copied);
}

function replacePlainly(receiver: Value, pattern: Value, template: Value, all: boolean): Value {
  const needle = shortText(pattern);
  if (isSentinel(needle) || lengthOf(needle) === 0) return MISS;
  const text = isString(receiver) && lengthOf(receiver) <= MAX_STRING_LENGTH - MAX_LENGTH ? flatten(receiver) : MISS;
  const replacement = isNumber(template) ? numberToString(template) : shortText(template);
  if (isSentinel(text) || isSentinel(replacement)) return MISS;
  const position = findString(text, needle, 0);
  if (position < 0) return position === TERMINATED ? EXCEPTION : text;
  for (let index = 0; index < lengthOf(replacement); index++)
    if (codeUnitAt(replacement, index) === DOLLAR) return MISS;
  charge(lengthOf(replacement) >> 2);
  if (all) return replaceEvery(text, needle, replacement, position);
  const start = concatenate(substring(text, 0, position), replacement);
  return concatenate(start, substring(text, position + lengthOf(needle), lengthOf(text)));
}

export function stringReplaceEntry(receiver: Value, pattern: Value, template: Value): Value {
  return isString(pattern) ? replacePlainly(receiver, pattern, template, false) : MISS;
}

export function stringReplaceAllEntry(receiver: Value, pattern: Value, template: Value): Value {
  return replacePlainly(receiver, pattern, template, true);
}

export function stringRepeatEntry(receiver: Value, count: Value): Value {
  const text = shortText(receiver);
  if (isSentinel(text) || !isSmi(count) || !lessUnsigned(smiValue(count), MAX_LENGTH)) return MISS;
  return cycleString(text, lengthOf(text) * smiValue(count));
}

function pad(receiver: Value, maxLength: Value, fillString: Value, atStart: boolean): Value {
  const filler = fillString === UNDEFINED ? characterString(SPACE) : shortText(fillString);
  if (isSentinel(filler) || !isString(receiver) || !isSmi(maxLength) || smiValue(maxLength) > MAX_LENGTH) return MISS;
  const missing = smiValue(maxLength) - lengthOf(receiver);
  if (missing <= 0 || lengthOf(filler) === 0) return receiver;
  const padding = cycleString(filler, missing);
  if (isSentinel(padding)) return padding;
  return atStart ? concatenate(padding, receiver) : concatenate(receiver, padding);
}

export function stringPadStartEntry(receiver: Value, maxLength: Value, fillString: Value): Value {
  return pad(receiver, maxLength, fillString, true);
}

export function stringPadEndEntry(receiver: Value, maxLength: Value, fillString: Value): Value {
  return pad(receiver, maxLength, fillString, false);
}
