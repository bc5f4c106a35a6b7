import { NestingError } from "../errors.ts";
import { next } from "../scanner/scanner.ts";
import { isIdentifier, Token } from "../scanner/tokens.ts";
import { fail, type State } from "../state.ts";
import type { Range } from "../types.ts";

export function failHere(p: State, message: string): never {
  fail(message, p.start, p.end);
}

export function failAt(range: Range, message: string): never {
  fail(message, range.start, range.end);
}

export function failTooDeep(p: State): never {
  throw new NestingError(p.start);
}

export function unexpected(p: State): never {
  failHere(p, describeUnexpected(p));
}

function describeUnexpected(p: State): string {
  switch (p.token) {
    case Token.End:
      return "Unexpected end of input";
    case Token.Number:
    case Token.BigInt:
      return "Unexpected number";
    case Token.String:
      return "Unexpected string";
    case Token.Template:
      return "Unexpected template string";
    case Token.EscapedKeyword:
      return "Keyword must not contain escaped characters";
    case Token.Enum:
      return "Unexpected reserved word";
  }
  const noun = isIdentifier(p.token) || p.token === Token.PrivateName ? "identifier" : "token";
  return `Unexpected ${noun} '${p.source.slice(p.start, p.end)}'`;
}

/** Tests the token in a way that TypeScript does not remember past a call that moves on. */
export function at(p: State, token: Token): boolean {
  return p.token === token;
}

export function eat(p: State, token: Token): boolean {
  if (p.token !== token) return false;
  next(p);
  return true;
}

export function expect(p: State, token: Token): void {
  if (p.token !== token) unexpected(p);
  next(p);
}

export function atStatementEnd(p: State): boolean {
  return p.token === Token.Semicolon || p.newline || p.token === Token.RightBrace || p.token === Token.End;
}

/** Consumes a semicolon, or inserts one, and returns where the statement ends. */
export function endStatement(p: State): number {
  if (p.token === Token.Semicolon) next(p);
  else if (!atStatementEnd(p)) {
    const afterAwait = /(?<![\w$])await$/.test(p.source.slice(Math.max(p.lastEnd - 6, 0), p.lastEnd));
    if (afterAwait)
      fail("await is only valid in async functions and the top level bodies of modules", p.lastEnd - 5, p.lastEnd);
    unexpected(p);
  }
  return p.lastEnd;
}
