export enum Char {
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  DoubleQuote = 34,
  Hash = 35,
  Dollar = 36,
  Percent = 37,
  Ampersand = 38,
  Quote = 39,
  LeftParen = 40,
  RightParen = 41,
  Star = 42,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Seven = 55,
  Nine = 57,
  Colon = 58,
  Semicolon = 59,
  Less = 60,
  Equals = 61,
  Greater = 62,
  Question = 63,
  LeftBracket = 91,
  Backslash = 92,
  RightBracket = 93,
  Caret = 94,
  Underscore = 95,
  Backtick = 96,
  A = 97,
  B = 98,
  E = 101,
  F = 102,
  N = 110,
  O = 111,
  R = 114,
  T = 116,
  U = 117,
  V = 118,
  X = 120,
  LeftBrace = 123,
  Bar = 124,
  RightBrace = 125,
  Tilde = 126,
  LastAscii = 127,
  LineSeparator = 0x2028,
  ParagraphSeparator = 0x2029,
}

/** Or-ing this into an ASCII letter makes it lower case. */
export const LOWER_CASE_BIT = 0x20;

// Built from strings, on first use: the host spends milliseconds on reading a Unicode property in a literal.
let idStart: RegExp | undefined;
let idContinue: RegExp | undefined;
const unicodeProperty = (name: string): RegExp => new RegExp(`\\p{${name}}`, "u");
const SPACE = /\s/;

/** 1 for the ASCII characters that can continue an identifier. */
export const asciiWordPart = new Uint8Array(128).map((_, code) => Number(/[\w$]/.test(String.fromCharCode(code))));

export function isDigit(code: number): boolean {
  return code >= Char.Zero && code <= Char.Nine;
}

/** The value of a hexadecimal digit, or 16. */
export function digitValue(code: number): number {
  if (isDigit(code)) return code - Char.Zero;
  const lower = code | LOWER_CASE_BIT;
  return lower >= Char.A && lower <= Char.F ? lower - Char.A + 10 : 16;
}

export function isIdentifierStart(codePoint: number): boolean {
  if (codePoint <= Char.LastAscii) return asciiWordPart[codePoint] === 1 && !isDigit(codePoint);
  idStart ??= unicodeProperty("ID_Start");
  return idStart.test(String.fromCodePoint(codePoint));
}

export function isIdentifierPart(codePoint: number): boolean {
  if (codePoint <= Char.LastAscii) return asciiWordPart[codePoint] === 1;
  idContinue ??= unicodeProperty("ID_Continue");
  return codePoint === 0x200c || codePoint === 0x200d || idContinue.test(String.fromCodePoint(codePoint));
}

export function isLineTerminator(code: number): boolean {
  return (
    code === Char.LineFeed || code === Char.Return || code === Char.LineSeparator || code === Char.ParagraphSeparator
  );
}

export function isSpace(code: number): boolean {
  return SPACE.test(String.fromCharCode(code));
}

const LINE_TERMINATOR = /[\n\r\u2028\u2029]/g;

/** The offset of the next line terminator, or the end of the source. */
export function lineEnd(source: string, from: number): number {
  LINE_TERMINATOR.lastIndex = from;
  return LINE_TERMINATOR.test(source) ? LINE_TERMINATOR.lastIndex - 1 : source.length;
}
