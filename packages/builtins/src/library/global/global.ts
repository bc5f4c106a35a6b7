/** https://tc39.es/ecma262/#sec-global-object */

import { parseFloatEntry, parseIntEntry } from "../../kernel/number-text.ts";
import { globalIsFiniteEntry, globalIsNaNEntry } from "../../kernel/numbers.ts";
import { globalObject } from "../intrinsics.ts";
import { fastEntry, kernel } from "../macros.ts";
import { defineConstants, defineGlobal, defineMethods } from "../operations/define.ts";

export function globalParseInt(value: unknown, radix: number): number {
  fastEntry(parseIntEntry);
  const text = `${value}`;
  const given = +radix | 0;
  return given < 0 || given === 1 || given > 36 ? NaN : kernel.parseLeadingInteger(text, given);
}

export function globalParseFloat(value: unknown): number {
  fastEntry(parseFloatEntry);
  return kernel.parseLeadingDecimal(`${value}`);
}

function globalIsFinite(value: number): boolean {
  fastEntry(globalIsFiniteEntry);
  return +value * 0 === 0;
}

function globalIsNaN(value: number): boolean {
  fastEntry(globalIsNaNEntry);
  return !(+value <= Infinity);
}

defineConstants(globalObject, { Infinity, NaN, undefined });
defineGlobal("globalThis", globalObject);
defineMethods(globalObject, {
  parseFloat: globalParseFloat,
  parseInt: globalParseInt,
  isFinite: globalIsFinite,
  isNaN: globalIsNaN,
});
