/** https://tc39.es/ecma262/#sec-math-object */

import { mathHypotEntry, mathMaxEntry, mathMinEntry } from "../../kernel/math/elementary.ts";
import { mathRandomEntry } from "../../kernel/math/random.ts";
import { fastEntry, host, kernel } from "../macros.ts";
import {
  defineConstants,
  defineGlobal,
  defineMethods,
  defineReadOnly,
  defineToStringTag,
} from "../operations/define.ts";
import { MathObject } from "./functions.ts";
import { sumPrecise } from "./sum-precise.ts";

function max(...values: number[]): number {
  fastEntry(mathMaxEntry);
  return kernel.extremeOf(values, true) ?? kernel.extremeOf(toNumbers(values), true);
}

function min(...values: number[]): number {
  fastEntry(mathMinEntry);
  return kernel.extremeOf(values, false) ?? kernel.extremeOf(toNumbers(values), false);
}

function toNumbers(values: number[]): number[] {
  for (let index = 0; index < values.length; index++) values[index] = +values[index];
  return values;
}

/** Scales by the largest so that no square overflows, and compensates the sum, which gives V8's digits. */
function hypot(...values: number[]): number {
  fastEntry(mathHypotEntry);
  let largest = 0;
  for (let index = 0; index < values.length; index++) {
    const magnitude = kernel.mathAbs(+values[index]);
    values[index] = magnitude;
    largest = largest === Infinity || magnitude === Infinity ? Infinity : kernel.mathMax(largest, magnitude);
  }
  if (!(largest > 0 && largest < Infinity)) return largest;
  let sum = 0;
  let lost = 0;
  for (let index = 0; index < values.length; index++) {
    const scaled = values[index] / largest;
    const term = scaled * scaled - lost;
    const next = sum + term;
    lost = next - sum - term;
    sum = next;
  }
  return kernel.mathSqrt(sum) * largest;
}

function random(): number {
  fastEntry(mathRandomEntry);
  if (!kernel.isRandomSeeded()) kernel.seedRandom(host.randomSeed(), host.randomSeed(), host.randomSeed());
  return kernel.mathRandom();
}

defineMethods(MathObject, { hypot, max, min, random, sumPrecise });
defineReadOnly(max, "length", 2);
defineReadOnly(min, "length", 2);
defineReadOnly(hypot, "length", 2);
// biome-ignore-start lint/suspicious/noApproximativeNumericConstant: this is where they are defined.
defineConstants(MathObject, {
  E: 2.718281828459045,
  LN10: 2.302585092994046,
  LN2: 0.6931471805599453,
  LOG10E: 0.4342944819032518,
  LOG2E: 1.4426950408889634,
  PI: 3.141592653589793,
  SQRT1_2: 0.7071067811865476,
  SQRT2: 1.4142135623730951,
});
// biome-ignore-end lint/suspicious/noApproximativeNumericConstant: as above.
defineToStringTag(MathObject, "Math");
defineGlobal("Math", MathObject);
