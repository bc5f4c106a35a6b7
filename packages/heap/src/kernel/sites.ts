/**
 * Pretenuring by allocation site. A site is one word at a fixed address, which says which of two windows its objects are
 * bumped out of. The object that opens a window is a sample of its site, and the scavenger scores what becomes of it.
 *
 * A tenured object is initialized without a barrier, like any new one. So the windows that were filled are listed, and
 * the collector finds their pointers to young objects at a later safepoint.
 */

import { atomicOr, type i32, isShared, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { AllocationSite, PAGE_FLAGS, PAGE_SHIFT, State, type Value } from "@flatplane/layout";
import {
  HeapState,
  PAIR_BYTES,
  SAMPLE_INTERVAL_BYTES,
  SAMPLES,
  TABLE_BYTES,
  TENURED_RANGES,
  UNSETTLED,
} from "../state.ts";
import { allocate, allocateInNewWindow, countOldAllocation } from "./allocation.ts";
import { objectAt } from "./extent.ts";
import { closeOldWindow, isPretenuring, openOldWindow } from "./pretenuring.ts";
import { flagsAt } from "./spaces/pages.ts";
import { addToWord, isMarking, requestCollector, setWord } from "./words.ts";

export const NO_SITE = 0;

/** The ranges are read again while this much of them is still in the processor's cache. */
const MAX_UNSETTLED_BYTES = 256 * 1024;

/** As `allocate`. The object may be old, but still needs no barrier until the next safepoint. @inline */
export function allocateAt(site: i32, shape: Value, bytes: i32): Value {
  if (site === NO_SITE) return allocate(shape, bytes);
  let window = load32(site) & AllocationSite.Tenured;
  if (load32(window, State.allocationTop) + bytes > load32(window, State.allocationLimit)) {
    window = refillSite(site, bytes);
  }
  const address = load32(window, State.allocationTop);
  store32(window, State.allocationTop, address + bytes);
  store32(address, 0, shape);
  return objectAt(address);
}

/** Gives the window, as an offset from the nursery's, that now has room for `bytes`. */
export function refillSite(site: i32, bytes: i32): i32 {
  if (load32(HeapState.tenuringScore) === 0 || isPretenuring()) setWord(site, load32(site) & ~AllocationSite.Tenured);
  const isTenured = (load32(site) & AllocationSite.Tenured) !== 0;
  // A tenured site still has a young object now and then, to show when its objects no longer last.
  const isSampleDue = !isTenured || load32(HeapState.unsampledBytes) >= SAMPLE_INTERVAL_BYTES;
  if (!isSampleDue && load32(HeapState.tenuredRangeBytes) < TABLE_BYTES) {
    openTenuredWindow(bytes);
    return AllocationSite.Tenured;
  }
  if (load32(State.allocationTop) + bytes > load32(State.allocationLimit)) {
    setWord(State.allocationTop, allocateInNewWindow(bytes));
  }
  if (isTenured) setWord(HeapState.unsampledBytes, 0);
  if (isSampleDue && !isPretenuring()) addSample(site, load32(State.allocationTop));
  return 0;
}

function addSample(site: i32, address: i32): void {
  const entry = load32(HeapState.sampleBytes);
  if (entry === TABLE_BYTES) return;
  store32(entry, SAMPLES, site);
  store32(entry, SAMPLES + 4, address);
  setWord(HeapState.sampleBytes, entry + PAIR_BYTES);
}

/** The page flags are bytes, and only whole words can be used atomically. @inline */
export function flagsWordOf(address: i32): i32 {
  return (PAGE_FLAGS + (address >>> PAGE_SHIFT)) & ~3;
}

/** A shift takes its count modulo 32. @inline */
export function unsettledBitOf(address: i32): i32 {
  return UNSETTLED << ((PAGE_FLAGS + (address >>> PAGE_SHIFT)) << 3);
}

function openTenuredWindow(bytes: i32): void {
  closeTenuredWindow();
  const start = openOldWindow(State.tenuredTop, bytes, SAMPLE_INTERVAL_BYTES);
  setWord(State.tenuredTop, start);
  if (isShared() && isMarking() && (flagsAt(start) & UNSETTLED) === 0)
    atomicOr(flagsWordOf(start), unsettledBitOf(start));
  const entry = load32(HeapState.tenuredRangeBytes);
  store32(entry, TENURED_RANGES, start);
  setWord(HeapState.tenuredRangeBytes, entry + PAIR_BYTES);
  const opened = load32(State.tenuredLimit) - start;
  addToWord(HeapState.unsampledBytes, opened);
  addToWord(HeapState.unsettledBytes, opened);
  countOldAllocation(opened);
  if (entry > TABLE_BYTES - (TABLE_BYTES >> 3) || load32(HeapState.unsettledBytes) > MAX_UNSETTLED_BYTES) {
    requestCollector();
  }
}

/** Completes the last of the listed ranges. @inline */
export function closeTenuredWindow(): void {
  if (load32(State.tenuredTop) === 0) return;
  store32(load32(HeapState.tenuredRangeBytes) - PAIR_BYTES, TENURED_RANGES + 4, load32(State.tenuredTop));
  closeOldWindow(State.tenuredTop);
}
