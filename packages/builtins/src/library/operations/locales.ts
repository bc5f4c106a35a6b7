/** Copies the arguments of a `toLocale…` method into bounded lists of primitives, which a leaf can take. */

import { Symbols } from "@flatplane/layout";
import { type GuestValue, IsObject, kernel } from "../macros.ts";
import { LengthOfArrayLike, ToObject } from "./conversions.ts";
import { rangeError } from "./errors.ts";
import { append } from "./lists.ts";
import { ForInKeys } from "./objects.ts";

const MAX_ITEMS = 100;
const MAX_TEXT_LENGTH = 256;
/** The host makes a formatter for each call. */
const FORMAT_COST = 5000;

export type OptionValue = string | number | boolean | null | undefined;

function boundedText(value: unknown): string {
  const text = `${value}`;
  if (text.length > MAX_TEXT_LENGTH) throw rangeError("A locale or an option is too long");
  return text;
}

/** Also charges for the leaf's work. */
export function localeList(locales: unknown): string[] {
  kernel.charge(FORMAT_COST);
  if (locales === undefined) return [];
  if (typeof locales === "string") return [boundedText(locales)];
  const object = ToObject(locales);
  // A runtime may have `Intl.Locale`, which would otherwise pass for an empty list.
  if (object[Symbols.toStringTag] === "Intl.Locale") return [boundedText(object)];
  const length = LengthOfArrayLike(object);
  if (length > MAX_ITEMS) throw rangeError("Too many locales");
  const list: string[] = [];
  for (let index = 0; index < length; index++) if (index in object) append(list, boundedText(object[index]));
  return list;
}

/** Names and values in turn. */
export function localeOptions(options: GuestValue): OptionValue[] {
  const list: OptionValue[] = [];
  if (options === undefined) return list;
  const keys = ForInKeys(ToObject(options));
  if (keys.length > MAX_ITEMS) throw rangeError("Too many options");
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (key.length > MAX_TEXT_LENGTH) continue;
    const value = options[key];
    const isText =
      IsObject(value) || typeof value === "string" || typeof value === "symbol" || typeof value === "bigint";
    append(list, key);
    append(list, isText ? boundedText(value) : value);
  }
  return list;
}
