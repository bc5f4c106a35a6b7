/** A pattern with its flags, classes and names resolved, and with what is known of each part's matches. */
import type { Ranges } from "../unicode/ranges.ts";
import { ANYTHING, END, type Guard, guardAgainst, guardOf, NOTHING } from "./guards.ts";

interface Summary {
  /** What comes first when the term consumes something. */
  readonly first: Guard;
  /** What can come next when it consumes nothing. */
  readonly passes: Guard;
  /** In code units. */
  readonly minLength: number;
  readonly maxLength: number;
}

/** The captures from `start` up to but not including `end`. */
export interface CaptureRange {
  readonly start: number;
  readonly end: number;
}

export interface Repetition {
  readonly min: number;
  readonly max: number;
  readonly greedy: boolean;
  readonly captures: CaptureRange;
}

export interface Direction {
  readonly behind: boolean;
  readonly negated: boolean;
}

export type Term = Summary &
  (
    | { readonly kind: "set"; readonly set: Ranges; readonly codePoints: boolean }
    | { readonly kind: "sequence" | "choice"; readonly terms: readonly Term[] }
    | { readonly kind: "capture"; readonly index: number; readonly referenced: boolean; readonly body: Term }
    | ({ readonly kind: "repeat"; readonly body: Term } & Repetition)
    | ({ readonly kind: "lookaround"; readonly body: Term; readonly captures: CaptureRange } & Direction)
    | { readonly kind: "start" | "end" }
    | { readonly kind: "boundary"; readonly word: Ranges; readonly negated: boolean }
    | { readonly kind: "backreference"; readonly index: number; readonly ignoreCase: boolean }
  );

export type TermOf<Kind extends Term["kind"]> = Term & { readonly kind: Kind };

/** What must come next for `term` to match, and then something that needs `follow`. */
export const entryGuard = (term: Term, follow: Guard): Guard => term.first | (term.passes & follow);

export function characterSet(set: Ranges, unicode: boolean): Term {
  const top = set.at(-1) ?? 0;
  const astral = unicode && top > 0x10000;
  const codePoints =
    astral || (unicode && set.some((start, at) => at % 2 === 0 && start < 0xe000 && set[at + 1] > 0xd800));
  return {
    kind: "set",
    set,
    codePoints,
    first: guardOf(set),
    passes: NOTHING,
    minLength: 1,
    maxLength: astral ? 2 : 1,
  };
}

export function sequence(terms: readonly Term[]): Term {
  if (terms.length === 1) return terms[0];
  let first = NOTHING;
  let passes = ANYTHING;
  let minLength = 0;
  let maxLength = 0;
  for (const term of terms) {
    if (passes !== NOTHING) {
      first |= passes & term.first;
      passes &= term.passes;
    }
    minLength += term.minLength;
    maxLength += term.maxLength;
  }
  return { kind: "sequence", terms, first, passes, minLength, maxLength };
}

export function choice(terms: readonly Term[]): Term {
  if (terms.length === 1) return terms[0];
  let first = NOTHING;
  let passes = NOTHING;
  let minLength = Number.POSITIVE_INFINITY;
  let maxLength = 0;
  for (const term of terms) {
    first |= term.first;
    passes |= term.passes;
    minLength = Math.min(minLength, term.minLength);
    maxLength = Math.max(maxLength, term.maxLength);
  }
  return { kind: "choice", terms, first, passes, minLength, maxLength };
}

export function capture(index: number, referenced: boolean, body: Term): Term {
  const { first, passes, minLength, maxLength } = body;
  return { kind: "capture", index, referenced, body, first, passes, minLength, maxLength };
}

export function repeat(body: Term, { min, max, greedy, captures }: Repetition): Term {
  if (max === 0 || (min === 0 && body.maxLength === 0)) return sequence([]);
  if (max === 1 && min === 1) return body;
  if (body.maxLength === 0) return body;
  const passes = min === 0 ? ANYTHING : body.passes;
  const minLength = min === 0 ? 0 : min * body.minLength;
  const maxLength = max * body.maxLength;
  return { kind: "repeat", body, min, max, greedy, captures, first: body.first, passes, minLength, maxLength };
}

export function lookaround(body: Term, { behind, negated }: Direction, captures: CaptureRange): Term {
  let passes = ANYTHING;
  if (!behind && !negated) passes = entryGuard(body, ANYTHING);
  else if (!behind && body.kind === "set") passes = guardAgainst(body.set);
  return { kind: "lookaround", body, behind, negated, captures, first: NOTHING, passes, minLength: 0, maxLength: 0 };
}

export function edge(kind: "start" | "end"): Term {
  return { kind, first: NOTHING, passes: kind === "end" ? END : ANYTHING, minLength: 0, maxLength: 0 };
}

export function boundary(word: Ranges, negated: boolean): Term {
  return { kind: "boundary", word, negated, first: NOTHING, passes: ANYTHING, minLength: 0, maxLength: 0 };
}

export function backreference(index: number, ignoreCase: boolean): Term {
  const maxLength = Number.POSITIVE_INFINITY;
  return { kind: "backreference", index, ignoreCase, first: ANYTHING, passes: ANYTHING, minLength: 0, maxLength };
}
