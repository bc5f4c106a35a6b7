import { external, type f64, type i32, lessUnsigned, store8, toF64 } from "@flatplane/kernel-compiler/machine";
import { Latin1String, SCRATCH, type Value } from "@flatplane/layout";
import { charge, isSmi, lengthOf, smiValue } from "@flatplane/layout/kernel";
import { charactersOf, type FlatString, latin1CharacterString, unitAt, widthOf } from "../strings/access.ts";
import { copyShort } from "../strings/characters.ts";
import { allocateShortString } from "../strings/create.ts";
import { numberValue } from "./boxing.ts";
import { MINUS, POINT, ZERO } from "./characters.ts";
import { EXACT_DIGITS, powerOfTen } from "./exact.ts";
import { writeShortest } from "./write-decimal.ts";

/** Writes the shortest text that reads back as the number, and gives its length. */
const hostFormatNumber = external<(value: f64, to: i32) => i32>("hostFormatNumber");
const hostParseNumber = external<(characters: i32, width: i32, length: i32) => f64>("hostParseNumber");

export const MAX_ARRAY_INDEX: f64 = 2 ** 32 - 2;
const UPPER_I = 0x49;

/** Writes a number's text, at most 32 Latin-1 characters, and gives its length. */
export function writeNumber(number: Value, to: i32): i32 {
  if (!isSmi(number)) {
    const length = writeShortest(numberValue(number), to);
    if (length !== 0) return length;
    charge(20);
    return hostFormatNumber(numberValue(number), to);
  }
  let rest = smiValue(number);
  let length = 1;
  if (rest < 0) {
    store8(to, 0, MINUS);
    rest = -rest;
    length++;
  }
  for (let digits = rest; digits >= 10; digits = (digits / 10) | 0) length++;
  let at = to + length;
  do {
    const quotient = (rest / 10) | 0;
    at--;
    store8(at, 0, ZERO + rest - quotient * 10);
    rest = quotient;
  } while (rest !== 0);
  return length;
}

export function numberToString(number: Value): Value {
  if (isSmi(number) && number >= 0 && smiValue(number) < 10) return latin1CharacterString(ZERO + smiValue(number));
  const length = writeNumber(number, SCRATCH);
  const string = allocateShortString(length, 0);
  copyShort(string + Latin1String.TAIL, SCRATCH, length);
  return string;
}

/** The value of a short run of decimal digits; -1 when there is anything else. */
function readDigits(characters: i32, width: i32, length: i32): f64 {
  if (length === 0 || length > EXACT_DIGITS) return -1.0;
  let value = 0.0;
  for (let index = 0; index < length; index++) {
    const digit = unitAt(characters, width, index) - ZERO;
    if (digit < 0 || digit > 9) return -1.0;
    value = value * 10 + toF64(digit);
  }
  return value;
}

/** The value of a few digits, with perhaps a minus sign and a point; NaN when there is anything else. */
function readShortDecimal(characters: i32, width: i32, length: i32): f64 {
  if (length === 0 || length > EXACT_DIGITS) return Number.NaN;
  const start = unitAt(characters, width, 0) === MINUS ? 1 : 0;
  let digits = 0.0;
  let point = -1;
  for (let index = start; index < length; index++) {
    const unit = unitAt(characters, width, index);
    if (lessUnsigned(unit - ZERO, 10)) digits = digits * 10 + toF64(unit - ZERO);
    else if (unit === POINT && point < 0) point = index;
    else return Number.NaN;
  }
  if (length - start === (point < 0 ? 0 : 1)) return Number.NaN;
  const magnitude = point < 0 ? digits : digits / powerOfTen(length - 1 - point);
  return start === 0 ? magnitude : -magnitude;
}

/** https://tc39.es/ecma262/#sec-stringtonumber for the characters at an address. */
export function parseNumber(characters: i32, width: i32, length: i32): f64 {
  const decimal = readShortDecimal(characters, width, length);
  if (!Number.isNaN(decimal)) return decimal;
  // Only "Infinity" starts with a letter.
  const first = length === 0 ? 0 : unitAt(characters, width, 0);
  if (lessUnsigned((first | 0x20) - 0x61, 26) && first !== UPPER_I) return Number.NaN;
  charge(20 + (length >> 2));
  return hostParseNumber(characters, width, length);
}

export function stringToNumber(string: FlatString): f64 {
  return parseNumber(charactersOf(string), widthOf(string), lengthOf(string));
}

/** The array index that a string spells canonically, or -1. */
export function arrayIndexOf(string: FlatString): f64 {
  const length = lengthOf(string);
  const characters = charactersOf(string);
  const width = widthOf(string);
  if (length > 1 && unitAt(characters, width, 0) === ZERO) return -1.0;
  const index = readDigits(characters, width, length);
  return index <= MAX_ARRAY_INDEX ? index : -1.0;
}
