/** https://tc39.es/ecma262/#sec-ecmascript-language-types-bigint-type */

import { Op } from "@flatplane/bytecode";
import { MAX_BIGINT_BITS } from "@flatplane/layout";
import { type GuestValue, host, kernel } from "../macros.ts";
import { rangeError, typeError } from "../operations/errors.ts";

/** The host takes about this many units of budget for each limb of a large product, quotient or text. */
export const HOST_COST_PER_LIMB = 200;

export function bigIntTooLarge(): GuestValue {
  return rangeError("Maximum BigInt size exceeded");
}

export function bigIntOperation(left: bigint, right: bigint, operator: number): bigint {
  if (operator === Op.ShiftRightUnsigned) throw typeError("BigInts have no unsigned right shift, use >> instead");
  if (operator === Op.Exponentiate) return exponentiate(left, right);
  const result = kernel.operateOnBigInts(left, right, operator) ?? operateOnHost(left, right, operator);
  if (result === undefined || kernel.bigIntBitLength(result) > MAX_BIGINT_BITS) throw bigIntTooLarge();
  return result;
}

function operateOnHost(left: bigint, right: bigint, operator: number): bigint | undefined {
  const limbs = kernel.lengthOf(left) + kernel.lengthOf(right);
  kernel.charge(limbs * HOST_COST_PER_LIMB);
  if (operator === Op.Multiply) return limbs * 32 > MAX_BIGINT_BITS + 64 ? undefined : host.bigProduct(left, right);
  if (operator !== Op.Divide && operator !== Op.Remainder) return undefined;
  if (right === 0n) throw rangeError("Division by zero");
  return operator === Op.Divide ? host.bigQuotient(left, right) : host.bigRemainder(left, right);
}

function exponentiate(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) throw rangeError("Exponent must be non-negative");
  if (exponent === 0n) return 1n;
  if (base === 2n) return 1n << exponent;
  const bits = kernel.bigIntBitLength(base);
  if (bits <= 1) return (exponent & 1n) === 0n ? base * base : base;
  const count = kernel.bigIntToNumber(exponent);
  if ((bits - 1) * count > MAX_BIGINT_BITS) throw bigIntTooLarge();
  let result = base;
  for (let bit = kernel.bigIntBitLength(exponent) - 2; bit >= 0; bit--) {
    result *= result;
    if ((count >> bit) & 1) result *= base;
  }
  return result;
}
