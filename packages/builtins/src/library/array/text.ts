import { FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE, MAX_STRING_LENGTH, Type } from "@flatplane/layout";
import { arrayJoinEntry } from "../../kernel/arrays/join.ts";
import { ArrayPrototype, globalObject } from "../intrinsics.ts";
import { Call, fastEntry, type GuestValue, hasType, IsObject, kernel } from "../macros.ts";
import { ObjectPrototypeToString } from "../object/prototype.ts";
import { ThrowInvalidStringLength } from "../operations/calls.ts";
import { LengthOfArrayLike, ToObject } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { Invoke } from "../operations/functions.ts";
import { HasOwnProperty } from "../operations/internal-methods.ts";
import { append } from "../operations/lists.ts";

/** Texts are joined this many at a time, which makes few ropes and keeps no long list. */
const BATCH = 1024;

/** Without Intl the specification passes no arguments on, so then only what has a built-in use for them gets them. */
function localeTextOf(value: unknown, locale: unknown[]): unknown {
  const usesLocale =
    !IsObject(value) ||
    hasType(value, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE) ||
    hasType(value, Type.JSWrapper) ||
    hasType(value, Type.JSDate) ||
    hasType(value, Type.JSArray) ||
    HasOwnProperty(globalObject, "Intl");
  return usesLocale ? Invoke(value, "toLocaleString", locale[0], locale[1]) : Invoke(value, "toLocaleString");
}

/** `join`, or with `locale` (its two arguments) `toLocaleString`. An object that holds itself is blank there, as in V8. */
export function joinElements(
  object: GuestValue,
  length: number,
  separator: string,
  locale: unknown[] | undefined,
): string {
  if ((length - 1) * separator.length > MAX_STRING_LENGTH) ThrowInvalidStringLength();
  if (!kernel.enterJoin(object)) return "";
  try {
    let result = "";
    for (let start = 0; start < length; start += BATCH) {
      const texts: string[] = [];
      for (let index = start; index < length && index < start + BATCH; index++) {
        const value = object[index];
        if (value === undefined || value === null) append(texts, "");
        else append(texts, `${locale === undefined ? value : localeTextOf(value, locale)}`);
      }
      result += start === 0 ? kernel.joinTexts(texts, separator) : separator + kernel.joinTexts(texts, separator);
    }
    return result;
  } finally {
    kernel.leaveJoin();
  }
}

/** https://tc39.es/ecma262/#sec-array.prototype.join */
function join(this: unknown, separator: unknown): string {
  fastEntry(arrayJoinEntry);
  const object = ToObject(this);
  return joinElements(object, LengthOfArrayLike(object), separator === undefined ? "," : `${separator}`, undefined);
}

/** https://tc39.es/ecma402/#sup-array.prototype.tolocalestring */
function toLocaleText(this: unknown, locales: unknown = undefined, options: unknown = undefined): string {
  const object = ToObject(this);
  return joinElements(object, LengthOfArrayLike(object), ",", [locales, options]);
}

/** https://tc39.es/ecma262/#sec-array.prototype.tostring */
export function ArrayPrototypeToString(this: unknown): unknown {
  const object = ToObject(this);
  const method = object.join;
  return Call(typeof method === "function" ? method : ObjectPrototypeToString, object);
}

defineMethods(ArrayPrototype, { join, toLocaleString: toLocaleText, toString: ArrayPrototypeToString });
