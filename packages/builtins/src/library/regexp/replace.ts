/** https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace% */

import { JSRegExp } from "@flatplane/layout";
import { Flag } from "@flatplane/regexp";
import { Pattern } from "../../kernel/regexp/records.ts";
import { Call, CallWithArray, type GuestValue, getField, kernel } from "../macros.ts";
import { clampedIndex, LengthOfArrayLike, ToObject } from "../operations/conversions.ts";
import { append } from "../operations/lists.ts";
import { GetSubstitution, parseReplacement } from "../string/substitution.ts";
import {
  captureCount,
  groupsOf,
  hasFlagLetter,
  isFullUnicode,
  matchAtLastIndex,
  matchFrom,
  RegExpExec,
  stepPast,
  thisObject,
} from "./exec.ts";

export function regExpReplace(this: unknown, string: unknown, replaceValue: unknown): string {
  const regexp = thisObject(this, "[Symbol.replace]");
  const subject = `${string}`;
  const replacer = typeof replaceValue === "function" ? replaceValue : `${replaceValue}`;
  if (kernel.isPristineRegExp(regexp)) return replaceInPristine(regexp, subject, replacer);

  const flags = `${regexp.flags}`;
  const isGlobal = hasFlagLetter(flags, "g");
  const unicode = isFullUnicode(flags);
  if (isGlobal) regexp.lastIndex = 0;
  const results: GuestValue[] = [];
  for (let result = RegExpExec(regexp, subject); result !== null; result = RegExpExec(regexp, subject)) {
    append(results, result);
    if (!isGlobal) break;
    stepPast(regexp, result, subject, unicode);
  }

  const builder = kernel.createBuilder(subject.length);
  let copied = 0;
  for (let index = 0; index < results.length; index++) {
    const result = results[index];
    const count = LengthOfArrayLike(result);
    const matched = `${result[0]}`;
    const position = clampedIndex(result.index, subject.length);
    const captures: (string | undefined)[] = [matched];
    for (let capture = 1; capture < count; capture++) {
      const text = result[capture];
      append(captures, text === undefined ? undefined : `${text}`);
    }
    const replacement = replacementFor(replacer, captures, subject, position, result.groups);
    if (position < copied) continue;
    kernel.appendRange(builder, subject, copied, position);
    kernel.appendString(builder, replacement);
    copied = position + matched.length;
  }
  return kernel.finishBuilder(builder, subject, copied);
}

/** `replacer` is a function or a template. */
function replacementFor(
  replacer: unknown,
  captures: GuestValue[],
  subject: string,
  position: number,
  groups: unknown,
): string {
  if (typeof replacer === "string") {
    const named = groups === undefined ? undefined : ToObject(groups);
    return GetSubstitution(
      parseReplacement(replacer, captures.length - 1, named !== undefined),
      captures,
      subject,
      position,
      named,
    );
  }
  append(captures, position);
  append(captures, subject);
  if (groups !== undefined) append(captures, groups);
  return `${CallWithArray(replacer, undefined, captures)}`;
}

function replacementForLastMatch(pattern: unknown, replacer: unknown, subject: string): string {
  const count = captureCount();
  const position = kernel.matchStart();
  if (count <= 2 && getField(pattern, Pattern.names) === 0 && typeof replacer === "function") {
    const matched = kernel.capturedText(subject, 0);
    if (count === 1) return `${Call(replacer, undefined, matched, position, subject)}`;
    return `${Call(replacer, undefined, matched, kernel.capturedText(subject, 1), position, subject)}`;
  }
  if (typeof replacer === "string" && getField(pattern, Pattern.names) === 0) {
    const builder = kernel.createBuilder(0);
    kernel.appendReplaced(builder, subject, position, parseReplacement(replacer, count - 1, false));
    return kernel.finishBuilder(builder, "", 0);
  }
  const captures = kernel.createMatchResult(subject);
  return replacementFor(replacer, captures, subject, position, groupsOf(pattern, captures));
}

/** Nothing can tell that this makes no result objects, or that it replaces each match before it looks for the next. */
export function replaceInPristine(regexp: GuestValue, subject: string, replacer: unknown): string {
  const pattern = getField(regexp, JSRegExp.pattern);
  if ((getField(regexp, JSRegExp.flags) & Flag.global) === 0) {
    if (!matchAtLastIndex(regexp, subject)) return subject;
    const before = kernel.substring(subject, 0, kernel.matchStart());
    const after = kernel.substring(subject, kernel.matchEnd(), subject.length);
    const isPlain = typeof replacer === "string" && kernel.stringIndexOf(replacer, "$", 0) < 0;
    return before + (isPlain ? replacer : replacementForLastMatch(pattern, replacer, subject)) + after;
  }

  regexp.lastIndex = 0;
  if (!matchFrom(pattern, subject, 0)) return subject;
  const isTemplate = typeof replacer === "string" && getField(pattern, Pattern.names) === 0;
  const parts = isTemplate ? parseReplacement(replacer, captureCount() - 1, false) : undefined;
  const builder = kernel.createBuilder(subject.length);
  for (let copied = 0; ; ) {
    const end = kernel.matchEnd();
    const next = kernel.indexAfterMatch(pattern, subject);
    if (isTemplate) kernel.appendReplaced(builder, subject, copied, parts);
    else {
      kernel.appendRange(builder, subject, copied, kernel.matchStart());
      kernel.appendString(builder, replacementForLastMatch(pattern, replacer, subject));
    }
    copied = end;
    if (!matchFrom(pattern, subject, next)) return kernel.finishBuilder(builder, subject, copied);
  }
}
