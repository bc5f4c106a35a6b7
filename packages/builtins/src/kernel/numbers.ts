/** Entries for the tests and conversions of Number and Boolean. */

import type { f64 } from "@flatplane/kernel-compiler/machine";
import { FALSE, MISS, NULL, Shapes, TRUE, type Value } from "@flatplane/layout";
import { booleanValue, hasShape, isBoolean, isNumber, isSentinel, isString, smi } from "@flatplane/layout/kernel";
import { flatten, isNaNValue, isTruthy, numberValue, stringToNumber, toF64Value } from "@flatplane/objects/kernel";
import { bigIntToNumber } from "./bigint/numbers.ts";

const MAX_SAFE_INTEGER: f64 = 2 ** 53 - 1;

export function numberEntry(_receiver: Value, value: Value): Value {
  if (isNumber(value)) return value;
  if (isBoolean(value) || value === NULL) return smi(value === TRUE ? 1 : 0);
  if (hasShape(value, Shapes.BigInt)) return toF64Value(bigIntToNumber(value));
  if (!isString(value)) return MISS;
  const flat = flatten(value);
  return isSentinel(flat) ? MISS : toF64Value(stringToNumber(flat));
}

export function booleanEntry(_receiver: Value, value: Value): Value {
  return booleanValue(isTruthy(value));
}

export function numberIsNaNEntry(_receiver: Value, value: Value): Value {
  return booleanValue(isNaNValue(value));
}

export function numberIsFiniteEntry(_receiver: Value, value: Value): Value {
  return booleanValue(isNumber(value) && Math.abs(numberValue(value)) < Number.POSITIVE_INFINITY);
}

export function numberIsIntegerEntry(_receiver: Value, value: Value): Value {
  return booleanValue(isNumber(value) && numberValue(value) - Math.floor(numberValue(value)) === 0);
}

export function numberIsSafeIntegerEntry(receiver: Value, value: Value): Value {
  return isNumber(value) && Math.abs(numberValue(value)) <= MAX_SAFE_INTEGER
    ? numberIsIntegerEntry(receiver, value)
    : FALSE;
}

export function globalIsNaNEntry(receiver: Value, value: Value): Value {
  if (!isNumber(value) && !isString(value)) return MISS;
  const number = numberEntry(receiver, value);
  return number === MISS ? MISS : numberIsNaNEntry(receiver, number);
}

export function globalIsFiniteEntry(receiver: Value, value: Value): Value {
  return isNumber(value) ? numberIsFiniteEntry(receiver, value) : MISS;
}
