import { countEscape, fail, failIllegal, type State } from "../state.ts";
import { Char, digitValue, isDigit, isIdentifierPart, LOWER_CASE_BIT } from "./characters.ts";
import { Token } from "./tokens.ts";

/** The host converts BigInt digits in more than linear time, and cannot be interrupted meanwhile. */
const MAX_BIGINT_LITERAL_LENGTH = 320_000;

/** A decimal without exponent or separators, before nothing that could be part of a number. */
const PLAIN_DECIMAL = /(?:0|[1-9]\d*)(?:\.\d*)?(?![\w$.\\\x80-\uffff])/y;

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
  PLAIN_DECIMAL.lastIndex = start;
  if (PLAIN_DECIMAL.test(source)) {
    p.end = PLAIN_DECIMAL.lastIndex;
    p.value = Number(source.slice(start, p.end));
    return Token.Number;
  }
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
