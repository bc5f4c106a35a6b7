import type { Binding, Use } from "../scopes.ts";
import type { State } from "../state.ts";
import { Token, wordTokens } from "./tokens.ts";

/** One per distinct word in a parse, so that scope tracking follows pointers and never searches. */
export interface Name {
  /** That of a private name includes the `#`. */
  readonly text: string;
  readonly token: Token;
  /** The innermost open declaration of each sort. */
  lexical: Binding | null;
  variable: Binding | null;
  /** The latest reference that no closed scope has bound. */
  use: Use | null;
}

const LONGEST_WORD = "implements".length;

export function createName(text: string): Name {
  const token = text.length > LONGEST_WORD ? Token.Identifier : (wordTokens.get(text) ?? Token.Identifier);
  return { text, token, lexical: null, variable: null, use: null };
}

export function intern(p: State, text: string): Name {
  let name = p.names.get(text);
  if (name === undefined) {
    name = createName(text);
    p.names.set(text, name);
  }
  return name;
}
