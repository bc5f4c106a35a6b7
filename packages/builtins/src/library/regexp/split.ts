/** https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split% */

import { JSRegExp, MAX_SMI } from "@flatplane/layout";
import { Flag } from "@flatplane/regexp";
import { Construct, getField, kernel } from "../macros.ts";
import { LengthOfArrayLike, ToLength } from "../operations/conversions.ts";
import { SpeciesConstructor } from "../operations/functions.ts";
import { append } from "../operations/lists.ts";
import { RegExpConstructor } from "./constructor.ts";
import {
  AdvanceStringIndex,
  captureCount,
  hasFlagLetter,
  isFullUnicode,
  matchFrom,
  RegExpExec,
  thisObject,
} from "./exec.ts";

/** The most pieces to give, as a small integer. */
export function limitOf(limit: unknown): number {
  const most = limit === undefined ? MAX_SMI : +(limit as number) >>> 0;
  return most < MAX_SMI ? most : MAX_SMI;
}

export function regExpSplit(this: unknown, string: unknown, limit: unknown): unknown[] {
  const regexp = thisObject(this, "[Symbol.split]");
  const subject = `${string}`;
  const known = splitByPristine(regexp, subject, limit);
  if (known !== undefined) return known;

  const species = SpeciesConstructor(regexp, RegExpConstructor);
  const flags = `${regexp.flags}`;
  const unicode = isFullUnicode(flags);
  const splitter = Construct(species, species, regexp, hasFlagLetter(flags, "y") ? flags : `${flags}y`);
  const most = limitOf(limit);
  if (most === 0) return [];
  if (subject === "") return RegExpExec(splitter, subject) === null ? [subject] : [];
  const pieces: unknown[] = [];
  let start = 0;
  for (let index = 0; index < subject.length; ) {
    splitter.lastIndex = index;
    const result = RegExpExec(splitter, subject);
    const reached = result === null ? start : ToLength(splitter.lastIndex);
    const end = reached < subject.length ? reached : subject.length;
    if (end === start) {
      index = AdvanceStringIndex(subject, index, unicode);
      continue;
    }
    append(pieces, kernel.substring(subject, start, index));
    if (pieces.length === most) return pieces;
    const count = LengthOfArrayLike(result);
    for (let capture = 1; capture < count; capture++) {
      append(pieces, result[capture]);
      if (pieces.length === most) return pieces;
    }
    start = index = end;
  }
  append(pieces, kernel.substring(subject, start, subject.length));
  return pieces;
}

/** Searches, where the specification tries each index with a sticky copy. Undefined when a guest could tell. */
export function splitByPristine(regexp: unknown, subject: string, limit: unknown): unknown[] | undefined {
  if (!kernel.isPristineRegExp(regexp) || getField(regexp, JSRegExp.flags) & Flag.sticky) return undefined;
  if (limit !== undefined && typeof limit !== "number") return undefined;
  const pattern = getField(regexp, JSRegExp.pattern);
  const most = limitOf(limit);
  if (most === 0) return [];
  if (subject === "") return matchFrom(pattern, subject, 0) ? [] : [subject];
  const pieces: unknown[] = [];
  let start = 0;
  for (let index = 0; index < subject.length && matchFrom(pattern, subject, index); ) {
    const position = kernel.matchStart();
    if (position === subject.length) break;
    index = kernel.indexAfterMatch(pattern, subject);
    if (kernel.matchEnd() === start) continue;
    append(pieces, kernel.substring(subject, start, position));
    const count = captureCount();
    for (let capture = 1; capture < count && pieces.length < most; capture++)
      append(pieces, kernel.capturedText(subject, capture));
    if (pieces.length === most) return pieces;
    start = index = kernel.matchEnd();
  }
  append(pieces, kernel.substring(subject, start, subject.length));
  return pieces;
}
