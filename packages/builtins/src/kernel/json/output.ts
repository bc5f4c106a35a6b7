/** The text that a JsonWriter is building. A `put…` needs room reserved; a `write…` reserves it, or gives a sentinel. */

import { store } from "@flatplane/heap/kernel";
import { copy16, countTrailingZeros, type i32, load32, store16, store32 } from "@flatplane/kernel-compiler/machine";
import {
  ByteArray,
  EXCEPTION,
  JsonWriter,
  Library,
  MAX_STRING_LENGTH,
  SCRATCH,
  Shapes,
  type Value,
} from "@flatplane/layout";
import { callLibrary, charge, chargeAndPoll, isSentinel, lengthOf, load } from "@flatplane/layout/kernel";
import {
  allocateSized,
  charactersOf,
  copyCharacters,
  flatten,
  NONE,
  narrowestWidth,
  unitAt,
  widthOf,
  writeNumber,
} from "@flatplane/objects/kernel";
import { digitCharacter } from "../digits.ts";
import { Char, matchEscapes, needsEscape } from "./characters.ts";

/** Past the end of what was reserved, so that stores may be wider than a character. */
const SPARE_BYTES = 32;
const MAX_ESCAPE_LENGTH = 6;
const MAX_NUMBER_LENGTH = 32;

/** @inline */
export function outputWidth(writer: Value): i32 {
  return load32(writer, JsonWriter.width);
}

/** @inline */
export function outputLength(writer: Value): i32 {
  return load32(writer, JsonWriter.used) >> outputWidth(writer);
}

/** @inline */
export function setOutputLength(writer: Value, length: i32): void {
  store32(writer, JsonWriter.used, length << outputWidth(writer));
}

/** @inline */
function outputEnd(writer: Value): i32 {
  return load(writer, JsonWriter.buffer) + ByteArray.TAIL + load32(writer, JsonWriter.used);
}

/** @inline */
function advance(writer: Value, bytes: i32): void {
  store32(writer, JsonWriter.used, load32(writer, JsonWriter.used) + bytes);
}

/** Moves to a buffer of this width with room for `extra` more characters. */
function replaceBuffer(writer: Value, width: i32, extra: i32): Value {
  const length = outputLength(writer);
  if (extra > MAX_STRING_LENGTH - length) return callLibrary(Library.ThrowInvalidStringLength);
  const capacity = Math.min(MAX_STRING_LENGTH, Math.max(2 * length, length + extra) + 96);
  const bytes = ((capacity << width) + SPARE_BYTES + 3) & ~3;
  const buffer = allocateSized(Shapes.ByteArray, ByteArray.SIZE + bytes);
  if (isSentinel(buffer)) return buffer;
  store32(buffer, ByteArray.length, bytes);
  const old = load(writer, JsonWriter.buffer);
  copyCharacters(buffer + ByteArray.TAIL, width, old + ByteArray.TAIL, outputWidth(writer), length);
  store(writer, JsonWriter.buffer, buffer);
  store32(writer, JsonWriter.width, width);
  setOutputLength(writer, length);
  return buffer;
}

/** @inline */
export function reserve(writer: Value, extra: i32): Value {
  const free = lengthOf(load(writer, JsonWriter.buffer)) - SPARE_BYTES - load32(writer, JsonWriter.used);
  return extra <= free >> outputWidth(writer) ? NONE : replaceBuffer(writer, outputWidth(writer), extra);
}

/** @inline */
export function put(writer: Value, unit: i32): void {
  store16(outputEnd(writer), 0, unit);
  advance(writer, 1 << outputWidth(writer));
}

/** Makes the output wide enough for these characters, with room for them and `extra` more. @inline */
function reserveFor(writer: Value, characters: i32, width: i32, length: i32, extra: i32): Value {
  const mustWiden = width > outputWidth(writer) && narrowestWidth(characters, width, length) !== 0;
  return mustWiden ? replaceBuffer(writer, 1, length + extra) : reserve(writer, length + extra);
}

