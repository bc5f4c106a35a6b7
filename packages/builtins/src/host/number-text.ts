/** Numbers and BigInts as text. The library has checked every argument. */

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

export function parseBigInt(text: string): bigint | undefined {
  try {
    return BigInt(text);
  } catch {
    return undefined;
  }
}
