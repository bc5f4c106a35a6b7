/** Reads the number at the start of a string, looking no further than it must. */

import { type f64, type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import { MISS, Names, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, isSmi, isString, lengthOf, smiValue } from "@flatplane/layout/kernel";
import {
  charactersOf,
  codeUnitAt,
  type FlatString,
  flatten,
  MINUS,
  POINT,
  parseNumber,
  toF64Value,
  widthOf,
  ZERO,
} from "@flatplane/objects/kernel";
import { CASE_BIT, digitValue, MAX_RADIX } from "./digits.ts";
import { isWhiteSpace } from "./white-space.ts";

const PLUS = 0x2b;
const UPPER_I = 0x49;
const LOWER_E = 0x65;
const LOWER_X = 0x78;
const TWO_TO_53: f64 = 2 ** 53;
const TWO_TO_26: f64 = 2 ** 26;

/** Zero past the end. @inline */
function peekUnit(text: FlatString, index: i32): i32 {
  return index < lengthOf(text) ? codeUnitAt(text, index) : 0;
}

function skipSpace(text: FlatString): i32 {
  let at = 0;
  while (isWhiteSpace(peekUnit(text, at))) at++;
  charge(at >> 2);
  return at;
}

/** @inline */
function skipSign(text: FlatString, at: i32): i32 {
  return peekUnit(text, at) === PLUS || peekUnit(text, at) === MINUS ? at + 1 : at;
}

function skipDigits(text: FlatString, start: i32): i32 {
  let at = start;
  while (lessUnsigned(peekUnit(text, at) - ZERO, 10)) at++;
  charge((at - start) >> 2);
  return at;
}

/** @inline */
function parseRange(text: FlatString, start: i32, end: i32): f64 {
  return parseNumber(charactersOf(text) + (start << widthOf(text)), widthOf(text), end - start);
}

/** https://tc39.es/ecma262/#sec-parsefloat-string */
export function parseLeadingDecimal(text: FlatString): f64 {
  const start = skipSpace(text);
  const digits = skipSign(text, start);
  let end = skipDigits(text, digits);
  if (peekUnit(text, end) === POINT) end = skipDigits(text, end + 1);
  if (end === digits) {
    const word = lengthOf(Names.Infinity);
    return lengthOf(text) - digits >= word && peekUnit(text, digits) === UPPER_I
      ? parseRange(text, start, digits + word)
      : Number.NaN;
  }
  if ((peekUnit(text, end) | CASE_BIT) === LOWER_E) {
    const exponent = skipSign(text, end + 1);
    const exponentEnd = skipDigits(text, exponent);
    if (exponentEnd > exponent) end = exponentEnd;
  }
  return parseRange(text, start, end);
}

/** `given` is zero or from 2 to 36. https://tc39.es/ecma262/#sec-parseint-string-radix */
export function parseLeadingInteger(text: FlatString, given: i32): f64 {
  const signAt = skipSpace(text);
  let start = skipSign(text, signAt);
  let radix = given === 0 ? 10 : given;
  if (
    (given === 0 || given === 16) &&
    peekUnit(text, start) === ZERO &&
    (peekUnit(text, start + 1) | CASE_BIT) === LOWER_X
  ) {
    start += 2;
    radix = 16;
  }
  // Exact digits go in `upper`. Past them, a power of two needs only whether the rest rounds down, to even or up.
  let upper = 0.0;
  let lower = 0.0;
  let weight = 1.0;
  let scale = 1.0;
  let end = start;
  for (let digit = digitValue(peekUnit(text, end)); digit < radix; digit = digitValue(peekUnit(text, end))) {
    if (upper * radix + digit < TWO_TO_53 && weight === 1) upper = upper * radix + digit;
    else if (weight < TWO_TO_26) {
      lower = lower * radix + digit;
      weight *= radix;
    } else {
      if (digit !== 0) lower = Math.floor(lower) + 0.5;
      scale *= radix;
    }
    end++;
  }
  if (end === start) return Number.NaN;
  charge((end - start) >> 1);
  const magnitude = weight > 1 && radix === 10 ? parseRange(text, start, end) : (upper * weight + lower) * scale;
  return peekUnit(text, signAt) === MINUS ? -magnitude : magnitude;
}

export function parseIntEntry(_receiver: Value, text: Value, radix: Value): Value {
  const given = radix === UNDEFINED ? 0 : isSmi(radix) ? smiValue(radix) : -1;
  if (isSmi(text)) return given === 0 || given === 10 ? text : MISS;
  if (!isString(text) || given === 1 || !lessUnsigned(given, MAX_RADIX + 1)) return MISS;
  const flat = flatten(text);
  return isSentinel(flat) ? MISS : toF64Value(parseLeadingInteger(flat, given));
}

export function parseFloatEntry(_receiver: Value, text: Value): Value {
  if (!isString(text)) return isSmi(text) ? text : MISS;
  const flat = flatten(text);
  return isSentinel(flat) ? MISS : toF64Value(parseLeadingDecimal(flat));
}
