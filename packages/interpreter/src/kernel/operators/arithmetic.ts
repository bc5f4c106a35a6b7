/** The operators for any operands. Each records feedback at a site, and may return a sentinel. */

import { Op } from "@flatplane/bytecode";
import { type f64, type i32, trap } from "@flatplane/kernel-compiler/machine";
import { Library, MISS, Oddball, OperandFeedback, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import {
  callLibrary,
  hasShape,
  isNumber,
  isSentinel,
  isSmi,
  isString,
  load,
  shapeOf,
  smi,
} from "@flatplane/layout/kernel";
import {
  concatenate,
  doublePower,
  doubleRemainder,
  flatten,
  numberToInt32,
  numberToString,
  numberValue,
  stringToNumber,
  toF64Value,
  toI32Value,
  toU32Value,
} from "@flatplane/objects/kernel";
import { numericOperationEntry, unaryOperationEntry } from "../host.ts";
import { addFeedback, noteNumbers, noteOperands } from "./feedback.ts";

/** Whether `numberValue` can read it: a number or an oddball. @inline */
export function isPlainNumeric(value: Value): boolean {
  return isSmi(value) || (shapeOf(value) >= Shapes.HeapNumber && shapeOf(value) <= Shapes.Null);
}

/** @inline */
function compute(operator: i32, left: Value, right: Value): Value {
  if (operator === Op.BitAnd) return toI32Value(numberToInt32(left) & numberToInt32(right));
  if (operator === Op.BitOr) return toI32Value(numberToInt32(left) | numberToInt32(right));
  if (operator === Op.BitXor) return toI32Value(numberToInt32(left) ^ numberToInt32(right));
  if (operator === Op.ShiftLeft) return toI32Value(numberToInt32(left) << numberToInt32(right));
  if (operator === Op.ShiftRight) return toI32Value(numberToInt32(left) >> numberToInt32(right));
  if (operator === Op.ShiftRightUnsigned) return toU32Value((numberToInt32(left) >>> numberToInt32(right)) | 0);
  return toF64Value(computeDouble(operator, numberValue(left), numberValue(right)));
}

/** @inline */
function computeDouble(operator: i32, left: f64, right: f64): f64 {
  if (operator === Op.Add) return left + right;
  if (operator === Op.Subtract) return left - right;
  if (operator === Op.Multiply) return left * right;
  if (operator === Op.Divide) return left / right;
  if (operator === Op.Remainder) return doubleRemainder(left, right);
  if (operator === Op.Exponentiate) return doublePower(left, right);
  return trap();
}

/** @inline */
function arithmetic(operator: i32, left: Value, right: Value, site: i32): Value {
  if (!isNumber(left) || !isNumber(right)) return arithmeticOnOthers(operator, left, right, site);
  const result = compute(operator, left, right);
  noteNumbers(site, left, right, result);
  return result;
}

function arithmeticOnOthers(operator: i32, left: Value, right: Value, site: i32): Value {
  noteOperands(site, left, right);
  if (operator === Op.Add) {
    if (isString(left) && isString(right)) return concatenate(left, right);
    if (isString(left) && isPlainNumeric(right)) return concatenate(left, plainText(right));
    if (isString(right) && isPlainNumeric(left)) return concatenate(plainText(left), right);
  }
  if (isPlainNumeric(left) && isPlainNumeric(right)) {
    const result = compute(operator, left, right);
    noteNumbers(site, result, result, result);
    return result;
  }
  const bigInt = numericOperationEntry(UNDEFINED, left, right, smi(operator));
  if (bigInt !== MISS) return bigInt;
  if (operator === Op.Add) return callLibrary(Library.AddSlow, left, right);
  return callLibrary(Library.NumericOperationSlow, left, right, smi(operator));
}

function plainText(value: Value): Value {
  return isNumber(value) ? numberToString(value) : load(value, Oddball.text);
}

export function add(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.Add, left, right, site);
}

export function subtract(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.Subtract, left, right, site);
}

export function multiply(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.Multiply, left, right, site);
}

export function divide(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.Divide, left, right, site);
}

export function remainder(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.Remainder, left, right, site);
}

export function exponentiate(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.Exponentiate, left, right, site);
}

export function bitAnd(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.BitAnd, left, right, site);
}

export function bitOr(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.BitOr, left, right, site);
}

export function bitXor(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.BitXor, left, right, site);
}

export function shiftLeft(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.ShiftLeft, left, right, site);
}

export function shiftRight(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.ShiftRight, left, right, site);
}

export function shiftRightUnsigned(left: Value, right: Value, site: i32): Value {
  return arithmetic(Op.ShiftRightUnsigned, left, right, site);
}

/** `operator` is Op.Increment, Op.Decrement, Op.Negate, Op.BitNot, Op.ToNumber or Op.ToNumeric. */
export function unaryOperation(operator: i32, given: Value, site: i32): Value {
  noteOperands(site, given, given);
  let operand = given;
  if (isString(given)) {
    const flat = flatten(given);
    if (isSentinel(flat)) return flat;
    operand = toF64Value(stringToNumber(flat));
  }
  if (!isPlainNumeric(operand)) {
    if (operator === Op.ToNumber) return callLibrary(Library.ToNumber, operand);
    if (operator === Op.ToNumeric)
      return hasShape(operand, Shapes.BigInt) ? operand : callLibrary(Library.ToNumeric, operand);
    const bigInt = unaryOperationEntry(UNDEFINED, operand, smi(operator));
    return bigInt !== MISS ? bigInt : callLibrary(Library.UnaryOperationSlow, operand, smi(operator));
  }
  let result = operand;
  if (operator === Op.Increment) result = toF64Value(numberValue(operand) + 1);
  else if (operator === Op.Decrement) result = toF64Value(numberValue(operand) - 1);
  else if (operator === Op.Negate) result = toF64Value(-numberValue(operand));
  else if (operator === Op.BitNot) result = toI32Value(~numberToInt32(operand));
  else if (!isNumber(operand)) result = toF64Value(numberValue(operand));
  noteNumbers(site, result, result, result);
  return result;
}

export function convertToString(operand: Value, site: i32): Value {
  if (isSmi(operand)) addFeedback(site, OperandFeedback.MixedSmi);
  else noteOperands(site, operand, operand);
  if (isString(operand)) return operand;
  return isPlainNumeric(operand) ? plainText(operand) : callLibrary(Library.ToString, operand);
}
