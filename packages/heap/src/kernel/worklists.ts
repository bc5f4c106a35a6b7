/**
 * Stacks of objects, in aligned segments from scratch pages. A segment's first word links it into a chain. A hot loop
 * keeps a list's `top` in a local, and so these take it and give it back.
 */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, type Value } from "@flatplane/layout";
import { loadAt } from "@flatplane/layout/kernel";
import { HeapState, PageKind, Worklist } from "../state.ts";
import { acquirePages, kindAt, pagesEnd, releasePages } from "./spaces/pages.ts";
import { setWord } from "./words.ts";

export const SEGMENT_BYTES = 2048;
const FIRST_ENTRY = 4;

export function acquireSegment(): i32 {
  let segment = load32(HeapState.freeSegments);
  if (segment !== 0) {
    setWord(HeapState.freeSegments, load32(segment));
    return segment;
  }
  segment = load32(HeapState.scratchTop);
  if ((segment & (PAGE_BYTES - 1)) === 0) segment = acquirePages(1, PageKind.Scratch);
  setWord(HeapState.scratchTop, segment + SEGMENT_BYTES);
  return segment;
}

function releaseSegment(segment: i32): void {
  setWord(segment, load32(HeapState.freeSegments));
  setWord(HeapState.freeSegments, segment);
}

/** Ends every list. */
export function releaseScratch(): void {
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES)
    if (kindAt(page) === PageKind.Scratch) releasePages(page, 1);
  setWord(HeapState.freeSegments, 0);
  setWord(HeapState.scratchTop, 0);
}

export function openList(list: i32): void {
  store32(list, Worklist.top, acquireSegment() + FIRST_ENTRY);
  store32(list, Worklist.fullSegments, 0);
}

/** The list must be empty. */
export function closeList(list: i32): void {
  releaseSegment(load32(list, Worklist.top) - FIRST_ENTRY);
}

/** @inline */
export function pushAt(list: i32, top: i32, object: Value): i32 {
  store32(top, 0, object);
  return ((top + 4) & (SEGMENT_BYTES - 1)) === 0 ? shelveSegment(list, top & -SEGMENT_BYTES) : top + 4;
}

/** @inline */
export function push(list: i32, object: Value): void {
  store32(list, Worklist.top, pushAt(list, load32(list, Worklist.top), object));
}

function shelveSegment(list: i32, segment: i32): i32 {
  setWord(segment, load32(list, Worklist.fullSegments));
  store32(list, Worklist.fullSegments, segment);
  return acquireSegment() + FIRST_ENTRY;
}

/** @inline */
function isSegmentEmpty(top: i32): boolean {
  return (top & (SEGMENT_BYTES - 1)) === FIRST_ENTRY;
}

/** @inline */
export function isEmptyAt(list: i32, top: i32): boolean {
  return isSegmentEmpty(top) && load32(list, Worklist.fullSegments) === 0;
}

/** The new top of a list that is not empty. The popped object is at that address. @inline */
export function popAt(list: i32, top: i32): i32 {
  return (isSegmentEmpty(top) ? unshelveSegment(list, top - FIRST_ENTRY) : top) - 4;
}

function unshelveSegment(list: i32, emptied: i32): i32 {
  releaseSegment(emptied);
  const segment = load32(list, Worklist.fullSegments);
  store32(list, Worklist.fullSegments, load32(segment));
  return segment + SEGMENT_BYTES;
}

/** Visits every entry and leaves the list as it is. `visit` must not push to it. @inline */
export function forEachListed(list: i32, visit: (object: Value) => void): void {
  let end = load32(list, Worklist.top);
  let segment = end & -SEGMENT_BYTES;
  let next = load32(list, Worklist.fullSegments);
  while (true) {
    for (let entry = segment + FIRST_ENTRY; entry < end; entry += 4) visit(loadAt(entry));
    if (next === 0) return;
    segment = next;
    end = segment + SEGMENT_BYTES;
    next = load32(segment);
  }
}
