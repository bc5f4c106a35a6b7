/** What is known of where a pattern's matches can start. */
import type { Term } from "./terms.ts";

/** The code unit that the term is, if it is just one. */
export function soleUnitOf(term: Term): number | undefined {
  if (term.kind !== "set" || term.codePoints || term.set.length !== 2) return undefined;
  return term.set[1] === term.set[0] + 1 && term.set[0] <= 0xffff ? term.set[0] : undefined;
}

/** Whether every match touches that edge of the subject. */
export function isAnchored(term: Term, edge: "start" | "end"): boolean {
  switch (term.kind) {
    case "capture":
      return isAnchored(term.body, edge);
    case "choice":
      return term.terms.every((alternative) => isAnchored(alternative, edge));
    case "sequence":
      for (const part of edge === "start" ? term.terms : term.terms.toReversed()) {
        if (isAnchored(part, edge)) return true;
        if (part.maxLength > 0) break;
      }
      return false;
    default:
      return term.kind === edge;
  }
}

/** The terms that every match goes through, in order. */
export function* spineOf(term: Term): Generator<Term> {
  if (term.kind === "capture") yield* spineOf(term.body);
  else if (term.kind !== "sequence") yield term;
  else for (const part of term.terms) yield* spineOf(part);
}

const MAX_DISTANCE = 16;

/** The last Latin-1 unit that all matches have at the same short distance from their start. */
export function distantUnitOf(pattern: Term): { distance: number; unit: number } {
  let found = { distance: 0, unit: 0 };
  let distance = 0;
  for (const term of spineOf(pattern)) {
    const unit = soleUnitOf(term);
    if (unit !== undefined && unit < 256) found = { distance, unit };
    distance += term.minLength;
    if (term.minLength !== term.maxLength || distance > MAX_DISTANCE) break;
  }
  return found;
}
