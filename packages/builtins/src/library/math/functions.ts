/** The functions of Math that take a fixed number of arguments. https://tc39.es/ecma262/#sec-function-properties-of-the-math-object */

import {
  mathAbsEntry,
  mathCeilEntry,
  mathClz32Entry,
  mathF16roundEntry,
  mathFloorEntry,
  mathFroundEntry,
  mathImulEntry,
  mathPowEntry,
  mathRoundEntry,
  mathSignEntry,
  mathSqrtEntry,
  mathTruncEntry,
} from "../../kernel/math/elementary.ts";
import {
  mathAcosEntry,
  mathAcoshEntry,
  mathAsinEntry,
  mathAsinhEntry,
  mathAtan2Entry,
  mathAtanEntry,
  mathAtanhEntry,
  mathCbrtEntry,
  mathCosEntry,
  mathCoshEntry,
  mathExpEntry,
  mathExpm1Entry,
  mathLog1pEntry,
  mathLog2Entry,
  mathLog10Entry,
  mathLogEntry,
  mathSinEntry,
  mathSinhEntry,
  mathTanEntry,
  mathTanhEntry,
} from "../../kernel/math/transcendental.ts";
import { fastEntry, kernel } from "../macros.ts";

export function abs(value: number): number {
  fastEntry(mathAbsEntry);
  return kernel.mathAbs(+value);
}

export function acos(value: number): number {
  fastEntry(mathAcosEntry);
  return kernel.mathAcos(+value);
}

export function acosh(value: number): number {
  fastEntry(mathAcoshEntry);
  return kernel.mathAcosh(+value);
}

export function asin(value: number): number {
  fastEntry(mathAsinEntry);
  return kernel.mathAsin(+value);
}

export function asinh(value: number): number {
  fastEntry(mathAsinhEntry);
  return kernel.mathAsinh(+value);
}

export function atan(value: number): number {
  fastEntry(mathAtanEntry);
  return kernel.mathAtan(+value);
}

export function atanh(value: number): number {
  fastEntry(mathAtanhEntry);
  return kernel.mathAtanh(+value);
}

export function cbrt(value: number): number {
  fastEntry(mathCbrtEntry);
  return kernel.mathCbrt(+value);
}

export function ceil(value: number): number {
  fastEntry(mathCeilEntry);
  return kernel.mathCeil(+value);
}

export function clz32(value: number): number {
  fastEntry(mathClz32Entry);
  return kernel.mathClz32(+value);
}

export function cos(value: number): number {
  fastEntry(mathCosEntry);
  return kernel.mathCos(+value);
}

export function cosh(value: number): number {
  fastEntry(mathCoshEntry);
  return kernel.mathCosh(+value);
}

export function exp(value: number): number {
  fastEntry(mathExpEntry);
  return kernel.mathExp(+value);
}

export function expm1(value: number): number {
  fastEntry(mathExpm1Entry);
  return kernel.mathExpm1(+value);
}

export function f16round(value: number): number {
  fastEntry(mathF16roundEntry);
  return kernel.mathF16round(+value);
}

export function floor(value: number): number {
  fastEntry(mathFloorEntry);
  return kernel.mathFloor(+value);
}

export function fround(value: number): number {
  fastEntry(mathFroundEntry);
  return kernel.mathFround(+value);
}

export function log(value: number): number {
  fastEntry(mathLogEntry);
  return kernel.mathLog(+value);
}

export function log10(value: number): number {
  fastEntry(mathLog10Entry);
  return kernel.mathLog10(+value);
}

export function log1p(value: number): number {
  fastEntry(mathLog1pEntry);
  return kernel.mathLog1p(+value);
}

export function log2(value: number): number {
  fastEntry(mathLog2Entry);
  return kernel.mathLog2(+value);
}

export function round(value: number): number {
  fastEntry(mathRoundEntry);
  return kernel.mathRound(+value);
}

export function sign(value: number): number {
  fastEntry(mathSignEntry);
  return kernel.mathSign(+value);
}

export function sin(value: number): number {
  fastEntry(mathSinEntry);
  return kernel.mathSin(+value);
}

export function sinh(value: number): number {
  fastEntry(mathSinhEntry);
  return kernel.mathSinh(+value);
}

export function sqrt(value: number): number {
  fastEntry(mathSqrtEntry);
  return kernel.mathSqrt(+value);
}

export function tan(value: number): number {
  fastEntry(mathTanEntry);
  return kernel.mathTan(+value);
}

export function tanh(value: number): number {
  fastEntry(mathTanhEntry);
  return kernel.mathTanh(+value);
}

export function trunc(value: number): number {
  fastEntry(mathTruncEntry);
  return kernel.mathTrunc(+value);
}

export function atan2(y: number, x: number): number {
  fastEntry(mathAtan2Entry);
  return kernel.mathAtan2(+y, +x);
}

export function imul(left: number, right: number): number {
  fastEntry(mathImulEntry);
  return kernel.mathImul(+left, +right);
}

export function pow(base: number, exponent: number): number {
  fastEntry(mathPowEntry);
  return (+base) ** +exponent;
}
