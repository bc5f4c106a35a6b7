/** The methods that need Unicode's tables or a locale's rules, which the host has. */

import { localeCompareEntry } from "../../kernel/string/collation.ts";
import { stringToLowerCaseEntry, stringToUpperCaseEntry } from "../../kernel/string/entries.ts";
import { StringPrototype } from "../intrinsics.ts";
import { fastEntry, host, kernel } from "../macros.ts";
import { defineMethods } from "../operations/define.ts";
import { rangeError } from "../operations/errors.ts";
import { localeList, localeOptions } from "../operations/locales.ts";
import { thisText } from "./this-text.ts";

const LEAF_COST = 50;
/** Text of lower code units than these is composed already, or in every normal form. */
const FIRST_COMBINING = 0x300;
const FIRST_DECOMPOSED = 0xa0;
const WINDOW = 16384;
/** The most that the host is given at once. */
const MAX_WINDOW = 4194304;

/** `cut` gives how much of the start of a window can be converted by itself. */
function convertByWindows(text: string, cut: (window: string) => number, convert: (part: string) => string): string {
  let result = "";
  for (let done = 0, size = WINDOW; ; ) {
    if (done + size >= text.length) return result + convert(kernel.substring(text, done, text.length));
    kernel.charge(size);
    const length = cut(kernel.substring(text, done, done + size));
    result += convert(kernel.substring(text, done, done + length));
    done += length;
    size = length > WINDOW / 2 ? WINDOW : size * 2;
    if (size > MAX_WINDOW) throw rangeError("Too long a run of characters that depend on one another");
  }
}

function requestedLocales(locales: unknown): string[] | undefined {
  return locales === undefined ? undefined : localeList(locales);
}

function changeCaseAtOnce(text: string, upper: boolean, locales: string[] | undefined): string {
  kernel.charge(LEAF_COST + text.length);
  return host.changeCase(text, upper, locales);
}

function changeLongCase(text: string, upper: boolean, locales: string[] | undefined): string {
  const cut = (window: string): number => host.cutForCase(window, upper, locales);
  return convertByWindows(text, cut, (part) => changeCaseAtOnce(part, upper, locales));
}

function changeCase(text: string, upper: boolean, locales: string[] | undefined): string {
  const simple = locales === undefined ? kernel.changeSimpleCase(text, upper) : undefined;
  return (
    simple ?? (text.length > WINDOW ? changeLongCase(text, upper, locales) : changeCaseAtOnce(text, upper, locales))
  );
}

function normalizeAtOnce(text: string, form: string): string {
  kernel.charge(LEAF_COST + text.length);
  return host.normalizeText(text, form);
}

function normalizeLong(text: string, form: string): string {
  const cut = (window: string): number => host.cutForNormalizing(window, form);
  return convertByWindows(text, cut, (part) => normalizeAtOnce(part, form));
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
  if (kernel.isAllBelow(text, name === "NFC" ? FIRST_COMBINING : FIRST_DECOMPOSED)) return text;
  return text.length > WINDOW ? normalizeLong(text, name) : normalizeAtOnce(text, name);
}

/** The last locale asked for that sorts ASCII as the kernel does. */
export let asciiOrderedLocale: string | undefined;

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
  kernel.charge((settings === undefined ? LEAF_COST : 2000) + left.length + right.length);
  const order = host.collate(left, right, requested, settings);
  if (
    typeof locales === "string" &&
    options === undefined &&
    locales !== asciiOrderedLocale &&
    host.collatesAsciiAsRoot()
  ) {
    asciiOrderedLocale = kernel.intern(locales);
  }
  return order;
}

defineMethods(StringPrototype, {
  localeCompare,
  normalize,
  toLocaleLowerCase,
  toLocaleUpperCase,
  toLowerCase,
  toUpperCase,
});
