import { Generator } from "./compiler/generate.ts";
import { Lowering } from "./compiler/lower.ts";
import { parsePattern, reportingSyntax } from "./syntax.ts";

export interface CompiledRegExp {
  /** Position-independent, and the same for Latin-1 and UTF-16 subjects. */
  readonly program: Uint8Array;
  /** The name of each capture, or null. The whole match is the first. */
  readonly captureNames: readonly (string | null)[];
}

/** Throws a SyntaxError if the pattern is invalid or too large. */
export function compileRegExp(pattern: string, flags: string): CompiledRegExp {
  return reportingSyntax(pattern, flags, (bits) => {
    const { term, groups, hasBackreference } = new Lowering(parsePattern(pattern, bits), bits);
    const words = new Generator(bits, groups.size + 1).generate(term, hasBackreference);
    const captureNames = [null, ...[...groups.keys()].map(({ name }) => name)];
    return { program: new Uint8Array(words.buffer), captureNames };
  });
}
