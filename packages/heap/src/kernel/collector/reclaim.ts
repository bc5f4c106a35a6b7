/** The end of a marking: what was not marked is given back. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES } from "@flatplane/layout";
import {
  HeapState,
  LargeHeader,
  MARKS_OFFSET,
  PageEntry,
  PageHeader,
  PageKind,
  Space,
  Spaces,
  UNSWEPT,
} from "../../state.ts";
import { clearFreeLists } from "../spaces/free-lists.ts";
import { releaseLarge, runOf, unmarkLarge } from "../spaces/large-objects.ts";
import { retireChunk } from "../spaces/old-spaces.ts";
import {
  entryAt,
  flagsAt,
  kindAt,
  label,
  pagesEnd,
  releaseObjectPage,
  setEntry,
  setFlags,
  takeHelpersCounts,
} from "../spaces/pages.ts";
import { sweepNextPage } from "../spaces/sweeping.ts";
import { addToWord, setWord } from "../words.ts";
import { releaseScratch } from "../worklists.ts";
import { compact } from "./compactor.ts";
import { stopHelpers } from "./helping.ts";
import { clearDeadReferences } from "./weak.ts";

/** Marking must be complete, and the young generation empty. */
export function reclaim(): void {
  clearDeadReferences();
  releaseScratch();
  setWord(HeapState.marking, 0);
  addToWord(HeapState.markings, 1);
  forgetFreeMemory(Spaces.old);
  forgetFreeMemory(Spaces.fixed);
  setWord(HeapState.oldBytes, 0);
  let hasCandidates = false;
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    const kind = kindAt(page);
    if (kind <= PageKind.Large) label(page, kind);
    if (kind === PageKind.Candidate) hasCandidates = true;
    else if (kind === PageKind.Large && runOf(page) === page) reclaimLarge(page);
    else if (kind <= PageKind.Fixed) reclaimIfEmpty(page);
  }
  if (hasCandidates) compact();
  // The pages that compaction has filled have nothing marked, and nothing to sweep.
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    if (kindAt(page) <= PageKind.Fixed && !isUnused(page)) setFlags(page, flagsAt(page) | UNSWEPT);
  }
  store32(Spaces.old, Space.sweepCursor, 0);
  store32(Spaces.fixed, Space.sweepCursor, 0);
}

function forgetFreeMemory(space: i32): void {
  retireChunk(space);
  clearFreeLists(space);
}

/** @inline */
function isUnused(page: i32): boolean {
  return page !== 0 && entryAt(page, PageEntry.liveBytes) === 0;
}

function reclaimIfEmpty(page: i32): void {
  const liveBytes = entryAt(page, PageEntry.liveBytes) + takeHelpersCounts(page);
  setEntry(page, PageEntry.liveBytes, liveBytes);
  store32(page, PageHeader.usedBytes, liveBytes);
  addToWord(HeapState.oldBytes, liveBytes);
  if (isUnused(page)) releaseObjectPage(page, page + MARKS_OFFSET);
}

function reclaimLarge(run: i32): void {
  addToWord(HeapState.oldBytes, load32(run, LargeHeader.chargedBytes));
  if (load32(run, LargeHeader.marked) === 0) releaseLarge(run);
  else unmarkLarge(run);
}

/** Sweeps up to `pages` pages, and says whether none is left. */
export function sweepStep(pages: i32): boolean {
  stopHelpers();
  for (let swept = 0; swept < pages; swept++) {
    if (!sweepNextPage(Spaces.fixed) && !sweepNextPage(Spaces.old)) return true;
  }
  return false;
}
