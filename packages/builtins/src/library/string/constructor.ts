import { JSSymbol } from "@flatplane/layout";
import {
  stringCallEntry,
  stringFromCharCodeEntry,
  stringFromCodePointEntry,
  stringValueOfEntry,
} from "../../kernel/string/entries.ts";
import { StringPrototype } from "../intrinsics.ts";
import { argumentCount, fastEntry, getField, kernel } from "../macros.ts";
import { LengthOfArrayLike, StringCreate, ToObject, thisPrimitive } from "../operations/conversions.ts";
import { defineConstructor, defineGlobal, defineMethods, defineReadOnly } from "../operations/define.ts";
import { describe, rangeError } from "../operations/errors.ts";
import { GetPrototypeFromConstructor } from "../operations/functions.ts";

/** https://tc39.es/ecma262/#sec-string-constructor-string-value */
function StringConstructor(value: unknown): unknown {
  fastEntry(stringCallEntry);
  if (new.target === undefined && typeof value === "symbol")
    return `Symbol(${getField(value, JSSymbol.description) ?? ""})`;
  const text = argumentCount() === 0 ? "" : `${value}`;
  return new.target === undefined ? text : StringCreate(text, GetPrototypeFromConstructor(new.target, StringPrototype));
}

/** https://tc39.es/ecma262/#sec-string.fromcharcode */
function fromCharCode(...units: number[]): string {
  fastEntry(stringFromCharCodeEntry);
  const text = kernel.stringFromCodePoints(units, 0xffff);
  if (text !== undefined) return text;
  for (let index = 0; index < units.length; index++) units[index] = +units[index] & 0xffff;
  return kernel.stringFromCodePoints(units, 0xffff);
}

/** https://tc39.es/ecma262/#sec-string.fromcodepoint */
function fromCodePoint(...points: number[]): string {
  fastEntry(stringFromCodePointEntry);
  const text = kernel.stringFromCodePoints(points, 0x10ffff);
  if (text !== undefined) return text;
  for (let index = 0; index < points.length; index++) {
    const point = +points[index];
    if ((point & 0x1fffff) !== point || point > 0x10ffff)
      throw rangeError(`Invalid code point ${describe(points[index])}`);
    points[index] = point | 0;
  }
  return kernel.stringFromCodePoints(points, 0x10ffff);
}

/** https://tc39.es/ecma262/#sec-string.raw */
function raw(template: unknown, ...substitutions: unknown[]): string {
  const literals = ToObject(ToObject(template).raw);
  const count = LengthOfArrayLike(literals);
  let result = "";
  for (let index = 0; index < count; index++) {
    result += `${literals[index]}`;
    if (index + 1 < count && index < substitutions.length) result += `${substitutions[index]}`;
  }
  return result;
}

function toText(this: unknown): string {
  fastEntry(stringValueOfEntry);
  return thisPrimitive(this, "string", "String", "toString");
}

function toValue(this: unknown): string {
  fastEntry(stringValueOfEntry);
  return thisPrimitive(this, "string", "String", "valueOf");
}

defineConstructor(StringConstructor, "String", StringPrototype);
defineMethods(StringConstructor, { fromCharCode, fromCodePoint, raw });
defineReadOnly(fromCharCode, "length", 1);
defineReadOnly(fromCodePoint, "length", 1);
defineMethods(StringPrototype, { toString: toText, valueOf: toValue });
defineGlobal("String", StringConstructor);
