/** Numbers and BigInts as text. The library has checked every argument. */

import { MAX_BIGINT_BITS } from "@flatplane/layout";
import { LeafError } from "../leaf-error.ts";

export function formatRadix(value: number, radix: number): string {
  return value.toString(radix);
}

export function formatFixed(value: number, digits: number): string {
  return value.toFixed(digits);
}

export function formatExponential(value: number, digits: number | undefined): string {
  return value.toExponential(digits);
}

export function formatPrecision(value: number, precision: number): string {
  return value.toPrecision(precision);
}

/** Pads with zeros to `width`. */
export function formatBigInt(value: bigint, radix: number, width: number): string {
  return value.toString(radix).padStart(width, "0");
}

/** More decimal digits than the largest BigInt has. The host would take long over them. */
const MAX_DECIMAL_DIGITS = Math.ceil(MAX_BIGINT_BITS * Math.log10(2));

export function parseBigInt(text: string): bigint | undefined {
  const digits = text.length > MAX_DECIMAL_DIGITS ? /^[+-]?0*([1-9]\d*)$/.exec(text.trim())?.[1] : undefined;
  if (digits && digits.length > MAX_DECIMAL_DIGITS) throw new LeafError("RangeError", "Maximum BigInt size exceeded");
  try {
    return BigInt(text);
  } catch {
    return undefined;
  }
}
