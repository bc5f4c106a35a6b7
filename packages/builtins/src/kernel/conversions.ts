/** Entries for the conversions, which most often find that there is nothing to do. */

import type { f64 } from "@flatplane/kernel-compiler/machine";
import {
  JSArray,
  JSDate,
  Library,
  MISS,
  Names,
  Oddball,
  Protectors,
  Shapes,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  hasShape,
  hasType,
  holds,
  isBoolean,
  isNullish,
  isNumber,
  isReceiver,
  isSentinel,
  isSmi,
  isString,
  libraryValue,
  load,
  shapeOf,
  smi,
} from "@flatplane/layout/kernel";
import { flatten, numberToString, numberValue, stringToNumber } from "@flatplane/objects/kernel";
import { compareBigIntToNumber } from "./bigint/numbers.ts";
import { writeShortBigInt } from "./bigint/text.ts";
import { numberEntry } from "./numbers.ts";

/** ToIntegerOrInfinity of a number. Adding zero turns -0 into 0. */
export function integerOrInfinity(value: f64): f64 {
  return Number.isNaN(value) ? 0.0 : Math.trunc(value) + 0.0;
}

export function toObjectEntry(_receiver: Value, value: Value): Value {
  return isReceiver(value) ? value : MISS;
}

export function toPrimitiveEntry(_receiver: Value, value: Value, hint: Value): Value {
  if (!isReceiver(value)) return value;
  const isPlainDate = shapeOf(value) === libraryValue(Library.DateShape) && holds(Protectors.dateValue);
  return isPlainDate && hint === Names.number ? load(value, JSDate.time) : MISS;
}

/** For a number, and a string or a BigInt. */
export function looselyEqualEntry(receiver: Value, first: Value, second: Value): Value {
  if (!isNumber(second)) return isNumber(first) ? looselyEqualEntry(receiver, second, first) : MISS;
  if (hasShape(first, Shapes.BigInt)) return booleanValue(compareBigIntToNumber(first, numberValue(second)) === 0);
  const text = isString(first) ? flatten(first) : MISS;
  return isSentinel(text) ? MISS : booleanValue(stringToNumber(text) === numberValue(second));
}

export function toNumberEntry(receiver: Value, value: Value): Value {
  return hasShape(value, Shapes.BigInt) ? MISS : numberEntry(receiver, value);
}

export function toStringEntry(_receiver: Value, value: Value): Value {
  if (isString(value)) return value;
  if (isNumber(value)) return numberToString(value);
  const digits = hasShape(value, Shapes.BigInt) ? writeShortBigInt(value, 10) : UNDEFINED;
  if (digits !== UNDEFINED) return digits;
  return isNullish(value) || isBoolean(value) ? load(value, Oddball.text) : MISS;
}

export function toPropertyKeyEntry(_receiver: Value, value: Value): Value {
  return isString(value) || hasShape(value, Shapes.Symbol) ? value : MISS;
}

export function toIntegerEntry(_receiver: Value, value: Value): Value {
  if (isSmi(value)) return value;
  return value === UNDEFINED ? smi(0) : MISS;
}

export function toIndexEntry(_receiver: Value, value: Value): Value {
  if (isSmi(value) && value >= 0) return value;
  return value === UNDEFINED ? smi(0) : MISS;
}

export function relativeIndexEntry(_receiver: Value, value: Value, length: Value): Value {
  if (value === UNDEFINED) return smi(0);
  if (!isSmi(value) || !isSmi(length)) return MISS;
  if (value >= 0) return value < length ? value : length;
  return value + length > 0 ? ((value + length) as Value) : smi(0);
}

export function arrayLengthEntry(_receiver: Value, object: Value): Value {
  return hasType(object, Type.JSArray) ? load(object, JSArray.length) : MISS;
}
