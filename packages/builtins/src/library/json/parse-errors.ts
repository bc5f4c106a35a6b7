/** The wording of `JSON.parse`'s errors, which is V8's. */

import { ReadStatus } from "@flatplane/layout";
import { type GuestValue, kernel } from "../macros.ts";
import { syntaxError } from "../operations/errors.ts";

/** How much of the text is shown on each side of an unexpected token. */
const CONTEXT = 10;

function problemOf(status: number): string {
  switch (status) {
    case ReadStatus.ExpectedFirstName:
      return "Expected property name or '}'";
    case ReadStatus.ExpectedName:
      return "Expected double-quoted property name";
    case ReadStatus.ExpectedColon:
      return "Expected ':' after property name";
    case ReadStatus.ExpectedMoreProperties:
      return "Expected ',' or '}' after property value";
    case ReadStatus.ExpectedMoreElements:
      return "Expected ',' or ']' after array element";
    case ReadStatus.UnterminatedString:
      return "Unterminated string";
    case ReadStatus.ControlCharacter:
      return "Bad control character in string literal";
    case ReadStatus.BadEscape:
      return "Bad escaped character";
    case ReadStatus.BadUnicodeEscape:
      return "Bad Unicode escape";
    case ReadStatus.LoneMinus:
      return "No number after minus sign";
    case ReadStatus.EmptyFraction:
      return "Unterminated fractional number";
    default:
      return "Exponent part is missing a number";
  }
}

function unexpectedToken(text: string, position: number): string {
  if (position === text.length) return "Unexpected end of JSON input";
  const token = text[position];
  if (token === '"') return `Unexpected string in JSON at position ${position}`;
  if (token === "-" || (token >= "0" && token <= "9")) return `Unexpected number in JSON at position ${position}`;
  if (text === "undefined" || text === "NaN" || text === "Infinity" || text === "[object Object]") {
    return `"${text}" is not valid JSON`;
  }
  const isShort = text.length <= 2 * CONTEXT;
  const cutsStart = !isShort && position >= CONTEXT;
  const cutsEnd = !isShort && position < text.length - CONTEXT;
  const shown = kernel.substring(text, cutsStart ? position - CONTEXT : 0, cutsEnd ? position + CONTEXT : text.length);
  return `Unexpected token '${token}', ${cutsStart ? "..." : ""}"${shown}"${cutsEnd ? "..." : ""} is not valid JSON`;
}

export function parseFailure(text: string, status: number, position: number): GuestValue {
  if (status <= ReadStatus.UnexpectedToken) return syntaxError(unexpectedToken(text, position));
  if (status === ReadStatus.TrailingText) {
    return syntaxError(`Unexpected non-whitespace character after JSON at position ${position}`);
  }
  return syntaxError(`${problemOf(status)} in JSON at position ${position}`);
}
