import { Generator } from "./compiler/generate.ts";
import { Lowering } from "./compiler/lower.ts";
import { parsePattern, reportingSyntax } from "./syntax.ts";

export interface CompiledRegExp {
  /** Position-independent, and the same for Latin-1 and UTF-16 subjects. */
  readonly program: Uint8Array;
  /** The name of each capture, or null. The whole match is the first. */
  readonly captureNames: readonly (string | null)[];
}

const STEPS_PER_POLL = 1024;

/** Throws a SyntaxError if the pattern is invalid or too large. `poll` is called now and then, and may throw to abort. */
export function compileRegExp(pattern: string, flags: string, poll?: () => void): CompiledRegExp {
  let steps = 0;
  const onStep = (): void => {
    if (++steps % STEPS_PER_POLL === 0) poll?.();
  };
  return reportingSyntax(pattern, flags, (bits) => {
    const { term, groups, hasBackreference } = new Lowering(parsePattern(pattern, bits), bits, onStep);
    const words = new Generator(bits, groups.size + 1, onStep).generate(term, hasBackreference);
    const captureNames = [null, ...[...groups.keys()].map(({ name }) => name)];
    return { program: new Uint8Array(words.buffer), captureNames };
  });
}
