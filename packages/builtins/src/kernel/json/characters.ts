import { type i32, matchBytes, matchBytesBelow } from "@flatplane/kernel-compiler/machine";

const code = (character: string): number => character.charCodeAt(0);

export const Char = {
  Tab: code("\t"),
  Newline: code("\n"),
  Return: code("\r"),
  Space: code(" "),
  Quote: code('"'),
  Plus: code("+"),
  Comma: code(","),
  Minus: code("-"),
  Dot: code("."),
  Slash: code("/"),
  Zero: code("0"),
  Colon: code(":"),
  OpenBracket: code("["),
  Backslash: code("\\"),
  CloseBracket: code("]"),
  OpenBrace: code("{"),
  CloseBrace: code("}"),
  b: code("b"),
  e: code("e"),
  f: code("f"),
  n: code("n"),
  r: code("r"),
  t: code("t"),
  u: code("u"),
} as const;

/** Whether a string literal cannot hold it as it is. @inline */
export function needsEscape(unit: i32): boolean {
  return unit < Char.Space || unit === Char.Quote || unit === Char.Backslash;
}

/** `needsEscape` for each of the 16 bytes at an address. @inline */
export function matchEscapes(address: i32): i32 {
  return matchBytes(address, Char.Quote) | matchBytes(address, Char.Backslash) | matchBytesBelow(address, Char.Space);
}
