/** Base64 and hexadecimal text, to and from a Uint8Array. A decoder gives `[read, written]`, with -1 read on an error. */

import { fillBytes, type i32, loadS8, loadU8, store8, store16 } from "@flatplane/kernel-compiler/machine";
import { EMPTY_STRING, EXCEPTION, Latin1String, SCRATCH, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf, smi } from "@flatplane/layout/kernel";
import {
  charactersOf,
  codeUnitAt,
  type FlatString,
  tryAllocateString,
  typedData,
  typedLength,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { digitCharacter, digitValue } from "../digits.ts";
import { createPair } from "../iterators.ts";
import { stopsAt } from "./typed-arrays.ts";

const PADDING = 0x3d;
const FAILED = -1;

function decoded(read: i32, written: i32): Value {
  return createPair(smi(read), smi(written));
}

/** @inline */
function base64Character(digit: i32, forUrl: boolean): i32 {
  if (digit < 26) return 0x41 + digit;
  if (digit < 52) return 0x61 + digit - 26;
  if (digit < 62) return 0x30 + digit - 52;
  if (digit === 62) return forUrl ? 0x2d : 0x2b;
  return forUrl ? 0x5f : 0x2f;
}

export function encodeBase64(view: Value, forUrl: boolean, pads: boolean): Value {
  const count: i32 = typedLength(view);
  const rest = count % 3;
  const digits = (((count / 3) | 0) << 2) + (rest === 0 ? 0 : rest + 1);
  const length = pads ? (digits + 3) & ~3 : digits;
  if (length === 0) return EMPTY_STRING;
  const text = tryAllocateString(length, 0);
  if (isSentinel(text)) return text;
  for (let digit = 0; digit < 64; digit++) store8(SCRATCH + digit, 0, base64Character(digit, forUrl));
  const end = typedData(view) + count;
  let from = typedData(view);
  let bits = 0;
  let held = 0;
  for (let index = 0; index < digits; index++) {
    if (held < 6) {
      bits = (bits << 8) | (from < end ? loadU8(from) : 0);
      from++;
      held += 8;
    }
    held -= 6;
    store8(text + index, Latin1String.TAIL, loadU8(SCRATCH + ((bits >> held) & 63)));
    if (stopsAt(index)) return EXCEPTION;
  }
  for (let index = digits; index < length; index++) store8(text + index, Latin1String.TAIL, PADDING);
  return text;
}

export function encodeHex(view: Value): Value {
  const count: i32 = typedLength(view);
  if (count === 0) return EMPTY_STRING;
  const text = tryAllocateString(count << 1, 0);
  if (isSentinel(text)) return text;
  const data = typedData(view);
  for (let index = 0; index < count; index++) {
    const byte = loadU8(data + index);
    store16(text + (index << 1), Latin1String.TAIL, digitCharacter(byte >> 4) | (digitCharacter(byte & 15) << 8));
    if (stopsAt(index)) return EXCEPTION;
  }
  return text;
}

/** @inline */
function isAsciiWhitespace(unit: i32): boolean {
  return unit === 0x20 || unit === 0x09 || unit === 0x0a || unit === 0x0c || unit === 0x0d;
}

function skipWhitespace(text: FlatString, start: i32): i32 {
  let index = start;
  while (index < lengthOf(text) && isAsciiWhitespace(codeUnitAt(text, index))) index++;
  charge((index - start) >> 1);
  return index;
}

/** Writes the bytes of a chunk of two to four digits, and says how many. @inline */
function writeChunk(to: i32, chunk: i32, digits: i32): i32 {
  const bits = chunk << (6 * (4 - digits));
  store8(to, 0, bits >> 16);
  if (digits > 2) store8(to, 1, bits >> 8);
  if (digits > 3) store8(to, 2, bits);
  return digits - 1;
}

/** https://tc39.es/ecma262/#sec-frombase64 */
export function decodeBase64(
  view: Value,
  text: FlatString,
  forUrl: boolean,
  isStrict: boolean,
  stopsEarly: boolean,
): Value {
  const room: i32 = typedLength(view);
  const data = typedData(view);
  const length = lengthOf(text);
  const characters = charactersOf(text);
  const width = widthOf(text);
  fillBytes(SCRATCH, 0xff, 128);
  for (let digit = 0; digit < 64; digit++) store8(SCRATCH + base64Character(digit, forUrl), 0, digit);
  let read = 0;
  let written = 0;
  let chunk = 0;
  let digits = 0;
  let index = 0;
  for (; written < room && index < length; index++) {
    if (stopsAt(index)) return EXCEPTION;
    const unit = unitAt(characters, width, index);
    const digit = unit < 128 ? loadS8(SCRATCH + unit) : -1;
    if (digit < 0) {
      if (isAsciiWhitespace(unit)) continue;
      if (unit === PADDING) break;
      return decoded(FAILED, written);
    }
    if (digits > room - written) return decoded(read, written);
    chunk = (chunk << 6) | digit;
    digits++;
    if (digits < 4) continue;
    written += writeChunk(data + written, chunk, 4);
    read = index + 1;
    chunk = 0;
    digits = 0;
  }
  if (written === room) return decoded(read, written);
  if (index === length) {
    if (digits === 0) return decoded(length, written);
    if (stopsEarly) return decoded(read, written);
    if (isStrict || digits === 1) return decoded(FAILED, written);
  } else {
    if (digits < 2) return decoded(FAILED, written);
    index = skipWhitespace(text, index + 1);
    if (digits === 2) {
      if (index === length) return decoded(stopsEarly ? read : FAILED, written);
      if (codeUnitAt(text, index) === PADDING) index = skipWhitespace(text, index + 1);
    }
    if (index < length || (isStrict && (chunk & (digits === 2 ? 15 : 3)) !== 0)) return decoded(FAILED, written);
  }
  return decoded(length, written + writeChunk(data + written, chunk, digits));
}

/** https://tc39.es/ecma262/#sec-fromhex */
export function decodeHex(view: Value, text: FlatString): Value {
  if ((lengthOf(text) & 1) !== 0) return decoded(FAILED, 0);
  const count: i32 = Math.min(typedLength(view), lengthOf(text) >> 1);
  const data = typedData(view);
  for (let index = 0; index < count; index++) {
    const high = digitValue(codeUnitAt(text, index << 1));
    const low = digitValue(codeUnitAt(text, (index << 1) + 1));
    if ((high | low) >= 16) return decoded(FAILED, index);
    store8(data + index, 0, (high << 4) | low);
    if (stopsAt(index)) return EXCEPTION;
  }
  return decoded(count << 1, count);
}
