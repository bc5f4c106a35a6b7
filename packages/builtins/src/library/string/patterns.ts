/** The methods that hand their work to a RegExp, or to any object with the right symbol. */

import { JSRegExp, Symbols } from "@flatplane/layout";
import { Flag } from "@flatplane/regexp";
import { stringMatchEntry } from "../../kernel/regexp/entries.ts";
import { stringReplaceAllEntry, stringReplaceEntry } from "../../kernel/string/rewrite.ts";
import { StringPrototype } from "../intrinsics.ts";
import { Call, fastEntry, type GuestValue, getField, IsObject, kernel } from "../macros.ts";
import { RequireObjectCoercible } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { typeError } from "../operations/errors.ts";
import { GetMethod, Invoke } from "../operations/functions.ts";
import { IsRegExp, RegExpCreate } from "../regexp/create.ts";
import { hasFlagLetter } from "../regexp/exec.ts";
import { replaceInPristine } from "../regexp/replace.ts";
import { limitOf, splitByPristine } from "../regexp/split.ts";
import { GetSubstitution, parseReplacement } from "./substitution.ts";
import { requireReceiver } from "./this-text.ts";

/** Checks the receiver, and gives the pattern's own way to do the job, if it has one. */
function delegateOf(receiver: unknown, method: string, pattern: unknown, key: symbol | number): GuestValue {
  requireReceiver(receiver, method);
  return IsObject(pattern) ? GetMethod(pattern, key) : undefined;
}

function requireGlobal(receiver: unknown, method: string, pattern: GuestValue): void {
  requireReceiver(receiver, method);
  if (kernel.isPristineRegExp(pattern) && getField<number>(pattern, JSRegExp.flags) & Flag.global) return;
  if (IsRegExp(pattern) && !hasFlagLetter(`${RequireObjectCoercible(pattern.flags)}`, "g")) {
    throw typeError(`String.prototype.${method} called with a non-global RegExp argument`);
  }
}

function matchWith(receiver: unknown, method: string, pattern: unknown, key: symbol | number, flags: string): unknown {
  const delegate = delegateOf(receiver, method, pattern, key);
  if (delegate !== undefined) return Call(delegate, pattern, receiver);
  const text = `${receiver}`;
  return Invoke(RegExpCreate(pattern, flags), key, text);
}

/** https://tc39.es/ecma262/#sec-string.prototype.match */
function match(this: unknown, pattern: unknown): unknown {
  fastEntry(stringMatchEntry);
  return matchWith(this, "match", pattern, Symbols.match, "");
}

/** https://tc39.es/ecma262/#sec-string.prototype.matchall */
function matchAll(this: unknown, pattern: unknown): unknown {
  requireGlobal(this, "matchAll", pattern);
  return matchWith(this, "matchAll", pattern, Symbols.matchAll, "g");
}

/** https://tc39.es/ecma262/#sec-string.prototype.search */
function search(this: unknown, pattern: unknown): unknown {
  return matchWith(this, "search", pattern, Symbols.search, "");
}

export function replaceText(text: string, needle: string, replaceValue: unknown, all: boolean): string {
  const template = typeof replaceValue === "function" ? undefined : `${replaceValue}`;
  let position = kernel.stringIndexOf(text, needle, 0);
  if (position < 0) return text;
  const parts =
    template !== undefined && kernel.stringIndexOf(template, "$", 0) >= 0
      ? parseReplacement(template, 0, false)
      : undefined;
  const builder = all ? kernel.createBuilder(text.length) : undefined;
  for (let copied = 0; ; ) {
    const replacement =
      parts !== undefined
        ? GetSubstitution(parts, [needle], text, position, undefined)
        : (template ?? `${Call(replaceValue, undefined, needle, position, text)}`);
    const end = position + needle.length;
    if (!all) return kernel.substring(text, 0, position) + replacement + kernel.substring(text, end, text.length);
    kernel.appendRange(builder, text, copied, position);
    kernel.appendString(builder, replacement);
    copied = end;
    position = kernel.stringIndexOf(text, needle, end > position ? end : end + 1);
    if (position < 0) return kernel.finishBuilder(builder, text, copied);
  }
}

/** https://tc39.es/ecma262/#sec-string.prototype.replace */
function replace(this: unknown, pattern: unknown, replaceValue: unknown): unknown {
  fastEntry(stringReplaceEntry);
  if (typeof this === "string") {
    if (typeof pattern === "string") return replaceText(this, pattern, replaceValue, false);
    const replacer = typeof replaceValue === "number" ? `${replaceValue}` : replaceValue;
    const isReady = typeof replacer === "string" || typeof replacer === "function";
    if (isReady && kernel.isPristineRegExp(pattern)) return replaceInPristine(pattern, this, replacer);
  }
  const delegate = delegateOf(this, "replace", pattern, Symbols.replace);
  if (delegate !== undefined) return Call(delegate, pattern, this, replaceValue);
  return replaceText(`${this}`, `${pattern}`, replaceValue, false);
}

/** https://tc39.es/ecma262/#sec-string.prototype.replaceall */
function replaceAll(this: unknown, pattern: unknown, replaceValue: unknown): unknown {
  fastEntry(stringReplaceAllEntry);
  if (typeof this === "string" && typeof pattern === "string") return replaceText(this, pattern, replaceValue, true);
  requireGlobal(this, "replaceAll", pattern);
  const delegate = delegateOf(this, "replaceAll", pattern, Symbols.replace);
  if (delegate !== undefined) return Call(delegate, pattern, this, replaceValue);
  return replaceText(`${this}`, `${pattern}`, replaceValue, true);
}

/** https://tc39.es/ecma262/#sec-string.prototype.split */
function split(this: unknown, separator: unknown, limit: unknown): unknown {
  if (typeof this !== "string" || typeof separator !== "string") {
    const pieces = typeof this === "string" ? splitByPristine(separator, this, limit) : undefined;
    if (pieces !== undefined) return pieces;
    const delegate = delegateOf(this, "split", separator, Symbols.split);
    if (delegate !== undefined) return Call(delegate, separator, this, limit);
  }
  const text = `${this}`;
  const most = limitOf(limit);
  const gap = `${separator}`;
  if (separator === undefined && most > 0) return [text];
  const list: string[] = [];
  for (let from = 0; from >= 0; ) from = kernel.splitSome(list, text, gap, from, most);
  return list;
}

defineMethods(StringPrototype, { match, matchAll, replace, replaceAll, search, split });
