/** https://tc39.es/ecma262/#sec-bigint-objects */

import { MAX_BIGINT_BITS } from "@flatplane/layout";
import { bigIntEntry } from "../../kernel/bigint/numbers.ts";
import { asIntNEntry, asUintNEntry } from "../../kernel/bigint/operators.ts";
import { bigIntToStringEntry } from "../../kernel/bigint/text.ts";
import { BigIntPrototype } from "../intrinsics.ts";
import { fastEntry, host, kernel } from "../macros.ts";
import { toRadix } from "../number/number.ts";
import { IsIntegralNumber, ToBigInt, ToIndex, ToPrimitive, thisPrimitive } from "../operations/conversions.ts";
import { defineConstructor, defineGlobal, defineMethods, defineToStringTag } from "../operations/define.ts";
import { rangeError, typeError } from "../operations/errors.ts";
import { localeList, localeOptions } from "../operations/locales.ts";
import { bigIntTooLarge, HOST_COST_PER_LIMB } from "./arithmetic.ts";
import { BigIntToString } from "./text.ts";

function BigIntConstructor(value: unknown): bigint {
  fastEntry(bigIntEntry);
  if (new.target !== undefined) throw typeError("BigInt is not a constructor");
  const primitive = ToPrimitive(value, "number");
  if (typeof primitive !== "number") return ToBigInt(primitive);
  if (IsIntegralNumber(primitive)) return kernel.numberToBigInt(primitive);
  throw rangeError(`The number ${primitive} cannot be converted to a BigInt because it is not an integer`);
}

function truncate(bits: unknown, value: unknown, signed: boolean): bigint {
  const count = ToIndex(bits, "Invalid number of bits");
  const result = kernel.truncateBigInt(ToBigInt(value), count > MAX_BIGINT_BITS ? MAX_BIGINT_BITS + 1 : count, signed);
  if (result === undefined) throw bigIntTooLarge();
  return result;
}

function asIntN(bits: unknown, value: unknown): bigint {
  fastEntry(asIntNEntry);
  return truncate(bits, value, true);
}

function asUintN(bits: unknown, value: unknown): bigint {
  fastEntry(asUintNEntry);
  return truncate(bits, value, false);
}

function bigIntToLocaleString(this: unknown, locales: unknown = undefined, options: unknown = undefined): string {
  const value = thisPrimitive(this, "bigint", "BigInt", "toLocaleString");
  kernel.charge(kernel.lengthOf(value) * HOST_COST_PER_LIMB);
  return host.formatLocaleNumber(value, localeList(locales), localeOptions(options));
}

function bigIntToString(this: unknown, radix: unknown = undefined): string {
  fastEntry(bigIntToStringEntry);
  return BigIntToString(thisPrimitive(this, "bigint", "BigInt", "toString"), toRadix(radix));
}

function bigIntValueOf(this: unknown): bigint {
  return thisPrimitive(this, "bigint", "BigInt", "valueOf");
}

defineConstructor(BigIntConstructor, "BigInt", BigIntPrototype);
defineMethods(BigIntConstructor, { asUintN, asIntN });
defineMethods(BigIntPrototype, {
  toLocaleString: bigIntToLocaleString,
  toString: bigIntToString,
  valueOf: bigIntValueOf,
});
defineToStringTag(BigIntPrototype, "BigInt");
defineGlobal("BigInt", BigIntConstructor);
