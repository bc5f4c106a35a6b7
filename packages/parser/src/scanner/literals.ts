// Strings, templates and regular expressions.
import { countEscape, fail, failIllegal, type State } from "../state.ts";
import type { TemplateElement } from "../types.ts";
import { Char, digitValue, isDigit, isIdentifierPart, isLineTerminator } from "./characters.ts";
import { Token } from "./tokens.ts";

/** Part of a string, up to the end of an escape, that means the same in JSON. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON allows none in a string
const JSON_TEXT = /(?:[^"'\\\0-\x1f]*\\["\\/bfnrt]){1,1024}/y;
/** From this length on, the host's JSON parser cooks a string faster than joining its pieces does. */
const LONG_STRING = 64;

/** Leaves `value` null if there are no escapes, so that a preparse makes no string. */
export function scanString(p: State, quote: number): Token {
  const source = p.source;
  let position = p.end;
  let chunkStart = position;
  let cooked: string | null = null;
  p.strictError = "";
  while (position < source.length) {
    const code = source.charCodeAt(position++);
    if (code === quote) {
      p.end = position;
      p.value = cooked === null ? null : cooked + source.slice(chunkStart, position - 1);
      return Token.String;
    }
    if (code === Char.Backslash) {
      p.end = position;
      const escaped = scanEscape(p, false);
      if (escaped === null) fail(p.escapeError, position - 1, p.end);
      cooked = (cooked ?? "") + source.slice(chunkStart, position - 1) + escaped;
      if (cooked.length >= LONG_STRING) cooked += scanJsonText(p);
      chunkStart = position = p.end;
    } else if (code === Char.LineFeed || code === Char.Return) failIllegal(p.start, position - 1);
  }
  failIllegal(p.start, source.length);
}

function scanJsonText(p: State): string {
  const { source, end: start } = p;
  JSON_TEXT.lastIndex = start;
  if (!JSON_TEXT.test(source)) return "";
  p.end = JSON_TEXT.lastIndex;
  return JSON.parse(`"${source.slice(start, p.end)}"`);
}

export function stringValue(p: State): string {
  return (p.value as string | null) ?? p.source.slice(p.start + 1, p.end - 1);
}

function invalidEscape(p: State, message: string): null {
  p.escapeError = message;
  return null;
}

/** Scans what follows a backslash. An invalid escape gives null and sets `escapeError`. */
function scanEscape(p: State, inTemplate: boolean): string | null {
  const source = p.source;
  const code = source.charCodeAt(p.end++);
  countEscape(p);
  switch (code) {
    case Char.N:
      return "\n";
    case Char.R:
      return "\r";
    case Char.T:
      return "\t";
    case Char.B:
      return "\b";
    case Char.F:
      return "\f";
    case Char.V:
      return "\v";
    case Char.X: {
      const value = scanHexDigits(p, 2);
      return value < 0 ? invalidEscape(p, "Invalid hexadecimal escape sequence") : String.fromCharCode(value);
    }
    case Char.U: {
      const value = scanUnicodeEscape(p);
      if (value < 0) return invalidEscape(p, "Invalid Unicode escape sequence");
      return value > 0x10ffff ? invalidEscape(p, "Undefined Unicode code-point") : String.fromCodePoint(value);
    }
  }
  if (code === Char.Return && source.charCodeAt(p.end) === Char.LineFeed) p.end++;
  if (isLineTerminator(code)) return "";
  if (!isDigit(code)) return String.fromCharCode(code);
  if (code === Char.Zero && !isDigit(source.charCodeAt(p.end))) return "\0";

  const subject = code > Char.Seven ? "\\8 and \\9" : "Octal escape sequences";
  if (inTemplate) return invalidEscape(p, `${subject} are not allowed in template strings`);
  p.strictError = `${subject} are not allowed in strict mode.`;
  if (code > Char.Seven) return String.fromCharCode(code);
  let value = code - Char.Zero;
  for (let left = value < 4 ? 2 : 1; left > 0 && digitValue(source.charCodeAt(p.end)) < 8; left--) {
    value = value * 8 + digitValue(source.charCodeAt(p.end++));
  }
  return String.fromCharCode(value);
}

function scanHexDigits(p: State, count: number): number {
  let value = 0;
  for (let index = 0; index < count; index++, p.end++) {
    const digit = digitValue(p.source.charCodeAt(p.end));
    if (digit === 16) return -1;
    value = value * 16 + digit;
  }
  return value;
}

/** Scans what follows `\u`. Gives -1 if it is malformed; the caller checks the range. */
export function scanUnicodeEscape(p: State): number {
  if (p.source.charCodeAt(p.end) !== Char.LeftBrace) return scanHexDigits(p, 4);
  const first = ++p.end;
  let value = 0;
  for (let digit = scanHexDigits(p, 1); digit >= 0; digit = scanHexDigits(p, 1)) {
    value = Math.min(value * 16 + digit, 0x110000);
  }
  if (p.end === first || p.source.charCodeAt(p.end) !== Char.RightBrace) return -1;
  p.end++;
  return value;
}

function normalizeLineEnds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Extends the current backtick or `}` through the next `${` or backtick. */
export function scanTemplateElement(p: State, tagged: boolean): TemplateElement {
  const { source, end: start } = p;
  let cooked: string | null = "";
  let chunkStart = start;
  p.token = Token.Template;
  while (p.end < source.length) {
    const position = p.end++;
    const code = source.charCodeAt(position);
    const tail = code === Char.Backtick;
    if (code === Char.Backslash) {
      const escaped = scanEscape(p, true);
      if (escaped === null && !tagged) fail(p.escapeError, position, p.end);
      if (escaped === null) cooked = null;
      else if (cooked !== null) cooked += normalizeLineEnds(source.slice(chunkStart, position)) + escaped;
      chunkStart = p.end;
    } else if (code === Char.Return) countEscape(p);
    else if (tail || (code === Char.Dollar && source.charCodeAt(p.end) === Char.LeftBrace)) {
      if (!tail) p.end++;
      const raw = normalizeLineEnds(source.slice(start, position));
      if (cooked !== null) cooked += chunkStart === start ? raw : normalizeLineEnds(source.slice(chunkStart, position));
      return { type: "TemplateElement", start, end: position, value: { raw, cooked }, tail };
    }
  }
  fail("Unterminated template literal", p.start, source.length);
}

/** Extends the current `/` or `/=` to a regular expression. */
export function scanRegExp(p: State): { pattern: string; flags: string } {
  const { source, start } = p;
  let position = start + 1;
  let inClass = false;
  let escaped = false;
  for (; ; position++) {
    const code = source.charCodeAt(position);
    if (position >= source.length || isLineTerminator(code))
      fail("Invalid regular expression: missing /", start, position);
    if (escaped) escaped = false;
    else if (code === Char.Backslash) escaped = true;
    else if (code === Char.LeftBracket) inClass = true;
    else if (code === Char.RightBracket) inClass = false;
    else if (code === Char.Slash && !inClass) break;
  }
  p.token = Token.RegExp;
  p.end = position + 1;
  while (isIdentifierPart(source.codePointAt(p.end) ?? 0)) p.end++;
  const flags = source.slice(position + 1, p.end);
  if (flags.length > 7 || /[^dgimsuvy]|(.).*\1|[uv].*[uv]/.test(flags)) {
    fail("Invalid regular expression flags", position + 1, p.end);
  }
  return { pattern: source.slice(start + 1, position), flags };
}
