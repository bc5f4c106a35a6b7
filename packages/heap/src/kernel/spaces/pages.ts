/** The page tables, and runs of pages. The lowest free run is always taken, which keeps the memory small and warm. */

import {
  external,
  fillBytes,
  type i32,
  isShared,
  load32,
  loadU8,
  memoryGrow,
  memorySize,
  store8,
  store32,
  trap,
} from "@flatplane/kernel-compiler/machine";
import { MAX_PAGES, PAGE_BYTES, PAGE_FLAGS, PAGE_HEADER_BYTES, PAGE_SHIFT, PageFlag } from "@flatplane/layout";
import {
  BITMAP_BYTES,
  EXCESS_PAGES,
  FIRST_AREA_START,
  HeapState,
  MARKS_OFFSET,
  MAX_GUEST_PAGES,
  MAX_THREADS,
  PAGE_ENTRY_BYTES,
  PAGE_KINDS,
  PageEntry,
  PageHeader,
  PageKind,
  POISON_BYTE,
  SLOTS_OFFSET,
} from "../../state.ts";
import { lock, unlock } from "../threads.ts";
import { addToWord, isMarking, setWord } from "../words.ts";

/** The host refreshes its views. */
const memoryGrew = external<() => void>("memoryGrew");

const WASM_PAGES_PER_PAGE = PAGE_BYTES >> 16;
const QUADRUPLE_FROM_WASM_PAGES = 20 * WASM_PAGES_PER_PAGE;

/** @inline */
export function pageOf(address: i32): i32 {
  return address & -PAGE_BYTES;
}

/** The address past the last page that the tables describe. @inline */
export function pagesEnd(): i32 {
  return load32(HeapState.pageCount) << PAGE_SHIFT;
}

/** @inline */
export function areaStart(page: i32): i32 {
  return page === 0 ? FIRST_AREA_START : page + PAGE_HEADER_BYTES;
}

/** @inline */
export function kindAt(address: i32): i32 {
  return loadU8(address >>> PAGE_SHIFT, PAGE_KINDS);
}

/** @inline */
export function flagsAt(address: i32): i32 {
  return loadU8(address >>> PAGE_SHIFT, PAGE_FLAGS);
}

/** @inline */
export function setFlags(page: i32, flags: i32): void {
  store8(page >>> PAGE_SHIFT, PAGE_FLAGS, flags);
}

/** @inline */
export function entryAddress(address: i32, field: i32): i32 {
  return (address >>> PAGE_SHIFT) * PAGE_ENTRY_BYTES + field;
}

/** @inline */
export function entryAt(address: i32, field: i32): i32 {
  return load32((address >>> PAGE_SHIFT) * PAGE_ENTRY_BYTES, field);
}

/** @inline */
export function setEntry(address: i32, field: i32, word: i32): void {
  store32((address >>> PAGE_SHIFT) * PAGE_ENTRY_BYTES, field, word);
}

/** Sets a page's kind, and the flags that go with it. */
export function label(page: i32, kind: i32): void {
  store8(page >>> PAGE_SHIFT, PAGE_KINDS, kind);
  if (kind > PageKind.Large) setFlags(page, PageFlag.To);
  else setFlags(page, isMarking() ? PageFlag.From | PageFlag.To : PageFlag.From);
}

/** The address of `count` adjacent pages that end at or below the index `ceiling`, or 0 when there are none. */
export function tryAcquirePages(count: i32, kind: i32, ceiling: i32): i32 {
  lock();
  const page = takeFreeRun(count, kind, ceiling);
  unlock();
  return page;
}

function takeFreeRun(count: i32, kind: i32, ceiling: i32): i32 {
  const described = load32(HeapState.pageCount);
  let first = load32(HeapState.firstFreePage);
  while (first < described && loadU8(first, PAGE_KINDS) !== PageKind.Free) first++;
  setWord(HeapState.firstFreePage, first);
  for (let index = first; index < described && index < first + count; index++) {
    if (loadU8(index, PAGE_KINDS) !== PageKind.Free) first = index + 1;
  }
  const end = first + count;
  if (end > ceiling || !ensureMemory(end)) return 0;

  addToWord(HeapState.pagesInUse, count);
  for (let page = first << PAGE_SHIFT; page < end << PAGE_SHIFT; page += PAGE_BYTES) {
    label(page, kind);
    forgetEntry(page);
  }
  if (end > described) setWord(HeapState.pageCount, end);
  return first << PAGE_SHIFT;
}

