import { external, type f64 } from "@flatplane/kernel-compiler/machine";

const hostRemainder = external<(dividend: f64, divisor: f64) => f64>("hostRemainder");
const hostPower = external<(base: f64, exponent: f64) => f64>("hostPower");

const TWO_TO_53: f64 = 2 ** 53;

/** The `%` of doubles, which wasm lacks. */
export function doubleRemainder(dividend: f64, divisor: f64): f64 {
  const whole = Math.floor(dividend) === dividend && Math.floor(divisor) === divisor;
  if (whole && dividend > 0 && divisor > 0 && dividend + divisor < TWO_TO_53) {
    // Every step is exact here, but for a quotient that rounds up to the next integer.
    const rest = dividend - Math.floor(dividend / divisor) * divisor;
    return rest < 0 ? rest + divisor : rest;
  }
  return hostRemainder(dividend, divisor);
}

export function doublePower(base: f64, exponent: f64): f64 {
  return exponent === 2 ? base * base : hostPower(base, exponent);
}
