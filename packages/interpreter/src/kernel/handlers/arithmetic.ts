import { At, Op } from "@flatplane/bytecode";
import { type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import { Library, MAX_SMI, MIN_SMI, MISS, type Value } from "@flatplane/layout";
import { booleanValue, callLibrary, isReceiver, isSentinel, isSmi, smi, smiValue } from "@flatplane/layout/kernel";
import { isTruthy, typeName } from "@flatplane/objects/kernel";
import { coerceThis } from "../closures.ts";
import {
  advance,
  complete,
  integerOperand,
  type Machine,
  produce,
  readRegister,
  siteOperand,
  stop,
} from "../machine.ts";
import * as operators from "../operators/arithmetic.ts";

const HALF_WORD = 0x10000;

/** The operator on two small integers, or MISS when the result is not plainly one. That needs no feedback. @inline */
function onSmis(operator: i32, left: Value, right: Value): Value {
  if (operator === Op.Add) {
    const sum = (left + right) | 0;
    return ((left ^ sum) & (right ^ sum)) < 0 ? MISS : (sum as Value);
  }
  if (operator === Op.Subtract) {
    const difference = (left - right) | 0;
    return ((left ^ right) & (left ^ difference)) < 0 ? MISS : (difference as Value);
  }
  if (operator === Op.Multiply) {
    return lessUnsigned(left | right, HALF_WORD) ? (Math.imul(left, smiValue(right)) as Value) : MISS;
  }
  if (operator === Op.Remainder) return left >= 0 && right > 0 ? ((left % right) as Value) : MISS;
  if (operator === Op.BitAnd) return (left & right) as Value;
  if (operator === Op.BitOr) return (left | right) as Value;
  if (operator === Op.BitXor) return (left ^ right) as Value;
  if (operator === Op.ShiftLeft) {
    const shifted = smiValue(left) << smiValue(right);
    return smiValue(smi(shifted)) === shifted ? smi(shifted) : MISS;
  }
  if (operator === Op.ShiftRight || (operator === Op.ShiftRightUnsigned && left >= 0)) {
    return ((left >> smiValue(right)) & ~1) as Value;
  }
  return MISS;
}

/** @inline */
function onAnything(operator: i32, left: Value, right: Value, site: i32): Value {
  if (operator === Op.Add) return operators.add(left, right, site);
  if (operator === Op.Subtract) return operators.subtract(left, right, site);
  if (operator === Op.Multiply) return operators.multiply(left, right, site);
  if (operator === Op.Divide) return operators.divide(left, right, site);
  if (operator === Op.Remainder) return operators.remainder(left, right, site);
  if (operator === Op.Exponentiate) return operators.exponentiate(left, right, site);
  if (operator === Op.BitAnd) return operators.bitAnd(left, right, site);
  if (operator === Op.BitOr) return operators.bitOr(left, right, site);
  if (operator === Op.BitXor) return operators.bitXor(left, right, site);
  if (operator === Op.ShiftLeft) return operators.shiftLeft(left, right, site);
  if (operator === Op.ShiftRight) return operators.shiftRight(left, right, site);
  return operators.shiftRightUnsigned(left, right, site);
}

/** @inline */
function operate(vm: Machine, operator: i32, left: Value, right: Value, slot: i32, size: i32): boolean {
  let result = isSmi((left | right) as Value) ? onSmis(operator, left, right) : MISS;
  if (!isSmi(result)) {
    result = onAnything(operator, left, right, siteOperand(vm, slot));
    if (isSentinel(result)) return stop(vm, size, result);
  }
  return produce(vm, size, result);
}

/** @inline */
function binary(vm: Machine, operator: i32): boolean {
  return operate(vm, operator, readRegister(vm, At.Add.left), vm.accumulator, At.Add.slot, At.Add.SIZE);
}

/** @inline */
function binarySmi(vm: Machine, operator: i32): boolean {
  const right = smi(integerOperand(vm, At.AddSmi.right));
  return operate(vm, operator, vm.accumulator, right, At.AddSmi.slot, At.AddSmi.SIZE);
}

/** @inline */
function unary(vm: Machine, operator: i32): boolean {
  const site = siteOperand(vm, At.Negate.slot);
  return complete(vm, At.Negate.SIZE, operators.unaryOperation(operator, vm.accumulator, site));
}

/** @inline */
export function Add(vm: Machine): boolean {
  return binary(vm, Op.Add);
}

/** @inline */
export function Subtract(vm: Machine): boolean {
  return binary(vm, Op.Subtract);
}

/** @inline */
export function Multiply(vm: Machine): boolean {
  return binary(vm, Op.Multiply);
}

/** @inline */
export function Divide(vm: Machine): boolean {
  return binary(vm, Op.Divide);
}

/** @inline */
export function Remainder(vm: Machine): boolean {
  return binary(vm, Op.Remainder);
}

/** @inline */
export function Exponentiate(vm: Machine): boolean {
  return binary(vm, Op.Exponentiate);
}

/** @inline */
export function BitAnd(vm: Machine): boolean {
  return binary(vm, Op.BitAnd);
}

/** @inline */
export function BitOr(vm: Machine): boolean {
  return binary(vm, Op.BitOr);
}

/** @inline */
export function BitXor(vm: Machine): boolean {
  return binary(vm, Op.BitXor);
}

/** @inline */
export function ShiftLeft(vm: Machine): boolean {
  return binary(vm, Op.ShiftLeft);
}

/** @inline */
export function ShiftRight(vm: Machine): boolean {
  return binary(vm, Op.ShiftRight);
}

/** @inline */
export function ShiftRightUnsigned(vm: Machine): boolean {
  return binary(vm, Op.ShiftRightUnsigned);
}

/** @inline */
export function AddSmi(vm: Machine): boolean {
  return binarySmi(vm, Op.Add);
}

/** @inline */
export function SubtractSmi(vm: Machine): boolean {
  return binarySmi(vm, Op.Subtract);
}

/** @inline */
export function MultiplySmi(vm: Machine): boolean {
  return binarySmi(vm, Op.Multiply);
}

/** @inline */
export function BitAndSmi(vm: Machine): boolean {
  return binarySmi(vm, Op.BitAnd);
}

/** @inline */
export function BitOrSmi(vm: Machine): boolean {
  return binarySmi(vm, Op.BitOr);
}

/** @inline */
export function ShiftLeftSmi(vm: Machine): boolean {
  return binarySmi(vm, Op.ShiftLeft);
}

/** @inline */
export function ShiftRightSmi(vm: Machine): boolean {
  return binarySmi(vm, Op.ShiftRight);
}

/** @inline */
export function ShiftRightUnsignedSmi(vm: Machine): boolean {
  return binarySmi(vm, Op.ShiftRightUnsigned);
}

/** @inline */
export function Increment(vm: Machine): boolean {
  if (!isSmi(vm.accumulator) || vm.accumulator === smi(MAX_SMI)) return unary(vm, Op.Increment);
  return produce(vm, At.Increment.SIZE, (vm.accumulator + smi(1)) as Value);
}

/** @inline */
export function Decrement(vm: Machine): boolean {
  if (!isSmi(vm.accumulator) || vm.accumulator === smi(MIN_SMI)) return unary(vm, Op.Decrement);
  return produce(vm, At.Decrement.SIZE, (vm.accumulator - smi(1)) as Value);
}

/** @inline */
export function Negate(vm: Machine): boolean {
  return unary(vm, Op.Negate);
}

/** @inline */
export function BitNot(vm: Machine): boolean {
  if (!isSmi(vm.accumulator)) return unary(vm, Op.BitNot);
  return produce(vm, At.BitNot.SIZE, (vm.accumulator ^ smi(-1)) as Value);
}

/** @inline */
export function ToNumber(vm: Machine): boolean {
  return isSmi(vm.accumulator) ? produce(vm, At.ToNumber.SIZE, vm.accumulator) : unary(vm, Op.ToNumber);
}

/** @inline */
export function ToNumeric(vm: Machine): boolean {
  return isSmi(vm.accumulator) ? produce(vm, At.ToNumeric.SIZE, vm.accumulator) : unary(vm, Op.ToNumeric);
}

/** @inline */
export function ToString(vm: Machine): boolean {
  return complete(vm, At.ToString.SIZE, operators.convertToString(vm.accumulator, siteOperand(vm, At.ToString.slot)));
}

/** @inline */
export function ToPropertyKey(vm: Machine): boolean {
  if (!isReceiver(vm.accumulator)) return advance(vm, At.ToPropertyKey.SIZE);
  return stop(vm, At.ToPropertyKey.SIZE, callLibrary(Library.ToPropertyKey, vm.accumulator));
}

/** @inline */
export function LogicalNot(vm: Machine): boolean {
  return produce(vm, At.LogicalNot.SIZE, booleanValue(!isTruthy(vm.accumulator)));
}

/** @inline */
export function TypeOf(vm: Machine): boolean {
  return produce(vm, At.TypeOf.SIZE, typeName(vm.accumulator));
}

/** @inline */
export function CoerceThis(vm: Machine): boolean {
  if (isReceiver(vm.accumulator)) return produce(vm, At.CoerceThis.SIZE, vm.accumulator);
  return complete(vm, At.CoerceThis.SIZE, coerceThis(vm.accumulator));
}
