/** Empties the candidate pages. Marking has remembered every slot that points into one. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, type Value } from "@flatplane/layout";
import { isPointer, loadAt, shapeOf } from "@flatplane/layout/kernel";
import { Job, MARKS_OFFSET, MAX_THREADS, PageEntry, PageKind, Spaces } from "../../state.ts";
import { addressOf, firstValueOffset, objectAt, referent, retarget, sizeOf } from "../extent.ts";
import { rememberCandidateSlot } from "../shading.ts";
import { foldMarked, takeSlots } from "../spaces/bitmaps.ts";
import { allocateIn, retireChunk } from "../spaces/old-spaces.ts";
import { kindAt, label, limitAllows, pagesEnd, releaseObjectPage } from "../spaces/pages.ts";
import { dealPages, offerJob, takePages } from "../threads.ts";
import { setWord } from "../words.ts";
import { copyObject, isForwarding } from "./copying.ts";
import { completeJob } from "./helping.ts";
import { visitRoots } from "./roots.ts";

/** Before marking starts. */
export function addCandidate(page: i32): void {
  label(page, PageKind.Candidate);
}

/** @inline */
function pointsToCandidate(value: Value): boolean {
  return isPointer(value) && kindAt(value) === PageKind.Candidate;
}

/** @inline */
function evacuate(object: Value, count: i32): i32 {
  const shape = shapeOf(object);
  if (isForwarding(shape)) return count;
  const bytes = sizeOf(object, shape);
  const copy = allocateIn(Spaces.old, bytes);
  copyObject(copy, addressOf(object), bytes);
  setWord(addressOf(object), copy);
  if (firstValueOffset(shape) !== 0) {
    for (let slot = copy + firstValueOffset(shape); slot < copy + bytes; slot += 4) {
      if (pointsToCandidate(loadAt(slot))) rememberCandidateSlot(slot);
    }
  }
  return count + 1;
}

/** @inline */
export function updateSlot(slot: i32): void {
  const value = loadAt(slot);
  if (!pointsToCandidate(value)) return;
  const firstWord = shapeOf(referent(value));
  if (isForwarding(firstWord)) setWord(slot, retarget(value, objectAt(firstWord)));
}

function updateRange(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot += 4) updateSlot(slot);
}

/** @inline */
function evacuatePage(page: i32): void {
  if (kindAt(page) === PageKind.Candidate) foldMarked(page, evacuate, 0);
}

export function evacuateDealtPages(): void {
  takePages(evacuatePage);
  retireChunk(Spaces.old);
}

/** @inline */
function updatePage(page: i32): void {
  if (kindAt(page) !== PageKind.Candidate) takeSlots(page, PageEntry.candidateChunks, updateSlot);
}

export function updateDealtPages(): void {
  takePages(updatePage);
}

/**
 * The free lists must be empty and no page waiting to be swept: a gap may hold a dead object's remembered slot, which
 * must not be taken for one of a copy's.
 */
export function compact(): void {
  dealPages();
  // Each thread leaves a page part empty, which near the limit may be all that there was to gain.
  if (limitAllows(2 * MAX_THREADS * PAGE_BYTES)) offerJob(Job.Evacuate);
  completeJob(Job.Evacuate);
  dealPages();
  offerJob(Job.Update);
  visitRoots(updateRange);
  completeJob(Job.Update);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    if (kindAt(page) === PageKind.Candidate) releaseObjectPage(page, page + MARKS_OFFSET);
  }
}
