import { JSRecordHolder, JSRegExp, Type } from "@flatplane/layout";
import { Flag } from "@flatplane/regexp";
import { IteratorPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Construct, type GuestValue, getField, hasType, kernel, setField } from "../macros.ts";
import { SameValue, ToLength } from "../operations/conversions.ts";
import { defineMethods, defineToStringTag } from "../operations/define.ts";
import { incompatibleReceiver } from "../operations/errors.ts";
import { SpeciesConstructor } from "../operations/functions.ts";
import { CreateIteratorResultObject } from "../operations/iterators.ts";
import { append } from "../operations/lists.ts";
import { RegExpConstructor } from "./constructor.ts";
import { hasFlagLetter, isFullUnicode, matchFrom, RegExpExec, stepPast, thisObject } from "./exec.ts";

interface Iteration {
  matcher: unknown;
  subject: string;
  global: boolean;
  unicode: boolean;
  done: boolean;
}

const RegExpStringIteratorPrototype = OrdinaryObjectCreate(IteratorPrototype);

/** https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match% */
export function regExpMatch(this: unknown, string: unknown): unknown {
  const regexp = thisObject(this, "[Symbol.match]");
  const subject = `${string}`;
  const matches: string[] = [];
  if (kernel.isPristineRegExp(regexp)) {
    if ((getField(regexp, JSRegExp.flags) & Flag.global) === 0) return RegExpExec(regexp, subject);
    regexp.lastIndex = 0;
    const pattern = getField(regexp, JSRegExp.pattern);
    for (let index = 0; matchFrom(pattern, subject, index); index = kernel.indexAfterMatch(pattern, subject)) {
      append(matches, kernel.capturedText(subject, 0));
    }
  } else {
    const flags = `${regexp.flags}`;
    if (!hasFlagLetter(flags, "g")) return RegExpExec(regexp, subject);
    const unicode = isFullUnicode(flags);
    regexp.lastIndex = 0;
    for (let result = RegExpExec(regexp, subject); result !== null; result = RegExpExec(regexp, subject)) {
      append(matches, stepPast(regexp, result, subject, unicode));
    }
  }
  return matches.length === 0 ? null : matches;
}

/** https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search% */
export function regExpSearch(this: unknown, string: unknown): unknown {
  const regexp = thisObject(this, "[Symbol.search]");
  const subject = `${string}`;
  if (kernel.isPristineRegExp(regexp))
    return matchFrom(getField(regexp, JSRegExp.pattern), subject, 0) ? kernel.matchStart() : -1;
  const previous = regexp.lastIndex;
  if (!SameValue(previous, 0)) regexp.lastIndex = 0;
  const result = RegExpExec(regexp, subject);
  if (!SameValue(regexp.lastIndex, previous)) regexp.lastIndex = previous;
  return result === null ? -1 : result.index;
}

/** https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall% */
export function regExpMatchAll(this: unknown, string: unknown): unknown {
  const regexp = thisObject(this, "[Symbol.matchAll]");
  const subject = `${string}`;
  if (kernel.isPristineRegExp(regexp)) {
    const bits = getField<number>(regexp, JSRegExp.flags);
    const copy = kernel.createRegExp(getField(regexp, JSRegExp.pattern));
    return createIterator(
      regexp,
      copy,
      subject,
      (bits & Flag.global) !== 0,
      (bits & (Flag.unicode | Flag.unicodeSets)) !== 0,
    );
  }
  const species = SpeciesConstructor(regexp, RegExpConstructor);
  const flags = `${regexp.flags}`;
  const matcher = Construct(species, species, regexp, flags);
  return createIterator(regexp, matcher, subject, hasFlagLetter(flags, "g"), isFullUnicode(flags));
}

function createIterator(
  regexp: GuestValue,
  matcher: GuestValue,
  subject: string,
  global: boolean,
  unicode: boolean,
): unknown {
  matcher.lastIndex = ToLength(regexp.lastIndex);
  const iteration: Iteration = { matcher, subject, global, unicode, done: false };
  const iterator = kernel.createObjectOfType(RegExpStringIteratorPrototype, Type.JSRegExpStringIterator);
  setField(iterator, JSRecordHolder.record, iteration);
  return iterator;
}

/** https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next */
function next(this: unknown): GuestValue {
  if (!hasType(this, Type.JSRegExpStringIterator))
    throw incompatibleReceiver("%RegExpStringIterator%.prototype.next", this);
  const iteration = getField<Iteration>(this, JSRecordHolder.record);
  const result = iteration.done ? null : RegExpExec(iteration.matcher, iteration.subject);
  if (result !== null && iteration.global) stepPast(iteration.matcher, result, iteration.subject, iteration.unicode);
  else iteration.done = true;
  return CreateIteratorResultObject(result ?? undefined, result === null);
}

defineMethods(RegExpStringIteratorPrototype, { next });
defineToStringTag(RegExpStringIteratorPrototype, "RegExp String Iterator");
