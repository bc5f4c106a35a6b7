/** A large object has a run of pages to itself, and changes generation by changing their label. */

import { fillBytes, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, PAGE_HEADER_BYTES, PAGE_SHIFT, type Value } from "@flatplane/layout";
import {
  BITMAP_BYTES,
  HeapState,
  LargeHeader,
  MAX_GUEST_PAGES,
  MAX_LIMIT_BYTES,
  PageEntry,
  PageKind,
} from "../../state.ts";
import { addressOf, objectAt } from "../extent.ts";
import { lock, unlock } from "../threads.ts";
import { addToWord } from "../words.ts";
import { slotBitmapBytes } from "./bitmaps.ts";
import { entryAt, kindAt, label, limitAllows, poison, releasePages, setEntry, tryAcquirePages } from "./pages.ts";

/** Vector loads may read this far past an object. */
const READABLE_SLACK = 16;

/** The first page of the run that holds this address. @inline */
export function runOf(address: i32): i32 {
  return entryAt(address, PageEntry.liveBytes);
}

/** @inline */
export function largeObjectOf(run: i32): Value {
  return load32(run, LargeHeader.object) as Value;
}

/** @inline */
function pagesFor(runBytes: i32): i32 {
  return (runBytes + READABLE_SLACK + PAGE_BYTES - 1) >>> PAGE_SHIFT;
}

/** The untouched end of a last page costs the host nothing, but it may have been touched before: half is charged. @inline */
function chargeFor(runBytes: i32): i32 {
  return Math.max(runBytes, PAGE_BYTES >> 1);
}

/** @inline */
function prefixBytes(bytes: i32, holdsValues: boolean): i32 {
  // The bitmap also covers the header and itself.
  return PAGE_HEADER_BYTES + (holdsValues ? slotBitmapBytes(bytes + (bytes >> 5) + (bytes >> 9) + 2048) : 0);
}

/** What a large object of this size counts against the limit. */
export function largeCharge(bytes: i32, holdsValues: boolean): i32 {
  return bytes < 0 || bytes > MAX_LIMIT_BYTES ? 0x7fffffff : chargeFor(prefixBytes(bytes, holdsValues) + bytes);
}

/** The object's address, or 0 when the limit or the address space has no room. */
export function tryAllocateLarge(bytes: i32, holdsValues: boolean, kind: i32): i32 {
  const charge = largeCharge(bytes, holdsValues);
  if (!limitAllows(charge)) return 0;
  const prefix = prefixBytes(bytes, holdsValues);
  const pages = pagesFor(prefix + bytes);
  const run = tryAcquirePages(pages, kind, MAX_GUEST_PAGES);
  if (run === 0) return 0;
  fillBytes(run, 0, prefix);
  for (let index = 0; index < pages; index++) {
    setEntry(run + (index << PAGE_SHIFT), PageEntry.slots, run + PAGE_HEADER_BYTES + index * BITMAP_BYTES);
    setEntry(run + (index << PAGE_SHIFT), PageEntry.liveBytes, run);
  }
  store32(run, LargeHeader.object, objectAt(run + prefix));
  store32(run, LargeHeader.pages, pages);
  store32(run, LargeHeader.bitmapBytes, prefix - PAGE_HEADER_BYTES);
  setCharge(run, charge);
  return run + prefix;
}

function setCharge(run: i32, charge: i32): void {
  const change = charge - load32(run, LargeHeader.chargedBytes);
  store32(run, LargeHeader.chargedBytes, charge);
  addToWord(HeapState.committedBytes, change);
  if (kindAt(run) === PageKind.Large) addToWord(HeapState.oldBytes, change);
}

/** Says whether it was still young, as another thread may have come first. */
export function promoteLarge(run: i32): boolean {
  lock();
  const pages = load32(run, LargeHeader.pages);
  const wasYoung = kindAt(run + ((pages - 1) << PAGE_SHIFT)) === PageKind.YoungLarge;
  if (wasYoung) {
    for (let index = 0; index < pages; index++) label(run + (index << PAGE_SHIFT), PageKind.Large);
    addToWord(HeapState.oldBytes, load32(run, LargeHeader.chargedBytes));
    addToWord(HeapState.promotedLargeBytes, load32(run, LargeHeader.chargedBytes));
  }
  unlock();
  return wasYoung;
}

export function unmarkLarge(run: i32): void {
  store32(run, LargeHeader.marked, 0);
  store32(run, LargeHeader.scannedTo, 0);
}

export function shrinkLarge(object: Value, bytes: i32): void {
  const run = runOf(object);
  const runBytes = addressOf(object) + bytes - run;
  const pages = pagesFor(runBytes);
  releasePages(run + (pages << PAGE_SHIFT), load32(run, LargeHeader.pages) - pages);
  store32(run, LargeHeader.pages, pages);
  setCharge(run, chargeFor(runBytes));
}

export function releaseLarge(run: i32): void {
  poison(addressOf(largeObjectOf(run)), READABLE_SLACK);
  setCharge(run, 0);
  releasePages(run, load32(run, LargeHeader.pages));
}
