/**
 * Runs the matcher on guest strings, and records each success in the realm's Matching. A short match ends in one call.
 * A long one gives its work buffer to the library, which resumes it between safepoints.
 */

import { store } from "@flatplane/heap/kernel";
import { callCompiled, copyBytes, external, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { ByteArray, type Field, FixedArray, Library, Shapes, State, TRUE, type Value } from "@flatplane/layout";
import {
  charge,
  initialize,
  initializeItem,
  isSentinel,
  isSmi,
  lengthOf,
  libraryValue,
  load,
  loadItem,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import { allocateFilled, charactersOf, type FlatString, widthOf } from "@flatplane/objects/kernel";
import {
  beginMatch,
  captureEnd,
  captureStart,
  EITHER_UNICODE,
  Header,
  MatchStatus,
  runMatch,
  splitsPair,
  Work,
  workBytesFor,
} from "@flatplane/regexp/kernel";
import { tryAllocateBytes } from "../bulk.ts";
import { Matching, Pattern } from "./records.ts";

/** Gives an index into the kernel's table, or 0 when the program is to stay with the matcher. Nothing moves. */
const compileRegExpCode = external<(program: i32, wide: boolean) => i32>("compileRegExpCode");

/** A status beyond the matcher's own: the Pattern has no program yet. */
export const NOT_COMPILED = 4;
/** The steps that take about as long as compiling a pattern does. */
const MAX_DRAFT_HEAT = 30_000;

const STEPS_PER_RUN = 1 << 16;
/** Four steps of the matcher are one unit of the budget. */
const STEPS_SHIFT = 2;
const MIN_WORK_BYTES = 4096;
/** A buffer that grew past this is not kept for the next match. */
const MAX_KEPT_WORK_BYTES = 64 * 1024;
const MIN_BOUNDS = 20;
/** What starting the matcher costs, in its steps. */
const START_HEAT = 8;
const WEIGHT_SHIFT = 8;
const MAX_WEIGHT = 128;
const NEVER_HOT = -(2 ** 30);

/** @inline */
export function matching(): Value {
  return libraryValue(Library.RegExpMatching);
}

/** @inline */
function programOf(pattern: Value): i32 {
  return load(pattern, Pattern.program) + ByteArray.TAIL;
}

/** @inline */
function codeField(width: i32): Field {
  return (Pattern.latin1Code + (width << 2)) as Field;
}

/** The table index of the Pattern's machine code for this subject, or 0. @inline */
function regExpCodeFor(pattern: Value, subject: FlatString): i32 {
  if (load(pattern, Pattern.epoch) !== smi(load32(State.regExpEpoch))) return 0;
  return smiValue(load(pattern, codeField(widthOf(subject))));
}

function tierUp(pattern: Value, width: i32): void {
  const code = compileRegExpCode(programOf(pattern), width !== 0);
  const epoch = smi(load32(State.regExpEpoch));
  if (load(pattern, Pattern.epoch) !== epoch) initialize(pattern, codeField(width ^ 1), smi(0));
  initialize(pattern, Pattern.epoch, epoch);
  initialize(pattern, codeField(width), smi(code));
  initialize(pattern, Pattern.heat, smi(code === 0 ? NEVER_HOT : 0));
}

function dropDraft(pattern: Value): i32 {
  initialize(pattern, Pattern.program, smi(0));
  initialize(pattern, Pattern.isDraft, smi(0));
  return NOT_COMPILED;
}

/** Makes the realm's buffers large enough for the program. */
function reserveFor(state: Value, program: i32): Value {
  const old = load(state, Matching.bounds);
  const count = Math.max(load32(program, Header.captureCount) * 2, MIN_BOUNDS);
  if (lengthOf(old) < count) {
    const bounds = allocateFilled(Shapes.FixedArray, count, smi(0));
    if (isSentinel(bounds)) return bounds;
    copyBytes(bounds + FixedArray.TAIL, old + FixedArray.TAIL, lengthOf(old) << 2);
    store(state, Matching.bounds, bounds);
  }
  const kept = load(state, Matching.work);
  if (!isSmi(kept) && lengthOf(kept) >= workBytesFor(program)) return kept;
  const work = tryAllocateBytes(Math.max(workBytesFor(program), MIN_WORK_BYTES));
  if (!isSentinel(work)) store(state, Matching.work, work);
  return work;
}

/** The host's time over a pattern's code grows with its size, so a large one must run for longer to earn it. @inline */
function weightOf(pattern: Value): i32 {
  return Math.min(1 + (lengthOf(load(pattern, Pattern.program)) >> WEIGHT_SHIFT), MAX_WEIGHT);
}

/** @inline */
function begin(program: i32, subject: FlatString, index: i32, work: Value, code: i32): void {
  beginMatch(program, work + ByteArray.TAIL, charactersOf(subject), lengthOf(subject), widthOf(subject) !== 0, index);
  store32(work, ByteArray.TAIL + Work.runner, code);
}

/** @inline */
function run(pattern: Value, subject: FlatString, buffer: Value, code: i32): i32 {
  const program = programOf(pattern);
  const work = buffer + ByteArray.TAIL;
  store32(work, Work.budget, STEPS_PER_RUN);
  store32(work, Work.size, lengthOf(buffer));
  store32(work, Work.text, charactersOf(subject));
  store32(work, Work.length, lengthOf(subject));
  const status = code !== 0 ? callCompiled(code, program, work) : runMatch(program, work, widthOf(subject) !== 0);
  const steps = STEPS_PER_RUN - load32(work, Work.budget);
  const count = load32(program, Header.captureCount);
  charge(1 + ((steps + count) >> STEPS_SHIFT));
  if (code === 0) {
    const heat = smiValue(load(pattern, Pattern.heat)) + Math.min(steps, STEPS_PER_RUN) + START_HEAT;
    initialize(pattern, Pattern.heat, smi(heat));
    if (load(pattern, Pattern.isDraft) === TRUE) {
      // A draft is never resumed.
      if (status > MatchStatus.Matched) return dropDraft(pattern);
      if (heat > MAX_DRAFT_HEAT) dropDraft(pattern);
    } else if (heat > load32(State.regExpHeat) * weightOf(pattern)) tierUp(pattern, widthOf(subject));
  }
  if (status !== MatchStatus.Matched) return status;

  const state = matching();
  const bounds = load(state, Matching.bounds);
  for (let capture = 0; capture < count; capture++) {
    initializeItem(bounds, capture * 2, smi(captureStart(work, capture)));
    initializeItem(bounds, capture * 2 + 1, smi(captureEnd(work, capture)));
  }
  initialize(state, Matching.captureCount, smi(count));
  if (load(state, Matching.subject) !== subject) store(state, Matching.subject, subject);
  initialize(state, Matching.input, smi(0));
  return status;
}

/**
 * Starts to look for a match from `index`. Gives a MatchStatus or NOT_COMPILED, as a small integer; or RETRY.
 * After a MatchStatus that is not final, `takeWork` must come next.
 */
export function startMatch(pattern: Value, subject: FlatString, index: i32): Value {
  if (index > lengthOf(subject)) return smi(MatchStatus.NoMatch);
  if (widthOf(subject) !== 0 && load(pattern, Pattern.isDraft) === TRUE) dropDraft(pattern);
  if (isSmi(load(pattern, Pattern.program))) return smi(NOT_COMPILED);
  const program = programOf(pattern);
  if (lengthOf(subject) - index < load32(program, Header.minLength) - 1) return smi(MatchStatus.NoMatch);
  const state = matching();
  let work = load(state, Matching.work);
  const fits = !isSmi(work) && lengthOf(work) >= workBytesFor(program);
  if (!fits || lengthOf(load(state, Matching.bounds)) < load32(program, Header.captureCount) * 2) {
    work = reserveFor(state, program);
    if (isSentinel(work)) return work;
  }
  const code = regExpCodeFor(pattern, subject);
  begin(program, subject, index, work, code);
  return smi(run(pattern, subject, work, code));
}

export function takeWork(): Value {
  const work = load(matching(), Matching.work);
  initialize(matching(), Matching.work, smi(0));
  return work;
}

export function growWork(work: Value): Value {
  const grown = tryAllocateBytes(lengthOf(work) * 2);
  if (!isSentinel(grown)) copyBytes(grown + ByteArray.TAIL, work + ByteArray.TAIL, lengthOf(work));
  charge(lengthOf(work) >> 5);
  return grown;
}

/** Goes on with the match that started at `index`, and gives a MatchStatus. */
export function resumeMatch(pattern: Value, subject: FlatString, index: i32, work: Value): i32 {
  const code = regExpCodeFor(pattern, subject);
  // The matcher and machine code mark their choices differently, so a change from one to the other starts again.
  if (code !== load32(work, ByteArray.TAIL + Work.runner)) begin(programOf(pattern), subject, index, work, code);
  const status = run(pattern, subject, work, code);
  if (status <= MatchStatus.Matched && lengthOf(work) <= MAX_KEPT_WORK_BYTES) store(matching(), Matching.work, work);
  return status;
}

/** Where a capture of the last match starts, or -1. @inline */
export function matchStart(capture: i32 = 0): i32 {
  return smiValue(loadItem(load(matching(), Matching.bounds), capture * 2));
}

/** @inline */
export function matchEnd(capture: i32 = 0): i32 {
  return smiValue(loadItem(load(matching(), Matching.bounds), capture * 2 + 1));
}

/** https://tc39.es/ecma262/#sec-advancestringindex */
export function advanceIndex(subject: FlatString, index: i32, unicode: boolean): i32 {
  return unicode && widthOf(subject) !== 0 && splitsPair(charactersOf(subject), lengthOf(subject), index + 1)
    ? index + 2
    : index + 1;
}

/** Where a global search goes on after the last match. */
export function indexAfterMatch(pattern: Value, subject: FlatString): i32 {
  const end = matchEnd();
  if (end > matchStart()) return end;
  return advanceIndex(subject, end, (smiValue(load(pattern, Pattern.flags)) & EITHER_UNICODE) !== 0);
}
