/** The methods that need Unicode's tables or a locale's rules, which the host has. */

import { localeCompareEntry } from "../../kernel/string/collation.ts";
import { stringToLowerCaseEntry, stringToUpperCaseEntry } from "../../kernel/string/entries.ts";
import { StringPrototype } from "../intrinsics.ts";
import { fastEntry, host, kernel } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { rangeError } from "../operations/errors.ts";
import { localeList, localeOptions } from "../operations/locales.ts";
import { thisText } from "./this-text.ts";

const WINDOW = 16384;
/** The most that the host is given at once. */
const MAX_WINDOW = 4194304;

/** `convert` gives the result for the start of a window, and how much of the window that covers. */
function convertByWindows(text: string, convert: (window: string, isLast: boolean) => [string, number]): string {
  let result = "";
  for (let done = 0, size = WINDOW; ; ) {
    const isLast = done + size >= text.length;
    const window = kernel.substring(text, done, isLast ? text.length : done + size);
    kernel.charge(50 + window.length);
    const converted = convert(window, isLast);
    result += converted[0];
    if (isLast) return result;
    done += converted[1];
    size = converted[1] > WINDOW / 2 ? WINDOW : size * 2;
    if (size > MAX_WINDOW) throw rangeError("Too long a run of characters that depend on one another");
  }
}

function requestedLocales(locales: unknown): string[] | undefined {
  return locales === undefined ? undefined : localeList(locales);
}

function changeCase(text: string, upper: boolean, locales: string[] | undefined): string {
  const latin = locales === undefined ? kernel.changeLatinCase(text, upper) : undefined;
  return latin ?? convertByWindows(text, (window, isLast) => host.changeCase(window, isLast, upper, locales));
}

/** https://tc39.es/ecma262/#sec-string.prototype.tolowercase */
function toLowerCase(this: unknown): string {
  fastEntry(stringToLowerCaseEntry);
  return changeCase(thisText(this, "toLowerCase"), false, undefined);
}

function toUpperCase(this: unknown): string {
  fastEntry(stringToUpperCaseEntry);
  return changeCase(thisText(this, "toUpperCase"), true, undefined);
}

/** https://tc39.es/ecma402/#sup-string.prototype.tolocalelowercase */
function toLocaleLowerCase(this: unknown, locales: unknown = undefined): string {
  return changeCase(thisText(this, "toLocaleLowerCase"), false, requestedLocales(locales));
}

function toLocaleUpperCase(this: unknown, locales: unknown = undefined): string {
  return changeCase(thisText(this, "toLocaleUpperCase"), true, requestedLocales(locales));
}

/** https://tc39.es/ecma262/#sec-string.prototype.normalize */
function normalize(this: unknown, form: unknown = undefined): string {
  const text = thisText(this, "normalize");
  const name = form === undefined ? "NFC" : `${form}`;
  if (name !== "NFC" && name !== "NFD" && name !== "NFKC" && name !== "NFKD") {
    throw rangeError("The normalization form should be one of NFC, NFD, NFKC, NFKD.");
  }
  return convertByWindows(text, (window, isLast) => host.normalizeText(window, isLast, name));
}

/** https://tc39.es/ecma402/#sup-String.prototype.localeCompare */
function localeCompare(
  this: unknown,
  that: unknown,
  locales: unknown = undefined,
  options: unknown = undefined,
): number {
  fastEntry(localeCompareEntry);
  const left = thisText(this, "localeCompare");
  const right = `${that}`;
  const requested = requestedLocales(locales);
  const settings = options === undefined ? undefined : localeOptions(options);
  if (left.length + right.length > MAX_WINDOW) throw rangeError("The strings are too long to compare by locale");
  kernel.charge((settings === undefined ? 50 : 2000) + left.length + right.length);
  return host.collate(left, right, requested, settings);
}

defineMethods(StringPrototype, {
  localeCompare,
  normalize,
  toLocaleLowerCase,
  toLocaleUpperCase,
  toLowerCase,
  toUpperCase,
});
