import { highWord, type i32, load32, loadF64 } from "@flatplane/kernel-compiler/machine";
import { FALSE, HeapNumber, JSBigInt, LAST_STRING_SHAPE, Shapes, TRUE, type Value } from "@flatplane/layout";
import { booleanValue, charge, hasShape, isSmi, lengthOf, shapeOf } from "@flatplane/layout/kernel";
import { commonPrefixLength } from "../strings/characters.ts";
import { stringsEqual } from "../strings/compare.ts";

function bigIntsEqual(left: Value, right: Value): boolean {
  const bytes: i32 = lengthOf(left) << 2;
  if (lengthOf(left) !== lengthOf(right)) return false;
  if (load32(left, JSBigInt.negative) !== load32(right, JSBigInt.negative)) return false;
  charge(bytes >> 4);
  return commonPrefixLength(left + JSBigInt.TAIL, 0, right + JSBigInt.TAIL, 0, bytes) === bytes;
}

// Each of these gives TRUE, FALSE or, when a rope must be flattened first, perhaps RETRY.

/** https://tc39.es/ecma262/#sec-isstrictlyequal */
export function strictEquals(left: Value, right: Value): Value {
  if (isSmi(left)) return booleanValue(left === right || (left === 0 && isMinusZero(right)));
  if (isSmi(right)) return booleanValue(right === 0 && isMinusZero(left));
  const shape = shapeOf(left);
  if (shape <= LAST_STRING_SHAPE) return shapeOf(right) <= LAST_STRING_SHAPE ? stringsEqual(left, right) : FALSE;
  if (shape !== shapeOf(right)) return FALSE;
  if (shape === Shapes.HeapNumber) {
    return booleanValue(loadF64(left, HeapNumber.value) === loadF64(right, HeapNumber.value));
  }
  return booleanValue(left === right || (shape === Shapes.BigInt && bigIntsEqual(left, right)));
}

/** @inline */
export function isNaNValue(value: Value): boolean {
  return hasShape(value, Shapes.HeapNumber) && Number.isNaN(loadF64(value, HeapNumber.value));
}

/** @inline */
export function isMinusZero(value: Value): boolean {
  if (!hasShape(value, Shapes.HeapNumber)) return false;
  const number = loadF64(value, HeapNumber.value);
  return number === 0 && highWord(number) < 0;
}

/** https://tc39.es/ecma262/#sec-samevalue */
export function sameValue(left: Value, right: Value): Value {
  if (left === right) return TRUE;
  if (isSmi(left) || isSmi(right)) return FALSE;
  return isNaNValue(left) ? booleanValue(isNaNValue(right)) : strictEquals(left, right);
}

/** https://tc39.es/ecma262/#sec-samevaluezero */
export function sameValueZero(left: Value, right: Value): Value {
  return isNaNValue(left) ? booleanValue(isNaNValue(right)) : strictEquals(left, right);
}
