export { addDraftedPattern, addPattern, findPattern, weighPatternCache } from "./cache.ts";
export { createRegExp, isPristineRegExp, spellFlags } from "./entries.ts";
export {
  advanceIndex,
  growWork,
  indexAfterMatch,
  matchEnd,
  matchStart,
  resumeMatch,
  startMatch,
  takeWork,
} from "./match.ts";
export { createRecord } from "./records.ts";
export { appendReplaced, capturedText, createMatchResult } from "./results.ts";
