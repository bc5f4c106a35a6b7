/** What a collector in ordinary TypeScript needs of the allocator. `walker.ts` and `full-collection.ts` wrap it. */

import { external, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, STATIC_END, type Value } from "@flatplane/layout";
import { shapeOf } from "@flatplane/layout/kernel";
import { LargeHeader, PageEntry, PageKind, Spaces, Worklists } from "../../state.ts";
import { firstValueOffset, sizeOf } from "../extent.ts";
import { claimMarkBit, hasMarkBit } from "../spaces/bitmaps.ts";
import { clearFreeLists } from "../spaces/free-lists.ts";
import { runOf } from "../spaces/large-objects.ts";
import { allocateIn, retireChunk } from "../spaces/old-spaces.ts";
import { entryAddress, kindAt, pagesEnd, setEntry, takeHelpersCounts } from "../spaces/pages.ts";
import { addToWord } from "../words.ts";
import { openList } from "../worklists.ts";
import { reclaim, sweepStep } from "./reclaim.ts";
import { visitRoots, visitStaticObjects } from "./roots.ts";
import { tenureYoungPages } from "./scavenger.ts";

const visitRootRange = external<(start: i32, end: i32) => void>("visitRootRange");

const ALL_PAGES = 0x7fffffff;

/** @inline */
function showRange(start: i32, end: i32): void {
  visitRootRange(start, end);
}

export function showRoots(): void {
  visitRoots(showRange);
  visitStaticObjects(showRange);
}

export function objectBytes(object: Value): i32 {
  return sizeOf(object, shapeOf(object));
}

export function firstValueOf(object: Value): i32 {
  return firstValueOffset(shapeOf(object));
}

/** Makes every object old and unmarked. With no free lists, copies go to new pages. */
export function condemnAll(): void {
  sweepStep(ALL_PAGES);
  tenureYoungPages();
  retireChunk(Spaces.old);
  clearFreeLists(Spaces.old);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    if (kindAt(page) > PageKind.Candidate) continue;
    setEntry(page, PageEntry.liveBytes, 0);
    takeHelpersCounts(page);
  }
}

export function isMovable(object: Value): boolean {
  return kindAt(object) === PageKind.Old;
}

export function allocateCopy(bytes: i32): i32 {
  return allocateIn(Spaces.old, bytes);
}

export function isKept(object: Value): boolean {
  if (object < STATIC_END) return true;
  return kindAt(object) === PageKind.Large ? load32(runOf(object), LargeHeader.marked) !== 0 : hasMarkBit(object);
}

export function keepObject(object: Value): void {
  if (kindAt(object) === PageKind.Large) store32(runOf(object), LargeHeader.marked, 1);
  else if (claimMarkBit(object)) addToWord(entryAddress(object, PageEntry.liveBytes), objectBytes(object));
}

export function freeCondemned(): void {
  // The host has cleared the weak references itself.
  openList(Worklists.weak);
  openList(Worklists.ephemerons);
  reclaim();
  sweepStep(ALL_PAGES);
}
