/** https://tc39.es/ecma262/#sec-properties-of-the-regexp-prototype-object */

import { JSRegExp, Protectors, Symbols, Type } from "@flatplane/layout";
import { FLAG_LETTERS, Flag } from "@flatplane/regexp";
import { regExpTestEntry } from "../../kernel/regexp/entries.ts";
import { Pattern } from "../../kernel/regexp/records.ts";
import { RegExpPrototype } from "../intrinsics.ts";
import { fastEntry, type GuestValue, getField, hasType, host, kernel, setField } from "../macros.ts";
import { defineGetters, defineMethods } from "../operations/define.ts";
import { incompatibleReceiver, typeError } from "../operations/errors.ts";
import { RegExpConstructor } from "./constructor.ts";
import { parsePattern, setPattern } from "./create.ts";
import { exec, RegExpExec, thisObject } from "./exec.ts";
import { regExpMatch, regExpMatchAll, regExpSearch } from "./match.ts";
import { regExpReplace } from "./replace.ts";
import { regExpSplit } from "./split.ts";

/** In the order of FLAG_LETTERS. */
const FLAG_NAMES = ["hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"];

/** Whether the receiver of a getter is a RegExp. The prototype is not one, and is the only other that is allowed. */
function isInstance(receiver: unknown, name: string): boolean {
  if (hasType(receiver, Type.JSRegExp)) return true;
  if (receiver === RegExpPrototype) return false;
  throw typeError(`RegExp.prototype.${name} getter called on non-RegExp object`);
}

/** https://tc39.es/ecma262/#sec-regexphasflag */
function RegExpHasFlag(receiver: unknown, name: string, flag: number): boolean | undefined {
  return hasType(receiver, Type.JSRegExp) || isInstance(receiver, name)
    ? (getField(receiver, JSRegExp.flags) & flag) !== 0
    : undefined;
}

function flags(this: unknown): string {
  if (kernel.isPristineRegExp(this)) return kernel.spellFlags(this, FLAG_LETTERS);
  const regexp = thisObject(this, ".flags");
  let letters = "";
  for (let bit = 0; bit < FLAG_NAMES.length; bit++) if (regexp[FLAG_NAMES[bit]]) letters += FLAG_LETTERS[bit];
  return letters;
}

function source(this: unknown): string {
  if (!isInstance(this, "source") || getField(this, JSRegExp.source) === "") return "(?:)";
  const pattern = getField(this, JSRegExp.pattern);
  if (getField(pattern, Pattern.escaped) === 0) {
    const text = getField<string>(pattern, Pattern.source);
    kernel.charge(50 + text.length);
    const escaped = host.escapePattern(text);
    setField(pattern, Pattern.escaped, escaped === text ? text : escaped);
  }
  return getField(pattern, Pattern.escaped);
}

function test(this: unknown, string: unknown): boolean {
  fastEntry(regExpTestEntry);
  return RegExpExec(thisObject(this, ".test"), `${string}`) !== null;
}

function toText(this: unknown): string {
  const regexp = thisObject(this, ".toString");
  return `/${regexp.source}/${regexp.flags}`;
}

/** https://tc39.es/ecma262/#sec-regexp.prototype.compile, for plain instances of this realm alone. */
function compile(this: GuestValue, pattern: unknown, letters: unknown): unknown {
  if (!hasType(this, Type.JSRegExp) || getField(this, JSRegExp.realm) !== kernel.currentRealm())
    throw incompatibleReceiver("RegExp.prototype.compile", this);
  const isRegExp = hasType(pattern, Type.JSRegExp);
  if (isRegExp && letters !== undefined)
    throw typeError("Cannot supply flags when constructing one RegExp from another");
  setPattern(this, isRegExp ? getField(pattern, JSRegExp.pattern) : parsePattern(pattern, letters));
  this.lastIndex = 0;
  return this;
}

function protectFastPaths(): void {
  const keys = ["constructor", "exec", "flags", Symbols.match, Symbols.replace, Symbols.split];
  for (let index = 0; index < keys.length; index++) kernel.protect(RegExpPrototype, keys[index], Protectors.regExp);
  for (let bit = 0; bit < FLAG_NAMES.length; bit++) kernel.protect(RegExpPrototype, FLAG_NAMES[bit], Protectors.regExp);
  kernel.protect(RegExpConstructor, Symbols.species, Protectors.regExp);
}

defineMethods(RegExpPrototype, {
  exec,
  test,
  toString: toText,
  compile,
  [Symbols.match]: regExpMatch,
  [Symbols.matchAll]: regExpMatchAll,
  [Symbols.replace]: regExpReplace,
  [Symbols.search]: regExpSearch,
  [Symbols.split]: regExpSplit,
});
defineGetters(RegExpPrototype, {
  flags,
  source,
  dotAll(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "dotAll", Flag.dotAll);
  },
  global(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "global", Flag.global);
  },
  hasIndices(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "hasIndices", Flag.hasIndices);
  },
  ignoreCase(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "ignoreCase", Flag.ignoreCase);
  },
  multiline(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "multiline", Flag.multiline);
  },
  sticky(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "sticky", Flag.sticky);
  },
  unicode(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "unicode", Flag.unicode);
  },
  unicodeSets(this: unknown): boolean | undefined {
    return RegExpHasFlag(this, "unicodeSets", Flag.unicodeSets);
  },
});
protectFastPaths();
