import { kernel } from "../macros.ts";
import { describeQuoted, typeError } from "../operations/errors.ts";
import { iterate } from "../operations/iterators.ts";

/** Every double is a whole multiple of 2 ** -1074. */
const FRACTION_BITS = 1074;
/** A double's own 53, and enough below them to round by. */
const KEPT_BITS = 64;

/** Multiplies by a power of two that a double may not hold. */
function scale(value: number, exponent: number): number {
  const half = exponent >> 1;
  return value * 2 ** half * 2 ** (exponent - half);
}

/** A finite number that is not zero, in units of the smallest double. */
function toUnits(value: number): bigint {
  const dropped = kernel.mathMax(
    kernel.mathFloor(kernel.mathLog2(kernel.mathAbs(value))) + FRACTION_BITS - KEPT_BITS,
    0,
  );
  const kept: bigint = kernel.numberToBigInt(scale(value, FRACTION_BITS - dropped));
  return kept << kernel.numberToBigInt(dropped);
}

function fromUnits(units: bigint): number {
  if (units < 0n) return -fromUnits(-units);
  const dropped = kernel.mathMax(kernel.bigIntBitLength(units) - KEPT_BITS, 0);
  const shift = kernel.numberToBigInt(dropped);
  const kept = units >> shift;
  return scale(kernel.bigIntToNumber(kept << shift === units ? kept : kept | 1n), dropped - FRACTION_BITS);
}

/** Adds in exact integers, and rounds once. https://tc39.es/ecma262/#sec-math.sumprecise */
export function sumPrecise(items: unknown): number {
  let units = 0n;
  /** The sum of what is no finite number. It is -0 while all has been -0. */
  let special = -0;
  iterate(items, (value) => {
    if (typeof value !== "number") throw typeError(`${describeQuoted(value)} is not a number`);
    if (value === 0 || value - value !== 0) special += value;
    else {
      special += 0;
      units += toUnits(value);
    }
  });
  return special !== 0 || units === 0n ? special : fromUnits(units);
}
