import { type AST, RegExpParser, RegExpSyntaxError, RegExpValidator } from "@eslint-community/regexpp";
import { EITHER_UNICODE, FLAG_LETTERS, Flag } from "./program.ts";

export const MAX_PATTERN_LENGTH = 1 << 18;
export const MAX_PATTERN_DEPTH = 256;
const MAX_CAPTURES = 32767;
/** The parser compares each name with every group, and each duplicate with the others at every level. */
const MAX_NAME_COMPARISONS = 1 << 22;
const MAX_QUOTED_LENGTH = 200;

/** What is wrong with a pattern, before the message has the pattern in it. */
export class PatternFault extends Error {}

export function tooLarge(): never {
  throw new PatternFault("Regular expression too large");
}

/** The bits of `Flag` for a string of flags, or -1 when it is not valid. */
export function parseFlags(letters: string): number {
  let flags = 0;
  for (let at = 0; at < letters.length; at++) {
    const bit = FLAG_LETTERS.indexOf(letters[at]);
    if (bit < 0 || flags & (1 << bit)) return -1;
    flags |= 1 << bit;
  }
  return (flags & EITHER_UNICODE) === EITHER_UNICODE ? -1 : flags;
}

function modeOf(flags: number): { unicode: boolean; unicodeSets: boolean } {
  return { unicode: (flags & Flag.unicode) !== 0, unicodeSets: (flags & Flag.unicodeSets) !== 0 };
}

/** Checks the syntax, and the limits that keep parsing quick and shallow. */
function validateWithinLimits(pattern: string, flags: number): void {
  if (pattern.length > MAX_PATTERN_LENGTH) tooLarge();
  let depth = 0;
  let captures = 0;
  let references = 0;
  let comparisons = 0;
  const uses = new Map<string, number>();
  const enter = (): void => {
    if (++depth > MAX_PATTERN_DEPTH + 1) throw new PatternFault("Regular expression too deeply nested");
  };
  const leave = (): void => void depth--;
  const checkNames = (): void => {
    if (comparisons + references * captures > MAX_NAME_COMPARISONS) tooLarge();
  };
  new RegExpValidator({
    onPatternEnter() {
      captures = references = comparisons = 0;
      uses.clear();
    },
    onPatternLeave: checkNames,
    onDisjunctionEnter: enter,
    onDisjunctionLeave: leave,
    onCharacterClassEnter: enter,
    onCharacterClassLeave: leave,
    onCapturingGroupEnter(_, name) {
      if (++captures > MAX_CAPTURES) throw new PatternFault("Too many captures");
      if (name === null) return;
      const earlier = uses.get(name) ?? 0;
      uses.set(name, earlier + 1);
      comparisons += earlier * MAX_PATTERN_DEPTH;
      checkNames();
    },
    onBackreference(_start, _end, reference) {
      if (typeof reference === "string") references++;
    },
  }).validatePattern(pattern, 0, pattern.length, modeOf(flags));
}

const shortValidator = new RegExpValidator();

export function parsePattern(pattern: string, flags: number): AST.Pattern {
  if (pattern.length > MAX_PATTERN_DEPTH) validateWithinLimits(pattern, flags);
  return new RegExpParser().parsePattern(pattern, 0, pattern.length, modeOf(flags));
}

/** Runs `job` on the flags' bits, and turns what is wrong with the pattern into a SyntaxError worded as V8's. */
export function reportingSyntax<T>(pattern: string, letters: string, job: (flags: number) => T): T {
  const flags = parseFlags(letters);
  if (flags < 0) throw new SyntaxError("Invalid regular expression flags");
  try {
    return job(flags);
  } catch (error) {
    if (!(error instanceof RegExpSyntaxError || error instanceof PatternFault)) throw error;
    const quote = `/${pattern}/${flags & Flag.unicode ? "u" : flags & Flag.unicodeSets ? "v" : ""}: `;
    const reason =
      error instanceof PatternFault ? error.message : error.message.slice(error.message.indexOf(quote) + quote.length);
    const shown = pattern.length > MAX_QUOTED_LENGTH ? `${pattern.slice(0, MAX_QUOTED_LENGTH)}...` : pattern;
    throw new SyntaxError(`Invalid regular expression: /${shown}/${letters}: ${reason}`);
  }
}

/** Throws a SyntaxError unless the pattern and flags are valid. It builds no tree. */
export function validateRegExp(pattern: string, flags: string): void {
  reportingSyntax(pattern, flags, (bits) => {
    if (pattern.length > MAX_PATTERN_DEPTH) validateWithinLimits(pattern, bits);
    else shortValidator.validatePattern(pattern, 0, pattern.length, modeOf(bits));
  });
}
