/** The methods that look for one string in another. */

import {
  stringEndsWithEntry,
  stringIncludesEntry,
  stringIndexOfEntry,
  stringLastIndexOfEntry,
  stringStartsWithEntry,
} from "../../kernel/string/entries.ts";
import { StringPrototype } from "../intrinsics.ts";
import { fastEntry, kernel } from "../macros.ts";
import { clampedIndex } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { typeError } from "../operations/errors.ts";
import { IsRegExp } from "../regexp/create.ts";
import { thisText } from "./this-text.ts";

function plainNeedle(sought: unknown, method: string): string {
  if (IsRegExp(sought))
    throw typeError(`First argument to String.prototype.${method} must not be a regular expression`);
  return `${sought}`;
}

/** https://tc39.es/ecma262/#sec-string.prototype.indexof */
function indexOf(this: unknown, sought: unknown, position: unknown = undefined): number {
  fastEntry(stringIndexOfEntry);
  const text = thisText(this, "indexOf");
  return kernel.stringIndexOf(text, `${sought}`, clampedIndex(position, text.length));
}

/** https://tc39.es/ecma262/#sec-string.prototype.lastindexof */
function lastIndexOf(this: unknown, sought: unknown, position: unknown = undefined): number {
  fastEntry(stringLastIndexOfEntry);
  const text = thisText(this, "lastIndexOf");
  const needle = `${sought}`;
  const from = +(position as number);
  return kernel.stringLastIndexOf(text, needle, from < text.length ? clampedIndex(from, text.length) : text.length);
}

/** https://tc39.es/ecma262/#sec-string.prototype.includes */
function includes(this: unknown, sought: unknown, position: unknown = undefined): boolean {
  fastEntry(stringIncludesEntry);
  const text = thisText(this, "includes");
  return kernel.stringIndexOf(text, plainNeedle(sought, "includes"), clampedIndex(position, text.length)) >= 0;
}

/** https://tc39.es/ecma262/#sec-string.prototype.startswith */
function startsWith(this: unknown, sought: unknown, position: unknown = undefined): boolean {
  fastEntry(stringStartsWithEntry);
  const text = thisText(this, "startsWith");
  return kernel.hasStringAt(text, plainNeedle(sought, "startsWith"), clampedIndex(position, text.length));
}

/** https://tc39.es/ecma262/#sec-string.prototype.endswith */
function endsWith(this: unknown, sought: unknown, position: unknown = undefined): boolean {
  fastEntry(stringEndsWithEntry);
  const text = thisText(this, "endsWith");
  const needle = plainNeedle(sought, "endsWith");
  const end = position === undefined ? text.length : clampedIndex(position, text.length);
  return kernel.hasStringAt(text, needle, end - needle.length);
}

defineMethods(StringPrototype, { endsWith, includes, indexOf, lastIndexOf, startsWith });
