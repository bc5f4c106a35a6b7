/** Arithmetic that the host does better. Wasm calls the host's own Math functions without passing through JavaScript. */

export const hostAcos = Math.acos;
export const hostAcosh = Math.acosh;
export const hostAsin = Math.asin;
export const hostAsinh = Math.asinh;
export const hostAtan = Math.atan;
export const hostAtanh = Math.atanh;
export const hostCbrt = Math.cbrt;
export const hostCos = Math.cos;
export const hostCosh = Math.cosh;
export const hostExp = Math.exp;
export const hostExpm1 = Math.expm1;
export const hostLog = Math.log;
export const hostLog10 = Math.log10;
export const hostLog1p = Math.log1p;
export const hostLog2 = Math.log2;
export const hostSin = Math.sin;
export const hostSinh = Math.sinh;
export const hostTan = Math.tan;
export const hostTanh = Math.tanh;
export const hostAtan2 = Math.atan2;

export function bigProduct(left: bigint, right: bigint): bigint {
  return left * right;
}

export function bigQuotient(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor;
}

export function bigRemainder(dividend: bigint, divisor: bigint): bigint {
  return dividend % divisor;
}
