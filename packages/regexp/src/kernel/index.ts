export { EITHER_UNICODE, Flag, Header, MatchStatus, Work } from "../program.ts";
export { matchBackreference } from "./backreference.ts";
export {
  combineSurrogates,
  isLeadSurrogate,
  isTrailSurrogate,
  measureWide,
  setHasHigh,
  splitsPair,
} from "./characters.ts";
export { draftBytesFor, MAX_DRAFTED_LENGTH, writeDraft } from "./draft/draft.ts";
export { beginMatch, captureEnd, captureStart, runMatch, workBytesFor } from "./matcher.ts";
