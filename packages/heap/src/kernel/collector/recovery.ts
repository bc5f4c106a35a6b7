/**
 * Makes up for a helper that died in the middle of a job. Objects are never at risk, since a copy counts only once its
 * forwarding address is in place. What may be lost is the knowledge of what remains to be done, so that is found again.
 */

import { fillBytes, type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, PAGE_HEADER_BYTES, STATIC_OBJECTS_START, type Value } from "@flatplane/layout";
import { loadAt, shapeOf } from "@flatplane/layout/kernel";
import {
  BITMAP_BYTES,
  Job,
  LargeHeader,
  MARKS_OFFSET,
  MAX_THREADS,
  PageEntry,
  PageKind,
  SLOTS_OFFSET,
  Space,
  Spaces,
  Team,
  THREAD_STATE_BYTES,
  ThreadState,
  UNSWEPT,
  Worklists,
} from "../../state.ts";
import { addressOf, firstValueOffset, sizeOf } from "../extent.ts";
import { clearFreeLists } from "../spaces/free-lists.ts";
import { runOf, unmarkLarge } from "../spaces/large-objects.ts";
import { flagsAt, kindAt, pagesEnd, setEntry } from "../spaces/pages.ts";
import { markAsSwept } from "../spaces/sweeping.ts";
import { dealPages } from "../threads.ts";
import { isMarking, setWord } from "../words.ts";
import { openList, releaseScratch } from "../worklists.ts";
import { evacuateDealtPages, updateSlot } from "./compactor.ts";
import { startMarking } from "./marker.ts";
import { rememberYoungSlot, scavengeFrom } from "./scavenger.ts";
import { follow, leadsToObject, NO_HOLDER, traceHeap } from "./tracing.ts";

export function recover(job: i32): void {
  fillBytes(ThreadState.lockDepth + THREAD_STATE_BYTES, 0, (MAX_THREADS - 1) * THREAD_STATE_BYTES);
  clearFreeLists(Spaces.old);
  if (job === Job.Sweep) {
    // The guest may already have objects in the gaps of a page that was half swept, so it keeps the rest.
    for (let page = 0; page < load32(Spaces.old, Space.sweepCursor); page += PAGE_BYTES) {
      if (kindAt(page) === PageKind.Old && (flagsAt(page) & UNSWEPT) !== 0) markAsSwept(page);
    }
    return;
  }
  releaseScratch();
  if (job !== Job.Mark) redoMoving(job);
  if (isMarking()) restartMarking();
}

function redoMoving(job: i32): void {
  setWord(Team.lastJob, job);
  if (job === Job.Evacuate) {
    dealPages();
    evacuateDealtPages();
  }
  setWord(Team.dealtEnd, 0);
  openList(Worklists.copied);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) forgetAllSlots(page);
  traceHeap(repairRoots, repairObject);
}

function forgetAllSlots(page: i32): void {
  const kind = kindAt(page);
  setEntry(page, PageEntry.youngChunks, 0);
  setEntry(page, PageEntry.candidateChunks, 0);
  if (kind <= PageKind.Candidate) fillBytes(page + SLOTS_OFFSET, 0, BITMAP_BYTES);
  else if (kind === PageKind.Large && runOf(page) === page) {
    fillBytes(page + PAGE_HEADER_BYTES, 0, load32(page, LargeHeader.bitmapBytes));
  }
}

function repairSlot(holder: Value, slot: i32): void {
  if (!leadsToObject(holder, loadAt(slot))) return;
  if (load32(Team.lastJob) !== Job.Scavenge) updateSlot(slot);
  else {
    scavengeFrom(slot, slot + 4);
    const isInOldObject = slot >= STATIC_OBJECTS_START && kindAt(slot) <= PageKind.Large;
    if (isInOldObject && kindAt(loadAt(slot)) === PageKind.ToSpace) rememberYoungSlot(slot);
  }
  follow(slot);
}

function repairRoots(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot += 4) repairSlot(NO_HOLDER, slot);
}

function repairObject(object: Value): void {
  const first = firstValueOffset(shapeOf(object));
  const end = addressOf(object) + sizeOf(object, shapeOf(object));
  follow(addressOf(object));
  if (first !== 0) for (let slot = addressOf(object) + first; slot < end; slot += 4) repairSlot(object, slot);
}

function restartMarking(): void {
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    if (kindAt(page) <= PageKind.Candidate) fillBytes(page + MARKS_OFFSET, 0, BITMAP_BYTES);
    else if (kindAt(page) === PageKind.Large && runOf(page) === page) unmarkLarge(page);
  }
  startMarking();
}
