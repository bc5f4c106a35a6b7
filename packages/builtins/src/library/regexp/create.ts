/** https://tc39.es/ecma262/#sec-abstract-operations-for-regexp-creation */

import { Attribute, EMPTY_ARRAY, JSRegExp, Symbols, Type } from "@flatplane/layout";
import { FLAG_LETTERS, MAX_PATTERN_LENGTH } from "@flatplane/regexp";
import { regExpLiteralEntry } from "../../kernel/regexp/entries.ts";
import { Matching, Pattern } from "../../kernel/regexp/records.ts";
import { ArrayPrototype, RegExpPrototype } from "../intrinsics.ts";
import { fastEntry, type GuestValue, getField, hasType, host, IsObject, kernel, setField } from "../macros.ts";
import { shorten, syntaxError } from "../operations/errors.ts";

/** The shapes of the objects that the kernel makes are taken from samples, whose fields are as wide as they need be. */
function createMatching(): GuestValue {
  const regexp = kernel.createObject(kernel.createShape(RegExpPrototype, Type.JSRegExp, 0, 1));
  kernel.defineOwn(regexp, "lastIndex", 0, Attribute.Writable);
  regexp.lastIndex = 1;

  const result = kernel.createObject(kernel.createShape(ArrayPrototype, Type.JSArray, 0, 3));
  kernel.defineOwn(result, "index", 0, Attribute.Default);
  kernel.defineOwn(result, "input", "", Attribute.Default);
  kernel.defineOwn(result, "groups", undefined, Attribute.Default);

  const state = kernel.createRecord(Matching.SIZE);
  setField(state, Matching.subject, "");
  setField(state, Matching.bounds, EMPTY_ARRAY);
  setField(state, Matching.regExpShape, kernel.shapeOf(regexp));
  setField(state, Matching.resultShape, kernel.shapeOf(result));
  return state;
}

export const RegExpMatching = createMatching();

/** https://tc39.es/ecma262/#sec-isregexp */
export function IsRegExp(value: GuestValue): boolean {
  if (!IsObject(value)) return false;
  const matcher = (value as GuestValue)[Symbols.match];
  return matcher === undefined ? hasType(value, Type.JSRegExp) : !!matcher;
}

function patternFor(text: string, flags: string, isLiteral: boolean): GuestValue {
  if (text.length > MAX_PATTERN_LENGTH) {
    throw syntaxError(`Invalid regular expression: /${shorten(text)}/: Regular expression too large`);
  }
  const source = kernel.intern(text);
  const letters = kernel.intern(shorten(flags));
  const known = kernel.findPattern(source, letters) ?? kernel.addDraftedPattern(source, letters, FLAG_LETTERS);
  if (known !== undefined) return known;
  kernel.charge(100 + 10 * source.length);
  return kernel.addPattern(source, letters, host.checkPattern(source, letters, isLiteral));
}

export function CreateRegExpLiteral(source: string, flags: string): GuestValue {
  fastEntry(regExpLiteralEntry);
  return kernel.createRegExp(patternFor(source, flags, true));
}

/** Converts the arguments as RegExpInitialize does. */
export function parsePattern(source: unknown, flags: unknown): GuestValue {
  return patternFor(source === undefined ? "" : `${source}`, flags === undefined ? "" : `${flags}`, false);
}

export function setPattern(regexp: unknown, pattern: unknown): void {
  setField(regexp, JSRegExp.source, getField(pattern, Pattern.source));
  setField(regexp, JSRegExp.flags, getField(pattern, Pattern.flags));
  setField(regexp, JSRegExp.pattern, pattern);
}

/** https://tc39.es/ecma262/#sec-regexpcreate */
export function RegExpCreate(source: unknown, flags: unknown): GuestValue {
  return kernel.createRegExp(parsePattern(source, flags));
}
