/** https://tc39.es/ecma262/#sec-abstract-operations-for-regexp-matching */

import { Attribute, JSRegExp, ShapeFlag, Type } from "@flatplane/layout";
import { Flag, MatchStatus } from "@flatplane/regexp";
import { matchFromEntry, regExpExecEntry } from "../../kernel/regexp/entries.ts";
import { NOT_COMPILED } from "../../kernel/regexp/match.ts";
import { Matching, Pattern } from "../../kernel/regexp/records.ts";
import { OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, fastEntry, type GuestValue, getField, hasType, host, IsObject, kernel, setField } from "../macros.ts";
import { ToLength } from "../operations/conversions.ts";
import { incompatibleReceiver, rangeError, typeError } from "../operations/errors.ts";
import { append } from "../operations/lists.ts";
import { RegExpMatching } from "./create.ts";

const MAX_BACKTRACK_BYTES = 2 ** 28;
const MAX_SHAPED_CAPTURES = 32;

function shapeOfGroups(names: readonly (string | null)[]): unknown {
  if (names.length > MAX_SHAPED_CAPTURES) return undefined;
  const sample = kernel.createObject(kernel.createShape(null, Type.JSObject, 0, names.length - 1));
  for (let capture = 1; capture < names.length; capture++) {
    const name = names[capture];
    if (name === null) continue;
    if (name in sample) return undefined;
    kernel.defineOwn(sample, name, undefined, Attribute.Default);
  }
  return kernel.hasShapeFlag(kernel.shapeOf(sample), ShapeFlag.Dictionary) ? undefined : kernel.shapeOf(sample);
}

function compileProgram(pattern: unknown): void {
  const source = getField<string>(pattern, Pattern.source);
  kernel.charge(1000 + 50 * source.length);
  const compiled = host.compilePattern(source, getField(pattern, Pattern.letters));
  setField(pattern, Pattern.names, compiled[1] ?? 0);
  if (compiled[1] !== undefined) setField(pattern, Pattern.groupsShape, shapeOfGroups(compiled[1]) ?? 0);
  setField(pattern, Pattern.program, compiled[0]);
  kernel.weighPatternCache(kernel.lengthOf(compiled[0]));
}

/** Looks for a match from `index`, a small integer. One that is found becomes the realm's last match. */
export function matchFrom(pattern: unknown, subject: string, index: number): boolean {
  fastEntry(matchFromEntry);
  let status = kernel.startMatch(pattern, subject, index);
  if (status === NOT_COMPILED) {
    compileProgram(pattern);
    status = kernel.startMatch(pattern, subject, index);
  }
  if (status <= MatchStatus.Matched) return status === MatchStatus.Matched;
  let work = kernel.takeWork();
  do {
    if (status === MatchStatus.OutOfStack) {
      if (kernel.lengthOf(work) > MAX_BACKTRACK_BYTES) throw rangeError("Maximum call stack size exceeded");
      work = kernel.growWork(work);
    }
    status = kernel.resumeMatch(pattern, subject, index, work);
  } while (status > MatchStatus.Matched);
  return status === MatchStatus.Matched;
}

/** The captures of the last match, the whole match included. */
export function captureCount(): number {
  return getField(RegExpMatching, Matching.captureCount);
}

/** The `groups` of a result or of its `indices`. */
export function groupsOf(pattern: unknown, captures: unknown[]): GuestValue {
  const names = getField<(string | null)[] | 0>(pattern, Pattern.names);
  if (names === 0) return undefined;
  const groups = OrdinaryObjectCreate(null);
  for (let capture = 1; capture < names.length; capture++) {
    const name = names[capture];
    if (name !== null && groups[name] === undefined) groups[name] = captures[capture];
  }
  return groups;
}

/** https://tc39.es/ecma262/#sec-makematchindicesindexpairarray */
function MakeMatchIndicesIndexPairArray(pattern: unknown): unknown[] {
  const indices: unknown[] = [];
  for (let capture = 0; capture < captureCount(); capture++) {
    const start = kernel.matchStart(capture);
    append(indices, start < 0 ? undefined : [start, kernel.matchEnd(capture)]);
  }
  kernel.defineOwn(indices, "groups", groupsOf(pattern, indices), Attribute.Default);
  return indices;
}

/** The part of RegExpBuiltinExec that comes before the result is made. */
export function matchAtLastIndex(regexp: GuestValue, subject: string): boolean {
  const lastIndex = ToLength(regexp.lastIndex);
  const pattern = getField(regexp, JSRegExp.pattern);
  if ((getField(regexp, JSRegExp.flags) & (Flag.global | Flag.sticky)) === 0) return matchFrom(pattern, subject, 0);
  const found = lastIndex <= subject.length && matchFrom(pattern, subject, lastIndex);
  regexp.lastIndex = found ? kernel.matchEnd() : 0;
  return found;
}

/** https://tc39.es/ecma262/#sec-regexpbuiltinexec */
function RegExpBuiltinExec(regexp: unknown, subject: string): GuestValue {
  if (!matchAtLastIndex(regexp, subject)) return null;
  const pattern = getField(regexp, JSRegExp.pattern);
  const result = kernel.createMatchResult(subject);
  if (getField(pattern, Pattern.names) !== 0) result.groups = groupsOf(pattern, result);
  if (getField(regexp, JSRegExp.flags) & Flag.hasIndices) {
    kernel.defineOwn(result, "indices", MakeMatchIndicesIndexPairArray(pattern), Attribute.Default);
  }
  return result;
}

/** https://tc39.es/ecma262/#sec-regexp.prototype.exec */
export function exec(this: unknown, string: unknown): GuestValue {
  fastEntry(regExpExecEntry);
  if (!hasType(this, Type.JSRegExp)) throw incompatibleReceiver("RegExp.prototype.exec", this);
  return RegExpBuiltinExec(this, `${string}`);
}

/** https://tc39.es/ecma262/#sec-regexpexec */
export function RegExpExec(regexp: GuestValue, subject: string): GuestValue {
  const method = regexp.exec;
  const result = Call(typeof method === "function" ? method : exec, regexp, subject);
  if (result !== null && !IsObject(result)) throw typeError("The result of exec must be an object or null");
  return result;
}

export function thisObject(receiver: unknown, method: string): GuestValue {
  if (!IsObject(receiver)) throw incompatibleReceiver(`RegExp.prototype${method}`, receiver);
  return receiver;
}

export function hasFlagLetter(flags: string, letter: string): boolean {
  return kernel.stringIndexOf(flags, letter, 0) >= 0;
}

export function isFullUnicode(flags: string): boolean {
  return hasFlagLetter(flags, "u") || hasFlagLetter(flags, "v");
}

/** https://tc39.es/ecma262/#sec-advancestringindex */
export function AdvanceStringIndex(subject: string, index: number, unicode: boolean): number {
  return index < subject.length ? kernel.advanceIndex(subject, index, unicode) : index + 1;
}

/** Gives the text of a global search's match, and moves `lastIndex` on if it is empty. */
export function stepPast(regexp: GuestValue, result: GuestValue, subject: string, unicode: boolean): string {
  const matched = `${result[0]}`;
  if (matched === "") regexp.lastIndex = AdvanceStringIndex(subject, ToLength(regexp.lastIndex), unicode);
  return matched;
}
