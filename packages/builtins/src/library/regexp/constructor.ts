import { Attribute, JSRegExp, Type } from "@flatplane/layout";
import { Pattern } from "../../kernel/regexp/records.ts";
import { RegExpPrototype } from "../intrinsics.ts";
import { type GuestValue, getField, hasType, kernel } from "../macros.ts";
import { defineConstructor, defineGlobal, defineMethods, defineSpecies } from "../operations/define.ts";
import { typeError } from "../operations/errors.ts";
import { GetPrototypeFromConstructor } from "../operations/functions.ts";
import { IsRegExp, parsePattern, RegExpCreate, setPattern } from "./create.ts";

/** https://tc39.es/ecma262/#sec-regexp-pattern-flags */
export function RegExpConstructor(pattern: GuestValue, flags: unknown): unknown {
  const isRegExp = IsRegExp(pattern);
  const newTarget: unknown = new.target ?? RegExpConstructor;
  if (new.target === undefined && isRegExp && flags === undefined && pattern.constructor === RegExpConstructor)
    return pattern;
  let source = pattern;
  let letters = flags;
  if (hasType(pattern, Type.JSRegExp)) {
    source = getField(pattern, JSRegExp.source);
    if (flags === undefined) letters = getField(getField(pattern, JSRegExp.pattern), Pattern.letters);
  } else if (isRegExp) {
    source = pattern.source;
    if (flags === undefined) letters = pattern.flags;
  }
  if (newTarget === RegExpConstructor) return RegExpCreate(source, letters);

  const regexp = kernel.createObjectOfType(GetPrototypeFromConstructor(newTarget, RegExpPrototype), Type.JSRegExp);
  kernel.defineOwn(regexp, "lastIndex", 0, Attribute.Writable);
  setPattern(regexp, parsePattern(source, letters));
  return regexp;
}

function hexadecimal(value: number, digits: number): string {
  let text = "";
  for (let place = 0; place < digits; place++) text = "0123456789abcdef"[(value >> (4 * place)) & 15] + text;
  return text;
}

function isAmong(characters: string, character: string): boolean {
  return kernel.stringIndexOf(characters, character, 0) >= 0;
}

/** Undefined for a character that stands for itself. https://tc39.es/ecma262/#sec-encodeforregexpescape */
function EncodeForRegExpEscape(point: number, character: string, isFirst: boolean): string | undefined {
  const isAlphanumeric = kernel.isAsciiAlphanumeric(point);
  if (isAlphanumeric && !isFirst) return undefined;
  if (isAmong("^$\\.*+?()[]{}|/", character)) return `\\${character}`;
  if (point >= 9 && point <= 13) return `\\${"tnvfr"[point - 9]}`;
  const isSurrogate = point >= 0xd800 && point <= 0xdfff;
  if (!isAlphanumeric && !isSurrogate && !kernel.isWhiteSpace(point) && !isAmong(",-=<>#&!%:;@~'`\"", character))
    return undefined;
  return point <= 0xff ? `\\x${hexadecimal(point, 2)}` : `\\u${hexadecimal(point, 4)}`;
}

/** https://tc39.es/ecma262/#sec-regexp.escape */
function escapeText(text: unknown): string {
  if (typeof text !== "string") throw typeError("RegExp.escape requires a string");
  const builder = kernel.createBuilder(text.length);
  let copied = 0;
  for (let index = 0; index < text.length; index++) {
    const point = kernel.stringCodePointAt(text, index);
    const escaped = EncodeForRegExpEscape(point, text[index], index === 0);
    if (point > 0xffff) index++;
    if (escaped === undefined) continue;
    kernel.appendRange(builder, text, copied, index);
    kernel.appendString(builder, escaped);
    copied = index + 1;
  }
  return kernel.finishBuilder(builder, text, copied);
}

defineConstructor(RegExpConstructor, "RegExp", RegExpPrototype);
defineMethods(RegExpConstructor, { escape: escapeText });
defineSpecies(RegExpConstructor);
defineGlobal("RegExp", RegExpConstructor);
