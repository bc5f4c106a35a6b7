/** The collector's half of pretenuring by allocation site. See `../sites.ts`. */

import {
  atomicAnd,
  atomicLoad,
  type i32,
  isShared,
  lessUnsigned,
  load32,
  store32,
} from "@flatplane/kernel-compiler/machine";
import { AllocationSite, FIRST_FIXED_SHAPE, LAST_FIXED_SHAPE, type Value } from "@flatplane/layout";
import { isPointer, loadAt } from "@flatplane/layout/kernel";
import { HeapState, PAIR_BYTES, PageEntry, PageKind, SAMPLES, TENURED_RANGES, UNSETTLED } from "../../state.ts";
import { firstValueOffset, objectAt, sizeOf } from "../extent.ts";
import { closeTenuredWindow, flagsWordOf, unsettledBitOf } from "../sites.ts";
import { rememberSlot } from "../spaces/bitmaps.ts";
import { flagsAt, kindAt } from "../spaces/pages.ts";
import { setWord } from "../words.ts";
import { isForwarding } from "./copying.ts";

/** A sample that dies undoes this many that were promoted, so a site is tenured when five in six last. */
const DEATH_PENALTY = 5;
const MAX_CREDIT = 64;
/** A score starts again here, since dead tenured objects can keep their own site's samples alive. */
const SCORE_LIMIT = 4096;

/** Makes up for the barrier that the objects of tenured sites were initialized without. */
export function settleTenuredObjects(): void {
  closeTenuredWindow();
  for (let entry = 0; entry < load32(HeapState.tenuredRangeBytes); entry += PAIR_BYTES) {
    const start = load32(entry, TENURED_RANGES);
    rememberYoungIn(start, load32(entry, TENURED_RANGES + 4));
    if (isShared() && (flagsAt(start) & UNSETTLED) !== 0) atomicAnd(flagsWordOf(start), ~unsettledBitOf(start));
  }
  setWord(HeapState.tenuredRangeBytes, 0);
  setWord(HeapState.unsettledBytes, 0);
}

/** Whether a helper must leave it to the main thread, which marks only at safepoints. @inline */
export function isUnsettled(object: Value): boolean {
  return (atomicLoad(flagsWordOf(object)) & unsettledBitOf(object)) !== 0;
}

/** Objects may have shrunk, so it goes word by word. Only those with a static shape have raw words to skip. @inline */
function rememberYoungIn(start: i32, end: i32): void {
  for (let slot = start; slot < end; ) {
    const value = loadAt(slot);
    if (isPointer(value) && lessUnsigned(value - FIRST_FIXED_SHAPE, LAST_FIXED_SHAPE - FIRST_FIXED_SHAPE + 1)) {
      slot += firstValueOffset(value) !== 0 ? firstValueOffset(value) : sizeOf(objectAt(slot), value);
      continue;
    }
    if (isPointer(value) && kindAt(value) >= PageKind.Nursery) rememberSlot(slot, PageEntry.youngChunks);
    slot += 4;
  }
}

/** After a scavenge, while the forwarding addresses are still there. A sample that stays young waits for the next. */
export function scoreSamples(): void {
  let kept = 0;
  for (let entry = 0; entry < load32(HeapState.sampleBytes); entry += PAIR_BYTES) {
    const site = load32(entry, SAMPLES);
    const firstWord = load32(load32(entry, SAMPLES + 4));
    if (isForwarding(firstWord) && kindAt(firstWord) === PageKind.ToSpace) {
      store32(kept, SAMPLES, site);
      store32(kept, SAMPLES + 4, firstWord);
      kept += PAIR_BYTES;
    } else scoreSite(site, isForwarding(firstWord));
  }
  setWord(HeapState.sampleBytes, kept);
}

function scoreSite(site: i32, wasPromoted: boolean): void {
  const before = load32(site) >> AllocationSite.ScoreShift;
  const score = wasPromoted ? (before + 1) % SCORE_LIMIT : Math.max(Math.min(before, MAX_CREDIT) - DEATH_PENALTY, 0);
  const needed = load32(HeapState.tenuringScore);
  const wasTenured = (load32(site) & AllocationSite.Tenured) !== 0;
  const isTenured = needed !== 0 && score >= (wasTenured ? 1 : needed);
  setWord(site, (score << AllocationSite.ScoreShift) | (isTenured ? AllocationSite.Tenured : 0));
}
