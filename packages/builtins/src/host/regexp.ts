import { compileRegExp, parseFlags, validateRegExp } from "@flatplane/regexp";
import { LeafError } from "../leaf-error.ts";
import type { LeafContext } from "./exits.ts";

function inGuest<Result>(job: () => Result): Result {
  try {
    return job();
  } catch (error) {
    throw error instanceof SyntaxError ? new LeafError("SyntaxError", error.message) : error;
  }
}

/** The bits of the flags. The parser has already checked a literal. */
export function checkPattern(source: string, letters: string, isLiteral: boolean): number {
  const flags = parseFlags(letters);
  if (flags < 0) throw new LeafError("SyntaxError", `Invalid flags supplied to RegExp constructor '${letters}'`);
  if (!isLiteral) inGuest(() => validateRegExp(source, letters));
  return flags;
}

/** The program, and the captures' names if any has one. */
export function compilePattern(
  this: LeafContext,
  source: string,
  letters: string,
): [Uint8Array, readonly (string | null)[] | undefined] {
  const { program, captureNames } = inGuest(() => compileRegExp(source, letters, this.poll));
  return [program, captureNames.some((name) => name !== null) ? captureNames : undefined];
}

const LINE_ESCAPES: Record<string, string> = { "\n": "n", "\r": "r", "\u2028": "u2028", "\u2029": "u2029" };

/** https://tc39.es/ecma262/#sec-escaperegexppattern */
export function escapePattern(source: string): string {
  let inClass = false;
  return source.replace(/\\?[\n\r\u2028\u2029]|\\.|[/[\]]/g, (token) => {
    if (token === "[" || token === "]") inClass = token === "[";
    if (token === "/") return inClass ? token : "\\/";
    const lineEscape = LINE_ESCAPES[token[token.length - 1]];
    return lineEscape ? `\\${lineEscape}` : token;
  });
}
