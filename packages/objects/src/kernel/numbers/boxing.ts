import { allocate } from "@flatplane/heap/kernel";
import {
  type f64,
  highWord,
  type i32,
  lessUnsigned,
  loadF64,
  lowWord,
  storeF64,
  toF64,
  unsignedToF64,
  wrapToI32,
} from "@flatplane/kernel-compiler/machine";
import { HeapNumber, MAX_SMI, Shapes, type Value } from "@flatplane/layout";
import { fitsSmi, isSmi, smi, smiValue } from "@flatplane/layout/kernel";

/** Adding it leaves a small number, rounded to an integer, in the low word. */
const ROUNDER: f64 = 2 ** 52 + 2 ** 51;
const TWO_TO_32: f64 = 2 ** 32;
const TWO_TO_63: f64 = 2 ** 63;

/** The double in a small integer, a HeapNumber or an oddball. @inline */
export function numberValue(number: Value): f64 {
  return isSmi(number) ? toF64(smiValue(number)) : loadF64(number, HeapNumber.value);
}

/** Always a new box, so only for what no small integer can hold, or for a field's own box. @inline */
export function boxNumber(value: f64): Value {
  const box = allocate(Shapes.HeapNumber, HeapNumber.SIZE);
  storeF64(box, HeapNumber.value, value);
  return box;
}

/** @inline */
function nearestInteger(value: f64): i32 {
  return lowWord(value + ROUNDER);
}

/** Whether a small integer can hold it. @inline */
export function isSmiNumber(value: f64): boolean {
  const integer = nearestInteger(value);
  return toF64(integer) === value && fitsSmi(integer) && (integer !== 0 || highWord(value) === 0);
}

/** The guest's number: a small integer if it can be, and otherwise a box. */
export function toF64Value(value: f64): Value {
  return isSmiNumber(value) ? smi(nearestInteger(value)) : boxNumber(value);
}

/** @inline */
export function toI32Value(integer: i32): Value {
  return fitsSmi(integer) ? smi(integer) : boxInteger(toF64(integer));
}

/** @inline */
export function toU32Value(word: i32): Value {
  return lessUnsigned(word, MAX_SMI + 1) ? smi(word) : boxInteger(unsignedToF64(word));
}

function boxInteger(value: f64): Value {
  return boxNumber(value);
}

/** https://tc39.es/ecma262/#sec-toint32 @inline */
export function doubleToInt32(value: f64): i32 {
  return Math.abs(value) < TWO_TO_63 ? wrapToI32(value) : hugeToInt32(value);
}

function hugeToInt32(value: f64): i32 {
  const rest = value - Math.floor(value / TWO_TO_32) * TWO_TO_32;
  return Number.isNaN(rest) ? 0 : wrapToI32(rest);
}

/** @inline */
export function numberToInt32(number: Value): i32 {
  return isSmi(number) ? smiValue(number) : doubleToInt32(loadF64(number, HeapNumber.value));
}
