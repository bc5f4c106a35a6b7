/** Entries that keep operators on BigInts from making a frame. */

import { Op } from "@flatplane/bytecode";
import { type i32, lessUnsigned, toF64 } from "@flatplane/kernel-compiler/machine";
import { MAX_BIGINT_BITS, MISS, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { booleanValue, hasShape, isNumber, isSentinel, isSmi, lengthOf, smiValue } from "@flatplane/layout/kernel";
import { numberValue } from "@flatplane/objects/kernel";
import { addBigInts, divideBigInts, multiplyBigInts } from "./arithmetic.ts";
import { combineBigInts, shiftBigInt, truncateBigInt } from "./bits.ts";
import { bigIntBitLength, compareBigInts, isNegativeBigInt, limbAt } from "./limbs.ts";
import { compareBigIntToNumber, numberToBigInt } from "./numbers.ts";

/** A larger power is left to the library, which meets safepoints. */
const MAX_POWER_BITS = 2048;

function smallPower(base: Value, exponent: Value): Value {
  if (lengthOf(exponent) !== 1 || isNegativeBigInt(exponent)) return UNDEFINED;
  const count = limbAt(exponent, 0);
  if (lessUnsigned(MAX_POWER_BITS, count) || toF64(bigIntBitLength(base)) * count > MAX_POWER_BITS) return UNDEFINED;
  let result = base;
  for (let bit = 30 - Math.clz32(count); bit >= 0; bit--) {
    result = multiplyBigInts(result, result);
    if (((count >> bit) & 1) !== 0) result = multiplyBigInts(result, base);
  }
  return result;
}

/** Undefined for an error, a large power, or operands that are better left to the host. */
export function operateOnBigInts(left: Value, right: Value, operator: i32): Value {
  switch (operator) {
    case Op.Add:
      return addBigInts(left, right, isNegativeBigInt(right));
    case Op.Subtract:
      return addBigInts(left, right, !isNegativeBigInt(right));
    case Op.Multiply:
      return multiplyBigInts(left, right);
    case Op.Exponentiate:
      return smallPower(left, right);
    case Op.Divide:
    case Op.Remainder:
      return divideBigInts(left, right, operator === Op.Remainder);
    case Op.BitAnd:
    case Op.BitOr:
    case Op.BitXor:
      return combineBigInts(left, right, operator);
    case Op.ShiftLeft:
    case Op.ShiftRight:
      return shiftBigInt(left, right, operator === Op.ShiftLeft);
    default:
      return UNDEFINED;
  }
}

/** @inline */
function isBigInt(value: Value): boolean {
  return hasShape(value, Shapes.BigInt);
}

/** @inline */
function resultOrMiss(result: Value): Value {
  return result === UNDEFINED || isSentinel(result) ? MISS : result;
}

export function numericOperationEntry(_receiver: Value, left: Value, right: Value, operator: Value): Value {
  return isBigInt(left) && isBigInt(right) ? resultOrMiss(operateOnBigInts(left, right, smiValue(operator))) : MISS;
}

export function unaryOperationEntry(_receiver: Value, value: Value, operator: Value): Value {
  if (!isBigInt(value)) return MISS;
  const code = smiValue(operator);
  if (code === Op.Increment || code === Op.Decrement) {
    return resultOrMiss(addBigInts(value, numberToBigInt(1.0), code === Op.Decrement));
  }
  return resultOrMiss(addBigInts(numberToBigInt(code === Op.Negate ? 0.0 : -1.0), value, !isNegativeBigInt(value)));
}

export function compareEntry(_receiver: Value, left: Value, right: Value, operator: Value): Value {
  if (!isBigInt(left)) return MISS;
  let order = 0.0;
  if (isBigInt(right)) order = compareBigInts(left, right);
  else if (isNumber(right)) order = compareBigIntToNumber(left, numberValue(right));
  else return MISS;
  const code = smiValue(operator);
  if (code === Op.TestLess) return booleanValue(order < 0);
  if (code === Op.TestLessOrEqual) return booleanValue(order <= 0);
  return booleanValue(code === Op.TestGreater ? order > 0 : order >= 0);
}

function truncateEntry(bits: Value, value: Value, signed: boolean): Value {
  if (!isSmi(bits) || !lessUnsigned(smiValue(bits), MAX_BIGINT_BITS) || !isBigInt(value)) return MISS;
  return resultOrMiss(truncateBigInt(value, smiValue(bits), signed));
}

export function asIntNEntry(_receiver: Value, bits: Value, value: Value): Value {
  return truncateEntry(bits, value, true);
}

export function asUintNEntry(_receiver: Value, bits: Value, value: Value): Value {
  return truncateEntry(bits, value, false);
}
