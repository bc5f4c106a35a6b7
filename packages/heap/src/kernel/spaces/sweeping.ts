/** Turns the gaps between a page's marked objects into free chunks. It never looks at a dead object. */

import { fillBytes, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, type Value } from "@flatplane/layout";
import { shapeOf } from "@flatplane/layout/kernel";
import { AREA_BYTES, BITMAP_BYTES, MARKS_OFFSET, PageEntry, PageKind, Space, Spaces, UNSWEPT } from "../../state.ts";
import { addressOf, sizeOf } from "../extent.ts";
import { lock, unlock } from "../threads.ts";
import { foldMarked } from "./bitmaps.ts";
import { addFreeChunk } from "./free-lists.ts";
import { addHole, finishHoles, MAX_HOLE_BYTES, MIN_HOLE_BYTES, startHoles } from "./holes.ts";
import { areaStart, entryAt, flagsAt, kindAt, pagesEnd, poison, setFlags } from "./pages.ts";

/** A page with less than this free is not worth reading through. */
const MIN_RECOVERED_BYTES = AREA_BYTES >> 6;

function freeGap(start: i32, end: i32): void {
  const bytes = end - start;
  poison(start, bytes);
  if (kindAt(start) === PageKind.Fixed) addFreeChunk(Spaces.fixed, start, bytes);
  else if (bytes > MAX_HOLE_BYTES) {
    lock();
    addFreeChunk(Spaces.old, start, bytes);
    unlock();
  } else if (bytes >= MIN_HOLE_BYTES) addHole(start, bytes);
}

/** @inline */
function freeGapBefore(object: Value, gapStart: i32): i32 {
  if (addressOf(object) > gapStart) freeGap(gapStart, addressOf(object));
  return addressOf(object) + sizeOf(object, shapeOf(object));
}

function sweepPage(page: i32): void {
  if (AREA_BYTES - entryAt(page, PageEntry.liveBytes) >= MIN_RECOVERED_BYTES) {
    startHoles(page);
    freeGap(foldMarked(page, freeGapBefore, areaStart(page)), page + MARKS_OFFSET);
    lock();
    finishHoles(page);
    unlock();
  }
  markAsSwept(page);
}

export function markAsSwept(page: i32): void {
  fillBytes(page + MARKS_OFFSET, 0, BITMAP_BYTES);
  setFlags(page, flagsAt(page) & ~UNSWEPT);
}

/** Sweeps one page of the space, and says whether there was one to sweep. */
export function sweepNextPage(space: i32): boolean {
  lock();
  const end = pagesEnd();
  let page = load32(space, Space.sweepCursor);
  while (page < end && ((flagsAt(page) & UNSWEPT) === 0 || kindAt(page) !== load32(space, Space.kind))) {
    page += PAGE_BYTES;
  }
  store32(space, Space.sweepCursor, Math.min(page + PAGE_BYTES, end));
  unlock();
  if (page >= end) return false;
  sweepPage(page);
  return true;
}
