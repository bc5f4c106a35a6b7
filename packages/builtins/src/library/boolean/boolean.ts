/** https://tc39.es/ecma262/#sec-boolean-objects */

import { booleanEntry } from "../../kernel/numbers.ts";
import { BooleanPrototype } from "../intrinsics.ts";
import { fastEntry } from "../macros.ts";
import { createWrapper, thisPrimitive } from "../operations/conversions.ts";
import { defineConstructor, defineGlobal, defineMethods } from "../operations/define.ts";
import { GetPrototypeFromConstructor } from "../operations/functions.ts";

function BooleanConstructor(value: unknown): unknown {
  fastEntry(booleanEntry);
  if (new.target === undefined) return !!value;
  return createWrapper(!!value, GetPrototypeFromConstructor(new.target, BooleanPrototype));
}

function booleanToString(this: unknown): string {
  return thisPrimitive(this, "boolean", "Boolean", "toString") ? "true" : "false";
}

function booleanValueOf(this: unknown): boolean {
  return thisPrimitive(this, "boolean", "Boolean", "valueOf");
}

defineConstructor(BooleanConstructor, "Boolean", BooleanPrototype);
defineMethods(BooleanPrototype, { toString: booleanToString, valueOf: booleanValueOf });
defineGlobal("Boolean", BooleanConstructor);