/** For what cannot fail. The limit leaves room for it, so only a host that is itself out of memory refuses. */
export function acquirePages(count: i32, kind: i32): i32 {
  const page = tryAcquirePages(count, kind, MAX_PAGES - 1);
  return page === 0 ? trap() : page;
}

/** Each growth may cost the host a collection, so a memory doubles if it can, and a larger one quadruples. */
export function ensureMemory(pages: i32): boolean {
  const size = memorySize();
  const missing = pages * WASM_PAGES_PER_PAGE - size;
  if (missing <= 0) return true;
  const isRoomy = size >= QUADRUPLE_FROM_WASM_PAGES && size << 2 <= load32(HeapState.limitBytes) >>> 16;
  const generous = Math.min(Math.max(missing, isRoomy ? 3 * size : size), MAX_PAGES * WASM_PAGES_PER_PAGE - size);
  if (memoryGrow(generous) < 0 && memoryGrow(missing) < 0) return false;
  memoryGrew();
  return true;
}

function forgetEntry(page: i32): void {
  setEntry(page, PageEntry.youngChunks, 0);
  setEntry(page, PageEntry.candidateChunks, 0);
  setEntry(page, PageEntry.liveBytes, 0);
}

export function releasePages(first: i32, count: i32): void {
  lock();
  for (let page = first; page < first + (count << PAGE_SHIFT); page += PAGE_BYTES) {
    label(page, PageKind.Free);
    forgetEntry(page);
  }
  addToWord(HeapState.pagesInUse, -count);
  setWord(HeapState.firstFreePage, Math.min(load32(HeapState.firstFreePage), first >>> PAGE_SHIFT));
  unlock();
}

/** A page for small objects, counted against the limit. */
export function acquireObjectPage(kind: i32): i32 {
  addToWord(HeapState.committedBytes, PAGE_BYTES);
  const page = acquirePages(1, kind);
  if (kind <= PageKind.Fixed) prepareOldPage(page, 0);
  return page;
}

export function prepareOldPage(page: i32, usedBytes: i32): void {
  fillBytes(page + MARKS_OFFSET, 0, 2 * BITMAP_BYTES);
  setEntry(page, PageEntry.slots, page + SLOTS_OFFSET);
  store32(page, PageHeader.usedBytes, usedBytes);
  takeHelpersCounts(page);
}

/** Zeroes the bytes that helpers have marked on a page, and gives their sum. @inline */
export function takeHelpersCounts(page: i32): i32 {
  let sum = 0;
  for (let helper = 0; isShared() && helper < MAX_THREADS - 1; helper++) {
    sum += load32(page + (helper << 2), PageHeader.markedByHelpers);
    store32(page + (helper << 2), PageHeader.markedByHelpers, 0);
  }
  return sum;
}

/** `usedEnd` is past the last byte that an object can have had. */
export function releaseObjectPage(page: i32, usedEnd: i32): void {
  poison(page, usedEnd - page);
  addToWord(HeapState.committedBytes, -PAGE_BYTES);
  releasePages(page, 1);
}

/** @inline */
export function poison(address: i32, bytes: i32): void {
  if (load32(HeapState.poisoning) !== 0) fillBytes(address, POISON_BYTE, bytes);
}

/** A large object is charged for less than its pages, so those can run out first. @inline */
export function limitAllows(bytes: i32): boolean {
  const hasPages = load32(HeapState.pagesInUse) < MAX_GUEST_PAGES + EXCESS_PAGES;
  return hasPages && bytes <= load32(HeapState.limitBytes) - load32(HeapState.committedBytes);
}
