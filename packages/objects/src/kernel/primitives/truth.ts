import { TYPE_NAMES } from "@flatplane/bytecode";
import { type i32, loadF64 } from "@flatplane/kernel-compiler/machine";
import {
  enumerate,
  FALSE,
  HeapNumber,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  Names,
  NULL,
  Shapes,
  TRUE,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  hasShape,
  isBoolean,
  isCallable,
  isNumber,
  isReceiver,
  isSmi,
  isString,
  lengthOf,
  shapeOf,
} from "@flatplane/layout/kernel";

const TypeIndex = enumerate(TYPE_NAMES);

/** https://tc39.es/ecma262/#sec-toboolean @inline */
export function isTruthy(value: Value): boolean {
  if (value === TRUE) return true;
  if (value === FALSE) return false;
  if (isSmi(value)) return value !== 0;
  const shape = shapeOf(value);
  if (shape > LAST_FIXED_SHAPE) return true;
  if (shape <= LAST_STRING_SHAPE || shape === Shapes.BigInt) return lengthOf(value) !== 0;
  if (shape === Shapes.HeapNumber) return Math.abs(loadF64(value, HeapNumber.value)) > 0;
  return shape > Shapes.Null || shape === Shapes.Symbol;
}

export function toBoolean(value: Value): boolean {
  return isTruthy(value);
}

/** The `typeof` operator. */
export function typeName(value: Value): Value {
  if (isSmi(value)) return Names.number;
  const shape = shapeOf(value);
  if (shape <= LAST_STRING_SHAPE) return Names.string;
  if (shape > LAST_FIXED_SHAPE) return isCallable(value) ? Names.function : Names.object;
  if (value === UNDEFINED) return Names.undefined;
  if (shape === Shapes.HeapNumber) return Names.number;
  if (isBoolean(value)) return Names.boolean;
  if (shape === Shapes.Symbol) return Names.symbol;
  return shape === Shapes.BigInt ? Names.bigint : Names.object;
}

/** `type` indexes the bytecode's TYPE_NAMES. */
export function hasTypeName(value: Value, type: i32): boolean {
  switch (type) {
    case TypeIndex.undefined:
      return value === UNDEFINED;
    case TypeIndex.boolean:
      return isBoolean(value);
    case TypeIndex.number:
      return isNumber(value);
    case TypeIndex.bigint:
      return hasShape(value, Shapes.BigInt);
    case TypeIndex.string:
      return isString(value);
    case TypeIndex.symbol:
      return hasShape(value, Shapes.Symbol);
    case TypeIndex.function:
      return isCallable(value);
    default:
      return value === NULL || (isReceiver(value) && !isCallable(value));
  }
}
