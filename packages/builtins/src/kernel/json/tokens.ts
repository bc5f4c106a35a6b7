/** Reads JSON's strings, numbers and words. Each moves the cursor past one, or to where it goes wrong and gives MISS. */

import { storeItem } from "@flatplane/heap/kernel";
import {
  countTrailingZeros,
  type f64,
  type i32,
  lessUnsigned,
  store8,
  store16,
  store32,
  toF64,
} from "@flatplane/kernel-compiler/machine";
import { EMPTY_STRING, Latin1String, MISS, ReadStatus, Roots, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { isSentinel, lengthOf, loadAt, loadItem, smi } from "@flatplane/layout/kernel";
import {
  allocateFilled,
  characterString,
  commonPrefixLength,
  composeDecimal,
  copyCharacters,
  EXACT_DIGITS,
  internCharacters,
  NONE,
  narrowestWidth,
  parseNumber,
  stringFromCharacters,
  toF64Value,
  toKey,
  tryAllocateString,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { digitValue } from "../digits.ts";
import { Char, matchEscapes, needsEscape } from "./characters.ts";

export interface Cursor {
  characters: i32;
  length: i32;
  position: i32;
  /** A ReadStatus, after MISS. */
  problem: i32;
}

export const END = -1;
const REMEMBERED_NAMES = 512;
const MAX_REMEMBERED_LENGTH = 64;
/** An integer of this many digits is a small one. */
const SMI_DIGITS = 9;
/** A number with fewer digits than EXACT_DIGITS, once its leading zeros are gone, is below this. */
const HEAD_LIMIT: f64 = 10 ** (EXACT_DIGITS - 1);

/** The digits of a number, without its point: see `composeDecimal`. */
interface Digits {
  head: f64;
  tail: f64;
  tailDigits: i32;
}

/** @inline */
function peek(cursor: Cursor, width: i32): i32 {
  return cursor.position < cursor.length ? unitAt(cursor.characters, width, cursor.position) : END;
}

/** @inline */
export function fail(cursor: Cursor, problem: i32): Value {
  cursor.problem = problem;
  return MISS;
}

/** Gives the first character that is not white space. @inline */
export function skipSpace(cursor: Cursor, width: i32): i32 {
  for (; cursor.position < cursor.length; cursor.position++) {
    const unit = unitAt(cursor.characters, width, cursor.position);
    if (unit > Char.Space) return unit;
    if (unit !== Char.Space && unit !== Char.Newline && unit !== Char.Return && unit !== Char.Tab) return unit;
  }
  return END;
}

/** The index of the next quote, backslash or control character; or `length`. @inline */
function findEscape(characters: i32, width: i32, start: i32, length: i32): i32 {
  let index = start;
  if (width === 0) {
    for (; index < length; index += 16) {
      const found = matchEscapes(characters + index);
      if (found !== 0) return Math.min(length, index + countTrailingZeros(found));
    }
    return length;
  }
  while (index < length && !needsEscape(unitAt(characters, width, index))) index++;
  return index;
}

/** What a backslash and this letter stand for, or -1. */
function escapedUnit(letter: i32): i32 {
  switch (letter) {
    case Char.Quote:
    case Char.Backslash:
    case Char.Slash:
      return letter;
    case Char.b:
      return 8;
    case Char.f:
      return 12;
    case Char.n:
      return Char.Newline;
    case Char.r:
      return Char.Return;
    case Char.t:
      return Char.Tab;
    default:
      return -1;
  }
}

/** Decodes the inside of a valid literal, into a string of `count` characters. */
function decodeString(characters: i32, width: i32, start: i32, count: i32, newWidth: i32): Value {
  const string = tryAllocateString(count, newWidth);
  if (isSentinel(string)) return string;
  let from = start;
  for (let index = 0; index < count; index++) {
    let unit = unitAt(characters, width, from++);
    if (unit === Char.Backslash) {
      const letter = unitAt(characters, width, from++);
      unit = letter === Char.u ? 0 : escapedUnit(letter);
      for (let digit = 0; letter === Char.u && digit < 4; digit++)
        unit = (unit << 4) | digitValue(unitAt(characters, width, from++));
    }
    if (newWidth === 0) store8(string + index, Latin1String.TAIL, unit);
    else store16(string + (index << 1), Latin1String.TAIL, unit);
  }
  return string;
}

/** Carries on with a literal, from its first backslash or fault. @inline */
function readEscapedString(cursor: Cursor, width: i32, start: i32): Value {
  let saved = 0;
  let escapedBits = 0;
  for (let unit = peek(cursor, width); unit !== Char.Quote; unit = peek(cursor, width)) {
    if (unit !== Char.Backslash)
      return fail(cursor, unit === END ? ReadStatus.UnterminatedString : ReadStatus.ControlCharacter);
    cursor.position++;
    const letter = peek(cursor, width);
    if (letter === Char.u) {
      for (let digit = 0; digit < 4; digit++) {
        cursor.position++;
        const value = digitValue(peek(cursor, width));
        if (value >= 16) return fail(cursor, ReadStatus.BadUnicodeEscape);
        if (digit < 2) escapedBits |= value;
      }
      saved += 4;
    } else if (escapedUnit(letter) < 0)
      return fail(cursor, letter === END ? ReadStatus.EndOfInput : ReadStatus.BadEscape);
    saved++;
    cursor.position = findEscape(cursor.characters, width, cursor.position + 1, cursor.length);
  }
  const span = cursor.position - start;
  const newWidth = escapedBits !== 0 ? 1 : narrowestWidth(cursor.characters + (start << width), width, span);
  cursor.position++;
  return decodeString(cursor.characters, width, start, span - saved, newWidth);
}

/** A document's names repeat, so a glance at one usually finds it without hashing it. */
function nameOf(characters: i32, width: i32, length: i32): Value {
  if (length === 0 || length > MAX_REMEMBERED_LENGTH || unitAt(characters, width, 0) <= Char.Zero + 9) {
    const string = stringFromCharacters(characters, width, length);
    return isSentinel(string) ? string : toKey(string);
  }
  if (loadAt(Roots.jsonNames) === UNDEFINED) {
    store32(Roots.jsonNames, 0, allocateFilled(Shapes.FixedArray, REMEMBERED_NAMES, NONE));
  }
  const names = loadAt(Roots.jsonNames);
  const ends = unitAt(characters, width, 0) * 5 + unitAt(characters, width, length - 1) * 37;
  const index = (ends + unitAt(characters, width, length >> 1) * 11 + length * 131) & (REMEMBERED_NAMES - 1);
  const known = loadItem(names, index);
  if (known !== NONE && lengthOf(known) === length) {
    if (commonPrefixLength(known + Latin1String.TAIL, widthOf(known), characters, width, length) === length)
      return known;
  }
  const name = internCharacters(characters, width, length);
  if (!isSentinel(name)) storeItem(names, index, name);
  return name;
}

/** One wide character in a document should not make all of its strings wide. @inline */
function narrowString(characters: i32, width: i32, length: i32): Value {
  if (length <= 1) return length === 0 ? EMPTY_STRING : characterString(unitAt(characters, width, 0));
  const newWidth = width === 0 ? 0 : narrowestWidth(characters, width, length);
  const string = tryAllocateString(length, newWidth);
  if (!isSentinel(string)) copyCharacters(string + Latin1String.TAIL, newWidth, characters, width, length);
  return string;
}

/** From the opening quote. Gives a string or, if it is a property's, a Key; or RETRY. @inline */
export function readString(cursor: Cursor, width: i32, isKey: boolean): Value {
  const start = cursor.position + 1;
  cursor.position = findEscape(cursor.characters, width, start, cursor.length);
  if (peek(cursor, width) !== Char.Quote) {
    const string = readEscapedString(cursor, width, start);
    return isKey && !isSentinel(string) ? toKey(string) : string;
  }
  const characters = cursor.characters + (start << width);
  const length = cursor.position - start;
  cursor.position++;
  return isKey ? nameOf(characters, width, length) : narrowString(characters, width, length);
}

/** @inline */
export function isDigit(unit: i32): boolean {
  return lessUnsigned(unit - Char.Zero, 10);
}

/** Gives how many it added. @inline */
function readDigits(cursor: Cursor, width: i32, digits: Digits): i32 {
  const start = cursor.position;
  for (let unit = peek(cursor, width); isDigit(unit); unit = peek(cursor, width)) {
    if (digits.head < HEAD_LIMIT) digits.head = digits.head * 10 + toF64(unit - Char.Zero);
    else {
      digits.tail = digits.tail * 10 + toF64(unit - Char.Zero);
      digits.tailDigits++;
    }
    cursor.position++;
  }
  return cursor.position - start;
}

/** @inline */
export function readNumber(cursor: Cursor, width: i32): Value {
  const start = cursor.position;
  const isNegative = peek(cursor, width) === Char.Minus;
  if (isNegative) cursor.position++;
  const first = cursor.position;
  let unit = peek(cursor, width);
  if (!isDigit(unit)) return fail(cursor, ReadStatus.LoneMinus);
  let integer = 0;
  for (; isDigit(unit) && cursor.position - first < SMI_DIGITS; unit = peek(cursor, width)) {
    if (integer === 0 && cursor.position !== first) return fail(cursor, ReadStatus.UnexpectedToken);
    integer = integer * 10 + unit - Char.Zero;
    cursor.position++;
  }
  if (!isDigit(unit) && unit !== Char.Dot && (unit | 0x20) !== Char.e && (integer !== 0 || !isNegative)) {
    return smi(isNegative ? -integer : integer);
  }
  const digits: Digits = { head: toF64(integer), tail: 0.0, tailDigits: 0 };
  readDigits(cursor, width, digits);
  let exponent = 0.0;
  if (peek(cursor, width) === Char.Dot) {
    cursor.position++;
    exponent -= readDigits(cursor, width, digits);
    if (exponent === 0) return fail(cursor, ReadStatus.EmptyFraction);
  }
  if ((peek(cursor, width) | 0x20) === Char.e) {
    cursor.position++;
    const sign = peek(cursor, width);
    if (sign === Char.Plus || sign === Char.Minus) cursor.position++;
    const written: Digits = { head: 0.0, tail: 0.0, tailDigits: 0 };
    if (readDigits(cursor, width, written) === 0) return fail(cursor, ReadStatus.EmptyExponent);
    exponent += sign === Char.Minus ? -written.head : written.head;
  }
  const magnitude = composeDecimal(digits.head, digits.tail, digits.tailDigits, exponent);
  if (!Number.isNaN(magnitude)) return toF64Value(isNegative ? -magnitude : magnitude);
  return toF64Value(parseNumber(cursor.characters + (start << width), width, cursor.position - start));
}

/** `word` is the interned text of `value`. @inline */
export function readWord(cursor: Cursor, width: i32, word: Value, value: Value): Value {
  for (let index = 0; index < lengthOf(word); index++) {
    if (peek(cursor, width) !== unitAt(word + Latin1String.TAIL, 0, index))
      return fail(cursor, ReadStatus.UnexpectedToken);
    cursor.position++;
  }
  return value;
}
