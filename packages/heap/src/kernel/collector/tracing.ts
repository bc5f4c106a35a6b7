/** A walk over everything that can be reached, weakly or not, which leaves the collector's own bitmaps alone. */

import { fillBytes, type i32, lessUnsigned, load32 } from "@flatplane/kernel-compiler/machine";
import { MAX_PAGES, PAGE_BYTES, PAGE_SHIFT, type Value } from "@flatplane/layout";
import { isPointer, loadAt } from "@flatplane/layout/kernel";
import { BITMAP_BYTES, HeapState, PageKind, Worklists } from "../../state.ts";
import { addressOf, referent } from "../extent.ts";
import { bitOf } from "../spaces/bitmaps.ts";
import { acquirePages, pagesEnd, releasePages } from "../spaces/pages.ts";
import { claimBits } from "../threads.ts";
import { setWord } from "../words.ts";
import { closeList, drain, openList, push } from "../worklists.ts";
import { visitRoots, visitStaticObjects } from "./roots.ts";

export const NO_HOLDER = 0 as Value;
const LAST_SENTINEL = 127;

/** Whether a slot's content is a pointer. A root may also hold a sentinel. @inline */
export function leadsToObject(holder: Value, value: Value): boolean {
  return isPointer(value) && (holder !== NO_HOLDER || lessUnsigned(LAST_SENTINEL, value));
}

/** Lists what a slot points to, unless that has been listed before. */
export function follow(slot: i32): void {
  const object = referent(loadAt(slot));
  const word = load32(HeapState.visitedBits) + ((addressOf(object) >>> 7) << 2);
  if (claimBits(word, bitOf(addressOf(object)))) push(Worklists.traced, object);
}

/** Both visitors must `follow` each pointer that they are shown. @inline */
export function traceHeap(visitRootRange: (start: i32, end: i32) => void, visitObject: (object: Value) => void): void {
  const pages = (MAX_PAGES * BITMAP_BYTES) >> PAGE_SHIFT;
  // A visitor that moves objects may add pages, though at most as many as there are.
  const bitmapBytes = Math.min((pagesEnd() >>> 4) + 16 * BITMAP_BYTES, pages << PAGE_SHIFT);
  const bitmapPages = (bitmapBytes + PAGE_BYTES - 1) >>> PAGE_SHIFT;
  const visited = acquirePages(bitmapPages, PageKind.Scratch);
  fillBytes(visited, 0, bitmapBytes);
  setWord(HeapState.visitedBits, visited);
  openList(Worklists.traced);
  visitRoots(visitRootRange);
  visitStaticObjects(visitRootRange);
  drain(Worklists.traced, visitObject);
  closeList(Worklists.traced);
  releasePages(visited, bitmapPages);
}