function writeCharacters(writer: Value, characters: i32, width: i32, length: i32): Value {
  const room = reserveFor(writer, characters, width, length, 0);
  if (isSentinel(room)) return room;
  copyCharacters(outputEnd(writer), outputWidth(writer), characters, width, length);
  advance(writer, length << outputWidth(writer));
  return NONE;
}

export function writeText(writer: Value, string: Value): Value {
  const flat = flatten(string);
  return isSentinel(flat) ? flat : writeCharacters(writer, charactersOf(flat), widthOf(flat), lengthOf(flat));
}

export function writeFiniteNumber(writer: Value, number: Value): Value {
  if (outputWidth(writer) !== 0) return writeCharacters(writer, SCRATCH, 0, writeNumber(number, SCRATCH));
  const room = reserve(writer, MAX_NUMBER_LENGTH);
  if (!isSentinel(room)) advance(writer, writeNumber(number, outputEnd(writer)));
  return room;
}

/** The letter that follows a backslash. */
function escapeLetter(unit: i32): i32 {
  switch (unit) {
    case 8:
      return Char.b;
    case 12:
      return Char.f;
    case Char.Newline:
      return Char.n;
    case Char.Return:
      return Char.r;
    case Char.Tab:
      return Char.t;
    case Char.Quote:
    case Char.Backslash:
      return unit;
    default:
      return Char.u;
  }
}

function putEscape(writer: Value, unit: i32): void {
  const letter = escapeLetter(unit);
  put(writer, Char.Backslash);
  put(writer, letter);
  for (let shift = 12; letter === Char.u && shift >= 0; shift -= 4) put(writer, digitCharacter((unit >> shift) & 15));
}

/** Copies Latin-1 to Latin-1 from `start`, and gives the index of the first character to escape, or `length`. @inline */
function putPlainBytes(writer: Value, characters: i32, start: i32, length: i32): i32 {
  const to = outputEnd(writer) - start;
  let end = length;
  for (let index = start; index < length; index += 16) {
    copy16(to + index, characters + index);
    const found = matchEscapes(characters + index);
    if (found === 0) continue;
    end = Math.min(length, index + countTrailingZeros(found));
    break;
  }
  advance(writer, end - start);
  return end;
}

/** As `putPlainBytes`, for any widths. A surrogate without its partner must be escaped too. */
function putPlainUnits(writer: Value, characters: i32, width: i32, start: i32, length: i32): i32 {
  let end = start;
  for (; end < length; end++) {
    const unit = unitAt(characters, width, end);
    if (needsEscape(unit)) break;
    if ((unit & 0xf800) !== 0xd800) continue;
    if (unit >= 0xdc00 || end + 1 === length || (unitAt(characters, width, end + 1) & 0xfc00) !== 0xdc00) break;
    end++;
  }
  copyCharacters(outputEnd(writer), outputWidth(writer), characters + (start << width), width, end - start);
  advance(writer, (end - start) << outputWidth(writer));
  return end;
}

/** https://tc39.es/ecma262/#sec-quotejsonstring */
export function writeQuoted(writer: Value, string: Value): Value {
  const flat = flatten(string);
  if (isSentinel(flat)) return flat;
  const characters = charactersOf(flat);
  const width = widthOf(flat);
  const length = lengthOf(flat);
  let room = reserveFor(writer, characters, width, length, 2);
  if (isSentinel(room)) return room;
  charge(length >> 4);
  put(writer, Char.Quote);
  const isNarrow = (width | outputWidth(writer)) === 0;
  for (let index = 0; index < length; index++) {
    index = isNarrow
      ? putPlainBytes(writer, characters, index, length)
      : putPlainUnits(writer, characters, width, index, length);
    if (index === length) break;
    room = reserve(writer, MAX_ESCAPE_LENGTH + length - index);
    if (isSentinel(room)) return room;
    putEscape(writer, unitAt(characters, width, index));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  put(writer, Char.Quote);
  return NONE;
}
