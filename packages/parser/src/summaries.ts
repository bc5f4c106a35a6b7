import { Char } from "./scanner/characters.ts";
import type { Use } from "./scopes.ts";
import { type State, Usage } from "./state.ts";
import type { FunctionSummary } from "./types.ts";

const NO_NAMES: readonly string[] = [];

/** Summarizes the function from `start` to the last token, once its scopes are closed. */
export function summarize(p: State, start: number, usage: Usage): FunctionSummary {
  const freeNames: string[] = [];
  let assignedNames: string[] | null = null;
  let privateNames: string[] | null = null;

  // The first unbound reference to each name stands for the rest from now on, so outer functions do not walk them all.
  let kept: Use | null = null;
  let oldestKept: Use | null = null;
  let use = p.uses;
  while (use !== null && use.position >= start) {
    const { name, previous, previousOfName } = use;
    p.recordCount--;
    if (name.use === use) {
      if (previousOfName !== null && previousOfName.position >= start) {
        if (use.assigned) previousOfName.assigned = true;
        name.use = previousOfName;
      } else {
        if (name.text.charCodeAt(0) === Char.Hash) {
          privateNames ??= [];
          privateNames.push(name.text.slice(1));
        } else freeNames.push(name.text);
        if (use.assigned) {
          assignedNames ??= [];
          assignedNames.push(name.text);
        }
        use.previous = kept;
        kept = use;
        p.recordCount++;
        oldestKept ??= use;
      }
    }
    use = previous;
  }
  if (oldestKept !== null) oldestKept.previous = use;
  p.uses = kept ?? use;

  p.summaryWeight += 2 + (freeNames.length >> 2);
  if (freeNames.length > 1000) p.nextCheckpoint = 0;
  return {
    end: p.lastEnd,
    strict: p.bodyWasStrict,
    // A copy has no spare capacity.
    freeNames: freeNames.length === 0 ? NO_NAMES : freeNames.slice(),
    assignedNames: assignedNames ?? NO_NAMES,
    privateNames: privateNames ?? NO_NAMES,
    usesEval: (usage & Usage.Eval) !== 0,
    usesThis: (usage & Usage.This) !== 0,
    usesArguments: (usage & Usage.Arguments) !== 0,
    usesNewTarget: (usage & Usage.NewTarget) !== 0,
    usesSuperProperty: (usage & Usage.SuperProperty) !== 0,
    usesSuperCall: (usage & Usage.SuperCall) !== 0,
  };
}
