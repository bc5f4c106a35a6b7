/** The comparisons for any operands. Each records feedback at a site, and gives TRUE, FALSE or a sentinel. */

import { Op } from "@flatplane/bytecode";
import { type f64, type i32, toF64 } from "@flatplane/kernel-compiler/machine";
import { FALSE, Library, MISS, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import {
  booleanValue,
  callLibrary,
  hasShape,
  isNullish,
  isPointer,
  isReceiver,
  isSentinel,
  isString,
  shapeOf,
  smi,
} from "@flatplane/layout/kernel";
import { compareStrings, flatten, numberValue, strictEquals, stringsEqual } from "@flatplane/objects/kernel";
import { compareEntry } from "../host.ts";
import { isPlainNumeric } from "./arithmetic.ts";
import { noteOperands } from "./feedback.ts";

/** Whether it equals nothing but itself. @inline */
function hasIdentity(value: Value): boolean {
  return isPointer(value) && shapeOf(value) > Shapes.HeapNumber;
}

export function testStrictEqual(left: Value, right: Value, site: i32): Value {
  noteOperands(site, left, right);
  if (hasIdentity(left) || hasIdentity(right)) return booleanValue(left === right);
  return isString(left) && isString(right) ? stringsEqual(left, right) : strictEquals(left, right);
}

export function testEqual(left: Value, right: Value, site: i32): Value {
  noteOperands(site, left, right);
  if (isReceiver(left) && isReceiver(right)) return booleanValue(left === right);
  if (isNullish(left)) return booleanValue(isNullish(right));
  if (isNullish(right)) return FALSE;
  if (isString(left) && isString(right)) return stringsEqual(left, right);
  if (isPlainNumeric(left) && isPlainNumeric(right)) return booleanValue(numberValue(left) === numberValue(right));
  if (hasShape(left, Shapes.BigInt) && hasShape(right, Shapes.BigInt)) return strictEquals(left, right);
  return callLibrary(Library.IsLooselyEqual, left, right);
}

/** @inline */
function holds(operator: i32, left: f64, right: f64): boolean {
  if (operator === Op.TestLess) return left < right;
  if (operator === Op.TestGreater) return left > right;
  return operator === Op.TestLessOrEqual ? left <= right : left >= right;
}

/** `operator` is one of the four relational opcodes. */
export function compare(operator: i32, left: Value, right: Value, site: i32): Value {
  noteOperands(site, left, right);
  if (isPlainNumeric(left) && isPlainNumeric(right)) {
    return booleanValue(holds(operator, numberValue(left), numberValue(right)));
  }
  if (!isString(left) || !isString(right)) {
    const order = compareEntry(UNDEFINED, left, right, smi(operator));
    return order !== MISS ? order : callLibrary(Library.CompareSlow, left, right, smi(operator));
  }
  const flatLeft = flatten(left);
  if (isSentinel(flatLeft)) return flatLeft;
  const flatRight = flatten(right);
  if (isSentinel(flatRight)) return flatRight;
  return booleanValue(holds(operator, toF64(compareStrings(flatLeft, flatRight)), 0.0));
}
