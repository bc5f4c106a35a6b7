/**
 * Stacks of objects, in aligned segments from scratch pages. Each thread has a segment of its own for each list, and
 * full ones go to the list's pool, where any thread can take them. A hot loop keeps its `top` in a local.
 */

import { copyBytes, fillBytes, type i32, isShared, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, type Value } from "@flatplane/layout";
import { loadAt } from "@flatplane/layout/kernel";
import { HeapState, LIST_COUNT, LIST_POOLS, PageKind, Team, ThreadState, Worklists } from "../state.ts";
import { acquirePages, kindAt, pagesEnd, releasePages } from "./spaces/pages.ts";
import { spill, unspill } from "./spilling.ts";
import { lock, own, unlock } from "./threads.ts";
import { addToWord, setWord } from "./words.ts";

export const SEGMENT_BYTES = 2048;
const MAX_POOLED_SEGMENTS = 2048;
const Segment = { next: 0, end: 4, entries: 8 } as const;

export function acquireSegment(): i32 {
  lock();
  let segment = load32(HeapState.freeSegments);
  if (segment !== 0) setWord(HeapState.freeSegments, load32(segment, Segment.next));
  else {
    segment = load32(HeapState.scratchTop);
    if ((segment & (PAGE_BYTES - 1)) === 0) segment = acquirePages(1, PageKind.Scratch);
    setWord(HeapState.scratchTop, segment + SEGMENT_BYTES);
  }
  unlock();
  return segment;
}

export function releaseSegment(segment: i32): void {
  lock();
  store32(segment, Segment.next, load32(HeapState.freeSegments));
  setWord(HeapState.freeSegments, segment);
  unlock();
}

/** Ends every list. */
export function releaseScratch(): void {
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES)
    if (kindAt(page) === PageKind.Scratch) releasePages(page, 1);
  setWord(HeapState.freeSegments, 0);
  setWord(HeapState.scratchTop, 0);
  setWord(HeapState.pooledSegments, 0);
  setWord(HeapState.spillTable, 0);
  setWord(HeapState.spilledStretches, 0);
  fillBytes(LIST_POOLS, 0, 4 * LIST_COUNT);
}

/** Whether there is room for work that marking can do without. @inline */
export function hasSpareScratch(): boolean {
  return load32(HeapState.pagesInUse) <= load32(HeapState.scratchCeiling);
}

/** @inline */
export function topOf(list: i32): i32 {
  return load32(own(list), ThreadState.listTops);
}

/** @inline */
export function setTop(list: i32, top: i32): void {
  store32(own(list), ThreadState.listTops, top);
}

/** @inline */
export function isPoolEmpty(list: i32): boolean {
  return load32(list, LIST_POOLS) === 0;
}

/** Whether this thread's segment is empty. @inline */
export function isEmptyAt(top: i32): boolean {
  return (top & (SEGMENT_BYTES - 1)) === Segment.entries;
}

/** Gives the top of an empty one. */
export function startSegment(): i32 {
  return acquireSegment() + Segment.entries;
}

export function openList(list: i32): void {
  setTop(list, startSegment());
}

/** What this thread has left goes to the pool. */
export function closeList(list: i32): void {
  closeSegment(list, topOf(list));
}

export function closeSegment(list: i32, top: i32): void {
  if (isEmptyAt(top)) releaseSegment(top - Segment.entries);
  else addToPool(list, top);
}

export function publish(list: i32): void {
  if (!isEmptyAt(topOf(list))) setTop(list, replaceSegment(list, topOf(list)));
}

function addToPool(list: i32, end: i32): void {
  const segment = (end - 4) & -SEGMENT_BYTES;
  store32(segment, Segment.end, end);
  lock();
  if (list === Worklists.marking && isMarkingPoolFull()) {
    for (let entry = segment + Segment.entries; entry < end; entry += 4) spill(loadAt(entry));
    releaseSegment(segment);
  } else {
    if (list === Worklists.marking) addToWord(HeapState.pooledSegments, 1);
    store32(segment, Segment.next, load32(list, LIST_POOLS));
    store32(list, LIST_POOLS, segment);
  }
  unlock();
}

/** It may have a sixty-fourth of the limit. @inline */
function isMarkingPoolFull(): boolean {
  const segments = (load32(HeapState.limitBytes) / (64 * SEGMENT_BYTES)) | 0;
  return load32(HeapState.pooledSegments) >= Math.min(segments, MAX_POOLED_SEGMENTS);
}

function replaceSegment(list: i32, top: i32): i32 {
  addToPool(list, top);
  return startSegment();
}

/** @inline */
export function pushAt(list: i32, top: i32, object: Value): i32 {
  store32(top, 0, object);
  // The last word stays unused, so that a top always lies within its segment.
  return ((top + 8) & (SEGMENT_BYTES - 1)) === 0 ? replaceSegment(list, top + 4) : top + 4;
}

export function push(list: i32, object: Value): void {
  setTop(list, pushAt(list, topOf(list), object));
}

/**
 * The top to pop from next, which is empty only if the pool is. The caller must then pop before it pushes, as the
 * segment may be full. @inline
 */
export function readyToPop(list: i32, top: i32): i32 {
  if (isEmptyAt(top)) return isPoolEmpty(list) ? top : takeFromPool(list, top);
  return isShared() && load32(Team.hungry) !== 0 ? shareHalf(list, top) : top;
}

function takeFromPool(list: i32, emptyTop: i32): i32 {
  lock();
  const segment = load32(list, LIST_POOLS);
  if (segment !== 0) {
    store32(list, LIST_POOLS, load32(segment, Segment.next));
    releaseSegment(emptyTop - Segment.entries);
    if (list === Worklists.marking) {
      addToWord(HeapState.pooledSegments, -1);
      // So the pool is empty only when nothing is spilled.
      if (isPoolEmpty(list)) unspill();
    }
  }
  unlock();
  return segment === 0 ? emptyTop : load32(segment, Segment.end);
}

/** Gives away the older half, which in a depth-first walk leads to the most work. */
function shareHalf(list: i32, top: i32): i32 {
  const start = (top & -SEGMENT_BYTES) + Segment.entries;
  const given = ((top - start) >> 3) << 2;
  if (given === 0) return top;
  setWord(Team.hungry, 0);
  const kept = startSegment();
  copyBytes(kept, start + given, top - start - given);
  addToPool(list, start + given);
  return kept + top - start - given;
}

/** Pops and visits until the list is empty. `visit` may push. @inline */
export function drain(list: i32, visit: (object: Value) => void): void {
  for (let top = readyToPop(list, topOf(list)); !isEmptyAt(top); top = readyToPop(list, topOf(list))) {
    setTop(list, top - 4);
    visit(loadAt(top - 4));
  }
}

/** Visits every entry and leaves the list as it is. `visit` must not push to it, and no helper may be at work. @inline */
export function forEachListed(list: i32, visit: (object: Value) => void): void {
  let end = topOf(list);
  let segment = end & -SEGMENT_BYTES;
  let next = load32(list, LIST_POOLS);
  while (true) {
    for (let entry = segment + Segment.entries; entry < end; entry += 4) visit(loadAt(entry));
    if (next === 0) return;
    segment = next;
    end = load32(segment, Segment.end);
    next = load32(segment, Segment.next);
  }
}
