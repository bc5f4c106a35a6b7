/** Frameless entries for RegExp objects that nobody has altered, and for matches that end in one run. */

import { allocate, store } from "@flatplane/heap/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import { countTrailingZeros, store8 } from "@flatplane/kernel-compiler/machine";
import {
  EMPTY_ARRAY,
  EMPTY_ELEMENTS,
  FALSE,
  JSRegExp,
  MISS,
  NULL,
  Protectors,
  SCRATCH,
  TRUE,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  currentRealm,
  hasShape,
  holds,
  initialize,
  isSentinel,
  isSmi,
  load,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import { codeUnitAt, type FlatString, isInterned, stringFromCharacters } from "@flatplane/objects/kernel";
import { Flag, MatchStatus } from "@flatplane/regexp/kernel";
import { flatOrMiss } from "../string/entries.ts";
import { findPattern } from "./cache.ts";
import { matchEnd, matching, startMatch } from "./match.ts";
import { LAST_INDEX, Matching, Pattern, RESULT_GROUPS } from "./records.ts";
import { createGroups, createMatchResult } from "./results.ts";

/** A RegExp of this realm with no property of its own but a writable `lastIndex`, which is a small integer. @inline */
function isPlainRegExp(value: Value): boolean {
  return hasShape(value, load(matching(), Matching.regExpShape)) && isSmi(load(value, LAST_INDEX));
}

/** Whether all that the specification would read from the value and its prototype is known. @inline */
export function isPristineRegExp(value: Value): boolean {
  return isPlainRegExp(value) && holds(Protectors.regExp);
}

export function createRegExp(pattern: Value): Value {
  const regexp = allocate(load(matching(), Matching.regExpShape), JSRegExp.SIZE + 4);
  initialize(regexp, JSRegExp.properties, EMPTY_ARRAY);
  initialize(regexp, JSRegExp.elements, EMPTY_ELEMENTS);
  initialize(regexp, JSRegExp.source, load(pattern, Pattern.source));
  initialize(regexp, JSRegExp.flags, load(pattern, Pattern.flags));
  initialize(regexp, JSRegExp.pattern, pattern);
  initialize(regexp, JSRegExp.realm, currentRealm());
  initialize(regexp, LAST_INDEX, smi(0));
  return regexp;
}

/** `letters` has one for each flag, in order. */
export function spellFlags(regexp: Value, letters: FlatString): Value {
  let length = 0;
  for (let flags = smiValue(load(regexp, JSRegExp.flags)); flags !== 0; flags &= flags - 1) {
    store8(length++, SCRATCH, codeUnitAt(letters, countTrailingZeros(flags)));
  }
  return stringFromCharacters(SCRATCH, 0, length);
}

export function regExpLiteralEntry(_receiver: Value, source: Value, letters: Value): Value {
  if (!isInterned(source) || !isInterned(letters)) return MISS;
  const pattern = findPattern(source, letters);
  return pattern === UNDEFINED ? MISS : createRegExp(pattern);
}

/** TRUE or FALSE; MISS when the library must take the match over; or RETRY. @inline */
function tryMatch(pattern: Value, subject: FlatString, index: i32): Value {
  const status = startMatch(pattern, subject, index);
  if (isSentinel(status)) return status;
  return status > smi(MatchStatus.Matched) ? MISS : booleanValue(status === smi(MatchStatus.Matched));
}

/** Of the library's own `matchFrom`. */
export function matchFromEntry(_receiver: Value, pattern: Value, string: Value, index: Value): Value {
  const subject = flatOrMiss(string);
  return isSentinel(subject) ? subject : tryMatch(pattern, subject, smiValue(index));
}

/** RegExpBuiltinExec, for a plain RegExp. Gives a boolean unless `wantsResult`. @inline */
function execute(regexp: Value, string: Value, wantsResult: boolean): Value {
  const subject = flatOrMiss(string);
  if (isSentinel(subject)) return subject;
  const pattern = load(regexp, JSRegExp.pattern);
  const flags = smiValue(load(regexp, JSRegExp.flags));
  const hasNames = !isSmi(load(pattern, Pattern.names));
  if (wantsResult && ((flags & Flag.hasIndices) !== 0 || (hasNames && isSmi(load(pattern, Pattern.groupsShape)))))
    return MISS;
  const moves = (flags & (Flag.global | Flag.sticky)) !== 0;
  const found = tryMatch(pattern, subject, moves ? Math.max(smiValue(load(regexp, LAST_INDEX)), 0) : 0);
  if (isSentinel(found)) return found;
  let result = found;
  if (wantsResult) result = found === TRUE ? createMatchResult(subject) : NULL;
  if (wantsResult && hasNames && found === TRUE && !isSentinel(result))
    store(result, RESULT_GROUPS, createGroups(pattern, result));
  if (moves && !isSentinel(result)) initialize(regexp, LAST_INDEX, smi(found === FALSE ? 0 : matchEnd()));
  return result;
}

export function regExpExecEntry(receiver: Value, string: Value): Value {
  return isPlainRegExp(receiver) ? execute(receiver, string, true) : MISS;
}

export function regExpTestEntry(receiver: Value, string: Value): Value {
  return isPristineRegExp(receiver) ? execute(receiver, string, false) : MISS;
}

export function stringMatchEntry(receiver: Value, regexp: Value): Value {
  if (!isPristineRegExp(regexp) || (smiValue(load(regexp, JSRegExp.flags)) & Flag.global) !== 0) return MISS;
  return regExpExecEntry(regexp, receiver);
}
