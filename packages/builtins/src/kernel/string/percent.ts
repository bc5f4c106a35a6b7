/**
 * Percent-encoding, as UTF-8 for the URI functions and as code units for Annex B's `escape`. A short text goes through
 * the scratch area. A long one is passed over twice: with no buffer, to measure, and then to write.
 * https://tc39.es/ecma262/#sec-uri-handling-functions
 */

import { fill16, type i32, lessUnsigned, loadU8, store8, store16 } from "@flatplane/kernel-compiler/machine";
import {
  EXCEPTION,
  Latin1String,
  MAX_STRING_LENGTH,
  SCRATCH,
  SCRATCH_BYTES,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import {
  charactersOf,
  codeUnitAt,
  type FlatString,
  stringFromCharacters,
  tryAllocateString,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { isSurrogate, stringCodePointAt, writeCodePoint } from "./code-points.ts";
import { isTerminatedAt } from "./polling.ts";

const PERCENT = 0x25;
const LETTER_U = 0x75;
const MALFORMED = -1;
const TERMINATED = -2;
/** Set in a measured length when the text needs UTF-16. */
const WIDE = 1 << 30;
const TABLE_BYTES = 128;
const SHORT_RESULT = SCRATCH + TABLE_BYTES;
const MAX_BYTES_PER_UNIT = 9;

/** Makes the scratch area a table of the ASCII characters in `listed`. */
function listInScratch(listed: FlatString): void {
  for (let at = 0; at < TABLE_BYTES; at += 16) fill16(SCRATCH + at, 0);
  for (let index = 0; index < lengthOf(listed); index++) store8(codeUnitAt(listed, index), SCRATCH, 1);
}

/** @inline */
function isListed(unit: i32): boolean {
  return unit < TABLE_BYTES && loadU8(unit, SCRATCH) !== 0;
}

/** @inline */
export function isAsciiAlphanumeric(unit: i32): boolean {
  return lessUnsigned((unit | 0x20) - 0x61, 26) || lessUnsigned(unit - 0x30, 10);
}

/** Both digits of a byte at once. Adding six carries out of a digit that needs a letter. @inline */
function writeHexadecimal(to: i32, byte: i32): void {
  const digits = (byte >> 4) | ((byte & 15) << 8);
  store16(to, 0, digits + 0x3030 + 7 * (((digits + 0x0606) >> 4) & 0x0101));
}

/** Writes %XX, or %uXXXX for more than a byte, unless `to` is 0. Gives the offset after it. */
function writeEscape(to: i32, offset: i32, value: i32): i32 {
  if (to === 0) return offset + (value > 0xff ? 6 : 3);
  let at = offset;
  store8(to + at, 0, PERCENT);
  if (value > 0xff) {
    store8(to + at, 1, LETTER_U);
    writeHexadecimal(to + at + 2, value >> 8);
    at += 3;
  }
  writeHexadecimal(to + at + 1, value & 0xff);
  return at + 3;
}

function encodeInto(to: i32, string: FlatString, utf8: boolean): i32 {
  const text = charactersOf(string);
  const width = widthOf(string);
  const length = lengthOf(string);
  let size = 0;
  for (let index = 0, steps = 0; index < length && size <= MAX_STRING_LENGTH; index++, steps++) {
    if (isTerminatedAt(steps)) return TERMINATED;
    const unit = unitAt(text, width, index);
    if (isAsciiAlphanumeric(unit) || isListed(unit)) {
      if (to !== 0) store8(to + size, 0, unit);
      size++;
    } else if (unit < 0x80 || !utf8) size = writeEscape(to, size, unit);
    else {
      const point = stringCodePointAt(string, index);
      if (isSurrogate(point)) return MALFORMED;
      if (point > 0xffff) index++;
      let following = point > 0xffff ? 3 : point > 0x7ff ? 2 : 1;
      size = writeEscape(to, size, ((0xff80 >> following) & 0xff) | (point >> (6 * following)));
      for (following--; following >= 0; following--)
        size = writeEscape(to, size, 0x80 | ((point >> (6 * following)) & 0x3f));
    }
  }
  return size;
}

/** Escapes all but ASCII letters, digits and what `kept` lists. Gives undefined for a lone surrogate in UTF-8. */
export function percentEncode(string: FlatString, kept: FlatString, utf8: boolean): Value {
  listInScratch(kept);
  charge(lengthOf(string) >> 2);
  const isShort = lengthOf(string) <= (((SCRATCH_BYTES - TABLE_BYTES) / MAX_BYTES_PER_UNIT) | 0);
  const size = encodeInto(isShort ? SHORT_RESULT : 0, string, utf8);
  if (size < 0) return size === MALFORMED ? UNDEFINED : EXCEPTION;
  if (size === lengthOf(string)) return string;
  if (isShort) return stringFromCharacters(SHORT_RESULT, 0, size);
  const result = tryAllocateString(size, 0);
  if (isSentinel(result)) return result;
  return encodeInto(result + Latin1String.TAIL, string, utf8) < 0 ? EXCEPTION : result;
}

/** The value of `count` hexadecimal digits after the character `prefix` at `index`, or MALFORMED. */
function readEscape(string: FlatString, index: i32, prefix: i32, count: i32): i32 {
  if (index + count >= lengthOf(string) || codeUnitAt(string, index) !== prefix) return MALFORMED;
  let value = 0;
  for (let at = index + 1; at <= index + count; at++) {
    const unit = codeUnitAt(string, at);
    if (lessUnsigned(unit - 0x30, 10)) value = (value << 4) | (unit - 0x30);
    else if (lessUnsigned((unit | 0x20) - 0x61, 6)) value = (value << 4) | ((unit | 0x20) - 0x57);
    else return MALFORMED;
  }
  return value;
}

/** The code point whose UTF-8 starts with the escape at `index`, of the byte `lead`; or MALFORMED. */
function readSequence(string: FlatString, index: i32, lead: i32): i32 {
  const size = Math.clz32(~lead << 24);
  if (size < 2 || size > 4) return MALFORMED;
  let point = lead & (0x7f >> size);
  for (let at = 1; at < size; at++) {
    const byte = readEscape(string, index + 3 * at, PERCENT, 2);
    if ((byte & 0xc0) !== 0x80) return MALFORMED;
    point = (point << 6) | (byte & 0x3f);
  }
  const least = size === 2 ? 0x80 : size === 3 ? 0x800 : 0x10000;
  return point < least || point > 0x10ffff || isSurrogate(point) ? MALFORMED : point;
}

function decodeInto(to: i32, toWidth: i32, string: FlatString, utf8: boolean): i32 {
  const text = charactersOf(string);
  const width = widthOf(string);
  const length = lengthOf(string);
  let size = 0;
  let bits = 0;
  for (let index = 0, steps = 0; index < length; index++, steps++) {
    if (isTerminatedAt(steps)) return TERMINATED;
    let point = unitAt(text, width, index);
    if (point === PERCENT) {
      const byte = readEscape(string, index, PERCENT, 2);
      if (utf8 && byte >= 0x80) {
        point = readSequence(string, index, byte);
        if (point < 0) return MALFORMED;
        index += 3 * Math.clz32(~byte << 24) - 1;
      } else if (byte >= 0) {
        if (!isListed(byte)) {
          point = byte;
          index += 2;
        }
      } else if (utf8) return MALFORMED;
      else if (readEscape(string, index + 1, LETTER_U, 4) >= 0) {
        point = readEscape(string, index + 1, LETTER_U, 4);
        index += 5;
      }
    }
    bits |= point;
    // A Latin-1 buffer has no room for more, and is then given up for a wide one.
    if (to !== 0 && (toWidth !== 0 || point <= 0xff)) writeCodePoint(to, toWidth, size, point);
    size += point > 0xffff ? 2 : 1;
  }
  return bits > 0xff ? size | WIDE : size;
}

/** Replaces the escapes of all but what `kept` lists. Gives undefined for malformed UTF-8. */
export function percentDecode(string: FlatString, kept: FlatString, utf8: boolean): Value {
  listInScratch(kept);
  charge(lengthOf(string) >> 2);
  const isShort = lengthOf(string) <= SCRATCH_BYTES - TABLE_BYTES;
  const measured = decodeInto(isShort ? SHORT_RESULT : 0, 0, string, utf8);
  if (measured < 0) return measured === MALFORMED ? UNDEFINED : EXCEPTION;
  const size = measured & ~WIDE;
  if (size === lengthOf(string)) return string;
  const width = size === measured ? 0 : 1;
  if (isShort && width === 0) return stringFromCharacters(SHORT_RESULT, 0, size);
  const result = tryAllocateString(size, width);
  if (isSentinel(result)) return result;
  return decodeInto(result + Latin1String.TAIL, width, string, utf8) < 0 ? EXCEPTION : result;
}
