/** Between BigInts and text. */

import { MAX_BIGINT_BITS } from "@flatplane/layout";
import { host, kernel } from "../macros.ts";
import { bigIntTooLarge, HOST_COST_PER_LIMB } from "./arithmetic.ts";

/** Long digit strings are split, so that no one call of the host takes long. */
const MAX_LEAF_BITS = 65_536;

/** https://tc39.es/ecma262/#sec-numeric-types-bigint-tostring */
export function BigIntToString(value: bigint, radix: number): string {
  const short = kernel.writeShortBigInt(value, radix);
  if (short !== undefined) return short;
  if (kernel.bigIntBitLength(value) <= MAX_LEAF_BITS || (radix & (radix - 1)) === 0)
    return writeDigits(value, radix, 0);
  return value < 0n ? `-${splitDigits(-value, radix, 0)}` : splitDigits(value, radix, 0);
}

function writeDigits(value: bigint, radix: number, width: number): string {
  kernel.charge(kernel.lengthOf(value) * HOST_COST_PER_LIMB);
  return host.formatBigInt(value, radix, width);
}

/** `width` is the least number of digits. */
function splitDigits(value: bigint, radix: number, width: number): string {
  const bits = kernel.bigIntBitLength(value);
  if (bits <= MAX_LEAF_BITS) return writeDigits(value, radix, width);
  const lowWidth = (bits / 2 / kernel.mathLog2(radix)) | 0;
  const base: bigint = kernel.numberToBigInt(radix);
  const exponent: bigint = kernel.numberToBigInt(lowWidth);
  const scale = base ** exponent;
  const high = value / scale;
  return splitDigits(high, radix, width - lowWidth) + splitDigits(value - high * scale, radix, lowWidth);
}

/** Undefined when the text is no integer. https://tc39.es/ecma262/#sec-stringtobigint */
export function StringToBigInt(text: string): bigint | undefined {
  if (text.length > MAX_BIGINT_BITS + 2) {
    if (kernel.isNaNValue(+text)) return undefined;
    throw bigIntTooLarge();
  }
  const short = kernel.readShortBigInt(text);
  if (short !== undefined) return short;
  kernel.charge(text.length * 20);
  const value = host.parseBigInt(text);
  if (value !== undefined && kernel.bigIntBitLength(value) > MAX_BIGINT_BITS) throw bigIntTooLarge();
  return value;
}
