/** The methods that take characters and ranges out of a string, or put strings side by side. */

import { MAX_STRING_LENGTH } from "@flatplane/layout";
import {
  stringAtEntry,
  stringCharAtEntry,
  stringCharCodeAtEntry,
  stringCodePointAtEntry,
  stringConcatEntry,
  stringSliceEntry,
  stringSubstrEntry,
  stringSubstringEntry,
  stringTrimEntry,
} from "../../kernel/string/entries.ts";
import { stringPadEndEntry, stringPadStartEntry, stringRepeatEntry } from "../../kernel/string/rewrite.ts";
import { StringPrototype } from "../intrinsics.ts";
import { fastEntry, kernel } from "../macros.ts";
import { ThrowInvalidStringLength } from "../operations/calls.ts";
import { clampedIndex, relativeEnd, relativeIndex, ToIntegerOrInfinity, ToLength } from "../operations/conversions.ts";
import { defineHidden, defineMethods, defineReadOnly } from "../operations/define.ts";
import { describe, rangeError } from "../operations/errors.ts";
import { thisText } from "./this-text.ts";

/** https://tc39.es/ecma262/#sec-string.prototype.at */
function at(this: unknown, index: unknown): string | undefined {
  fastEntry(stringAtEntry);
  const text = thisText(this, "at");
  const relative = ToIntegerOrInfinity(index);
  const position = relative < 0 ? text.length + relative : relative;
  return position < 0 || position >= text.length ? undefined : text[position];
}

/** https://tc39.es/ecma262/#sec-string.prototype.charat */
function charAt(this: unknown, index: unknown): string {
  fastEntry(stringCharAtEntry);
  const text = thisText(this, "charAt");
  const position = ToIntegerOrInfinity(index);
  return position < 0 || position >= text.length ? "" : text[position];
}

/** https://tc39.es/ecma262/#sec-string.prototype.charcodeat */
function charCodeAt(this: unknown, index: unknown): number {
  fastEntry(stringCharCodeAtEntry);
  const text = thisText(this, "charCodeAt");
  const position = ToIntegerOrInfinity(index);
  return position < 0 || position >= text.length ? NaN : kernel.codeUnitAt(text, position);
}

/** https://tc39.es/ecma262/#sec-string.prototype.codepointat */
function codePointAt(this: unknown, index: unknown): number | undefined {
  fastEntry(stringCodePointAtEntry);
  const text = thisText(this, "codePointAt");
  const position = ToIntegerOrInfinity(index);
  return position < 0 || position >= text.length ? undefined : kernel.stringCodePointAt(text, position);
}

/** https://tc39.es/ecma262/#sec-string.prototype.slice */
function slice(this: unknown, start: unknown, end: unknown): string {
  fastEntry(stringSliceEntry);
  const text = thisText(this, "slice");
  return kernel.substring(text, relativeIndex(start, text.length), relativeEnd(end, text.length));
}

/** https://tc39.es/ecma262/#sec-string.prototype.substring */
function substring(this: unknown, start: unknown, end: unknown): string {
  fastEntry(stringSubstringEntry);
  const text = thisText(this, "substring");
  const from = clampedIndex(start, text.length);
  const to = end === undefined ? text.length : clampedIndex(end, text.length);
  return from < to ? kernel.substring(text, from, to) : kernel.substring(text, to, from);
}

/** https://tc39.es/ecma262/#sec-string.prototype.substr */
function substr(this: unknown, start: unknown, length: unknown): string {
  fastEntry(stringSubstrEntry);
  const text = thisText(this, "substr");
  const from = relativeIndex(start, text.length);
  return kernel.substring(
    text,
    from,
    length === undefined ? text.length : from + clampedIndex(length, text.length - from),
  );
}

/** https://tc39.es/ecma262/#sec-string.prototype.concat */
function concat(this: unknown, ...values: unknown[]): string {
  fastEntry(stringConcatEntry);
  let text = thisText(this, "concat");
  for (let index = 0; index < values.length; index++) text += `${values[index]}`;
  return text;
}

/** https://tc39.es/ecma262/#sec-string.prototype.repeat */
function repeat(this: unknown, count: unknown): string {
  fastEntry(stringRepeatEntry);
  const text = thisText(this, "repeat");
  const times = ToIntegerOrInfinity(count);
  if (times < 0 || times === Infinity) throw rangeError(`Invalid count value: ${describe(count)}`);
  if (text.length * times > MAX_STRING_LENGTH) ThrowInvalidStringLength();
  return kernel.cycleString(text, text.length * times);
}

/** The padding alone. https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl */
function paddingFor(text: string, maxLength: unknown, fillString: unknown): string {
  const length = ToLength(maxLength);
  if (length <= text.length) return "";
  const filler = fillString === undefined ? " " : `${fillString}`;
  if (filler.length === 0) return "";
  if (length > MAX_STRING_LENGTH) ThrowInvalidStringLength();
  return kernel.cycleString(filler, length - text.length);
}

function padStart(this: unknown, maxLength: unknown, fillString: unknown = undefined): string {
  fastEntry(stringPadStartEntry);
  const text = thisText(this, "padStart");
  return paddingFor(text, maxLength, fillString) + text;
}

function padEnd(this: unknown, maxLength: unknown, fillString: unknown = undefined): string {
  fastEntry(stringPadEndEntry);
  const text = thisText(this, "padEnd");
  return text + paddingFor(text, maxLength, fillString);
}

function trim(this: unknown): string {
  fastEntry(stringTrimEntry);
  return kernel.trimString(thisText(this, "trim"), true, true);
}

function trimStart(this: unknown): string {
  return kernel.trimString(thisText(this, "trimStart"), true, false);
}

function trimEnd(this: unknown): string {
  return kernel.trimString(thisText(this, "trimEnd"), false, true);
}

/** https://tc39.es/ecma262/#sec-string.prototype.iswellformed */
function isWellFormed(this: unknown): boolean {
  return kernel.findLoneSurrogate(thisText(this, "isWellFormed"), 0) < 0;
}

/** https://tc39.es/ecma262/#sec-string.prototype.towellformed */
function toWellFormed(this: unknown): string {
  const text = thisText(this, "toWellFormed");
  const builder = kernel.createBuilder(text.length);
  for (let copied = 0; ; ) {
    const lone = kernel.findLoneSurrogate(text, copied);
    if (lone < 0) return kernel.finishBuilder(builder, text, copied);
    kernel.appendRange(builder, text, copied, lone);
    kernel.appendString(builder, "\ufffd");
    copied = lone + 1;
  }
}

defineMethods(StringPrototype, {
  at,
  charAt,
  charCodeAt,
  codePointAt,
  concat,
  isWellFormed,
  padEnd,
  padStart,
  repeat,
  slice,
  substr,
  substring,
  toWellFormed,
  trim,
  trimStart,
  trimEnd,
});
defineReadOnly(concat, "length", 1);
defineHidden(StringPrototype, "trimLeft", trimStart);
defineHidden(StringPrototype, "trimRight", trimEnd);
