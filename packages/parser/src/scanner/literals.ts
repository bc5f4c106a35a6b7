import { countEscape, fail, type State } from "../state.ts";
import type { TemplateElement } from "../types.ts";
import { Char, digitValue, isDigit, isIdentifierPart, isLineTerminator, LOWER_CASE_BIT } from "./characters.ts";
import { Token } from "./tokens.ts";

/** The host converts BigInt digits in more than linear time, and cannot be interrupted meanwhile. */
const MAX_BIGINT_LITERAL_LENGTH = 320_000;

export function failIllegal(start: number, end: number): never {
  fail("Invalid or unexpected token", start, end);
}

export function scanNumber(p: State): Token {
  const { source, start } = p;
  let position = start;
  let value = 0;
  let code = 0;
  // Nine digits always fit a small integer.
  while (position < source.length) {
    code = source.charCodeAt(position);
    if (code < Char.Zero || code > Char.Nine || position - start === 9) break;
    value = value * 10 + (code - Char.Zero);
    position++;
    code = 0;
  }
  p.strictError = "";
  const continues = code === Char.Dot || code === Char.Backslash || code > Char.LastAscii || isIdentifierPart(code);
  if (continues || (position - start > 1 && source.charCodeAt(start) === Char.Zero)) return scanAnyNumber(p);
  p.end = position;
  p.value = value;
  return Token.Number;
}

function scanAnyNumber(p: State): Token {
  const { source, start } = p;
  const second = source.charCodeAt(start) === Char.Zero ? source.charCodeAt(start + 1) : 0;
  const letter = second | LOWER_CASE_BIT;
  const radix = letter === Char.X ? 16 : letter === Char.O ? 8 : letter === Char.B ? 2 : 10;
  let prefix = "";
  let canBeBigInt = true;
  p.end = start;
  if (radix !== 10) {
    p.end += 2;
    scanDigits(p, radix, true);
  } else {
    if (second === Char.Underscore) fail("Numeric separator can not be used after leading 0", start + 1, start + 2);
    if (isDigit(second)) {
      canBeBigInt = false;
      prefix = "0o";
      for (; isDigit(source.charCodeAt(p.end)); p.end++) if (source.charCodeAt(p.end) > Char.Seven) prefix = "";
      p.strictError = `${prefix ? "Octal literals" : "Decimals with leading zeros"} are not allowed in strict mode.`;
    } else scanDigits(p, 10, false);
    if (prefix === "" && scanFractionAndExponent(p)) canBeBigInt = false;
  }
  const digits = prefix + source.slice(start, p.end).replaceAll("_", "");
  const isBigInt = canBeBigInt && source.charCodeAt(p.end) === Char.N;
  if (isBigInt) p.end++;
  const after = source.codePointAt(p.end) ?? 0;
  if (after === Char.Backslash || isIdentifierPart(after)) failIllegal(start, p.end + 1);
  if (isBigInt && digits.length > MAX_BIGINT_LITERAL_LENGTH) fail("Maximum BigInt size exceeded", start, p.end);
  p.value = isBigInt ? digits : Number(digits);
  return isBigInt ? Token.BigInt : Token.Number;
}

function scanFractionAndExponent(p: State): boolean {
  const { source, end } = p;
  if (source.charCodeAt(p.end) === Char.Dot) {
    p.end++;
    scanDigits(p, 10, false);
  }
  if ((source.charCodeAt(p.end) | LOWER_CASE_BIT) === Char.E) {
    const sign = source.charCodeAt(++p.end);
    if (sign === Char.Plus || sign === Char.Minus) p.end++;
    scanDigits(p, 10, true);
  }
  return p.end !== end;
}

function scanDigits(p: State, radix: number, required: boolean): void {
  const { source, end: first } = p;
  for (; ; p.end++) {
    const code = source.charCodeAt(p.end);
    if (code === Char.Underscore && p.end > first) {
      countEscape(p);
      const after = source.charCodeAt(p.end + 1);
      if (after === Char.Underscore) fail("Only one underscore is allowed as numeric separator", p.end, p.end + 2);
      if (digitValue(after) >= radix)
        fail("Numeric separators are not allowed at the end of numeric literals", p.end, p.end + 1);
    } else if (digitValue(code) >= radix) break;
  }
  if (required && p.end === first) failIllegal(p.start, p.end);
}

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
      chunkStart = position = p.end;
    } else if (code === Char.LineFeed || code === Char.Return) failIllegal(p.start, position - 1);
  }
  failIllegal(p.start, source.length);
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
