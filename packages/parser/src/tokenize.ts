import { NestingError, ParseError } from "./errors.ts";
import { parseProgram } from "./parse.ts";
import { Token } from "./scanner/tokens.ts";
import { createState } from "./state.ts";
import type { ParseOptions } from "./types.ts";

export type TokenType =
  "keyword" | "identifier" | "private" | "punctuator" | "string" | "number" | "regexp" | "template";

export interface SourceToken {
  type: TokenType;
  text: string;
  start: number;
  end: number;
}

function typeOf(token: Token): TokenType {
  if (token >= Token.Let) return "keyword";
  if (token >= Token.Identifier) return "identifier";
  switch (token) {
    case Token.PrivateName:
      return "private";
    case Token.String:
      return "string";
    case Token.Number:
    case Token.BigInt:
      return "number";
    case Token.RegExp:
      return "regexp";
    case Token.Template:
      return "template";
    default:
      return "punctuator";
  }
}

/** The tokens up to the end or the first error. It runs the parser, which alone can tell `/` from a pattern. */
export function tokenize(source: string, options: ParseOptions = {}): SourceToken[] {
  const tokens: SourceToken[] = [];
  const p = createState(source, 0, source.length, options);
  p.nextCheckpoint = 0;
  p.onToken = ({ token, start, end }) => {
    if (token !== Token.End) tokens.push({ type: typeOf(token), text: source.slice(start, end), start, end });
  };
  try {
    parseProgram(p);
  } catch (error) {
    if (!(error instanceof ParseError || error instanceof NestingError)) throw error;
  }
  return tokens;
}
