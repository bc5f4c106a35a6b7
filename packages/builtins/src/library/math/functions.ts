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
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { fastEntry, kernel } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";

export const MathObject = OrdinaryObjectCreate(ObjectPrototype);

function abs(value: number): number {
  fastEntry(mathAbsEntry);
  return kernel.mathAbs(+value);
}

function acos(value: number): number {
  fastEntry(mathAcosEntry);
  return kernel.mathAcos(+value);
}

function acosh(value: number): number {
  fastEntry(mathAcoshEntry);
  return kernel.mathAcosh(+value);
}

function asin(value: number): number {
  fastEntry(mathAsinEntry);
  return kernel.mathAsin(+value);
}

function asinh(value: number): number {
  fastEntry(mathAsinhEntry);
  return kernel.mathAsinh(+value);
}

function atan(value: number): number {
  fastEntry(mathAtanEntry);
  return kernel.mathAtan(+value);
}

function atanh(value: number): number {
  fastEntry(mathAtanhEntry);
  return kernel.mathAtanh(+value);
}

function cbrt(value: number): number {
  fastEntry(mathCbrtEntry);
  return kernel.mathCbrt(+value);
}

function ceil(value: number): number {
  fastEntry(mathCeilEntry);
  return kernel.mathCeil(+value);
}

function clz32(value: number): number {
  fastEntry(mathClz32Entry);
  return kernel.mathClz32(+value);
}

function cos(value: number): number {
  fastEntry(mathCosEntry);
  return kernel.mathCos(+value);
}

function cosh(value: number): number {
  fastEntry(mathCoshEntry);
  return kernel.mathCosh(+value);
}

function exp(value: number): number {
  fastEntry(mathExpEntry);
  return kernel.mathExp(+value);
}

function expm1(value: number): number {
  fastEntry(mathExpm1Entry);
  return kernel.mathExpm1(+value);
}

function f16round(value: number): number {
  fastEntry(mathF16roundEntry);
  return kernel.mathF16round(+value);
}

function floor(value: number): number {
  fastEntry(mathFloorEntry);
  return kernel.mathFloor(+value);
}

function fround(value: number): number {
  fastEntry(mathFroundEntry);
  return kernel.mathFround(+value);
}

function log(value: number): number {
  fastEntry(mathLogEntry);
  return kernel.mathLog(+value);
}

function log10(value: number): number {
  fastEntry(mathLog10Entry);
  return kernel.mathLog10(+value);
}

function log1p(value: number): number {
  fastEntry(mathLog1pEntry);
  return kernel.mathLog1p(+value);
}

function log2(value: number): number {
  fastEntry(mathLog2Entry);
  return kernel.mathLog2(+value);
}

function round(value: number): number {
  fastEntry(mathRoundEntry);
  return kernel.mathRound(+value);
}

function sign(value: number): number {
  fastEntry(mathSignEntry);
  return kernel.mathSign(+value);
}

function sin(value: number): number {
  fastEntry(mathSinEntry);
  return kernel.mathSin(+value);
}

function sinh(value: number): number {
  fastEntry(mathSinhEntry);
  return kernel.mathSinh(+value);
}

function sqrt(value: number): number {
  fastEntry(mathSqrtEntry);
  return kernel.mathSqrt(+value);
}

function tan(value: number): number {
  fastEntry(mathTanEntry);
  return kernel.mathTan(+value);
}

function tanh(value: number): number {
  fastEntry(mathTanhEntry);
  return kernel.mathTanh(+value);
}

function trunc(value: number): number {
  fastEntry(mathTruncEntry);
  return kernel.mathTrunc(+value);
}

function atan2(y: number, x: number): number {
  fastEntry(mathAtan2Entry);
  return kernel.mathAtan2(+y, +x);
}

function imul(left: number, right: number): number {
  fastEntry(mathImulEntry);
  return kernel.mathImul(+left, +right);
}

function pow(base: number, exponent: number): number {
  fastEntry(mathPowEntry);
  return (+base) ** +exponent;
}

defineMethods(MathObject, {
  abs,
  acos,
  acosh,
  asin,
  asinh,
  atan,
  atan2,
  atanh,
  cbrt,
  ceil,
  clz32,
  cos,
  cosh,
  exp,
  expm1,
  f16round,
  floor,
  fround,
  imul,
  log,
  log1p,
  log2,
  log10,
  pow,
  round,
  sign,
  sin,
  sinh,
  sqrt,
  tan,
  tanh,
  trunc,
});
