/**
 * Allocation never collects and never moves anything. A full young generation asks for a safepoint and carries on.
 * Sizes are multiples of four. The caller fills in every Value before the next safepoint.
 */

import {
  atomicStore,
  fillBytes,
  type i32,
  isShared,
  lessUnsigned,
  load32,
  store32,
} from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, PAGE_HEADER_BYTES, POINTER_BIAS, RETRY, State, type Value } from "@flatplane/layout";
import {
  HeapState,
  MARKS_OFFSET,
  MAX_SMALL_BYTES,
  PageKind,
  SAMPLE_INTERVAL_BYTES,
  Spaces,
  ThreadState,
} from "../state.ts";
import { addressOf, firstValueOffset, objectAt } from "./extent.ts";
import { closeOldWindow, isPretenuring, openOldWindow } from "./pretenuring.ts";
import { largeCharge, tryAllocateLarge } from "./spaces/large-objects.ts";
import { allocateIn } from "./spaces/old-spaces.ts";
import { acquireObjectPage, limitAllows } from "./spaces/pages.ts";
import { addToWord, isMarking, requestCollector, setWord } from "./words.ts";

/** The most that the forms which cannot fail may be asked for. */
export const MAX_BOUNDED_BYTES = 16 * 1024;
const YOUNG_LARGE_BYTES = 8 * 2 ** 20;

/** Opens a new window, and returns the address of `bytes` at its start. */
export function allocateInNewWindow(bytes: i32): i32 {
  if (!isPretenuring()) return openNurseryWindow(bytes);
  const unused = load32(State.allocationLimit) - load32(State.allocationTop);
  closeOldWindow(State.allocationTop);
  const address = openOldWindow(State.allocationTop, bytes, MAX_SMALL_BYTES);
  const added = load32(State.allocationLimit) - address - unused;
  countAllocation(added, added);
  return address;
}

function openNurseryWindow(bytes: i32): i32 {
  let address = load32(State.allocationTop);
  let counted = load32(State.allocationLimit);
  if (address + bytes > load32(HeapState.nurseryEnd)) {
    const page = acquireObjectPage(PageKind.Nursery);
    setWord(HeapState.nurseryEnd, page + MARKS_OFFSET);
    addToWord(HeapState.nurseryPages, 1);
    address = page + PAGE_HEADER_BYTES;
    counted = address;
  }
  // Windows of one size could fall in step with a loop, and sample only one of its sites.
  const scatter = Math.imul(address, 0x9e3779b1) >>> 16;
  const spare = Math.min(
    (SAMPLE_INTERVAL_BYTES >> 1) + (scatter & (SAMPLE_INTERVAL_BYTES - 4)),
    load32(HeapState.stepBytes),
  );
  const limit = Math.min(address + bytes + spare, load32(HeapState.nurseryEnd));
  setWord(State.allocationTop, address + bytes);
  setWord(State.allocationLimit, limit);
  countAllocation(limit - counted, limit - counted);
  return address;
}

/**
 * What a large object counts for in the young generation. The scavenge that it brings on always finds it in use, and
 * promotes it. So however small the nursery is, several may gather, and the others die young.
 */
function shareOfYoung(bytes: i32): i32 {
  const room = Math.min(YOUNG_LARGE_BYTES, load32(HeapState.limitBytes) >> 3);
  const nurseries = (room / Math.max(load32(HeapState.youngCapacity), PAGE_BYTES)) | 0;
  return (bytes / Math.max(nurseries, 1)) | 0;
}

function countAllocation(bytes: i32, young: i32): void {
  addToWord(HeapState.youngBytes, young);
  addToWord(HeapState.recentBytes, bytes);
  const isFull = load32(HeapState.youngBytes) > load32(HeapState.youngCapacity);
  if (isFull || isStepDue() || !limitAllows(0)) requestCollector();
}

/** @inline */
function isStepDue(): boolean {
  return load32(HeapState.stepping) !== 0 && load32(HeapState.recentBytes) >= load32(HeapState.stepBytes);
}

/** A new object, whose fields need no barrier until the next safepoint. @inline */
export function allocate(shape: Value, bytes: i32): Value {
  let address = load32(State.allocationTop);
  if (address + bytes > load32(State.allocationLimit)) address = allocateInNewWindow(bytes);
  else store32(State.allocationTop, 0, address + bytes);
  store32(address, 0, shape);
  return (address - POINTER_BIAS) as Value;
}

/** For a size that the guest picks: as `allocate`, but RETRY when the memory limit has no room for it. */
export function tryAllocate(shape: Value, bytes: i32): Value {
  if (lessUnsigned(MAX_SMALL_BYTES, bytes)) {
    const object = tryAllocateOwnPages(shape, bytes, isPretenuring() ? PageKind.Large : PageKind.YoungLarge);
    if (object !== RETRY) countAllocation(bytes, isPretenuring() ? bytes : shareOfYoung(bytes));
    return object;
  }
  // An empty nursery always gets its first page, so that a full heap can still run the code that frees something.
  const end = load32(isPretenuring() ? ThreadState.oldLimit : HeapState.nurseryEnd);
  const needsPage = end !== 0 && load32(State.allocationTop) + bytes > end;
  return needsPage && !limitAllows(PAGE_BYTES) ? retry(PAGE_BYTES) : allocate(shape, bytes);
}

function retry(bytes: i32): Value {
  setWord(State.retryBytes, bytes);
  return RETRY;
}

function tryAllocateOwnPages(shape: Value, bytes: i32, kind: i32): Value {
  const holdsValues = firstValueOffset(shape) !== 0;
  const address = tryAllocateLarge(bytes, holdsValues, kind);
  if (address === 0) return retry(largeCharge(bytes, holdsValues));

  setWord(address, shape);
  return objectAt(address);
}

/** An object that never moves. It is zeroed, and old, so stores into it need the barrier. */
export function allocateFixed(shape: Value, bytes: i32): Value {
  return finishFixed(allocateIn(Spaces.fixed, bytes), shape, bytes);
}

export function tryAllocateFixed(shape: Value, bytes: i32): Value {
  if (lessUnsigned(MAX_SMALL_BYTES, bytes)) {
    const object = tryAllocateOwnPages(shape, bytes, PageKind.Large);
    return object === RETRY ? object : finishFixed(addressOf(object), shape, bytes);
  }
  const needsChunk = load32(ThreadState.fixedTop) + bytes > load32(ThreadState.fixedLimit);
  return needsChunk && !limitAllows(PAGE_BYTES) ? retry(PAGE_BYTES) : allocateFixed(shape, bytes);
}

/** A bulk fill costs a call. */
const MAX_CLEARED_BY_WORDS = 80;

function finishFixed(address: i32, shape: Value, bytes: i32): Value {
  if (bytes > MAX_CLEARED_BY_WORDS) fillBytes(address, 0, bytes);
  else for (let at = address + 4; at < address + bytes; at += 4) store32(at, 0, 0);
  // A helper must not see a pointer to the object before it sees the object.
  if (isShared()) atomicStore(address, shape);
  else setWord(address, shape);
  countOldAllocation(bytes);
  return objectAt(address);
}

/** @inline */
export function countOldAllocation(bytes: i32): void {
  addToWord(HeapState.recentBytes, bytes);
  const isMarkingDue = !isMarking() && load32(HeapState.oldBytes) > load32(HeapState.oldTrigger);
  if (isStepDue() || isMarkingDue || !limitAllows(0)) requestCollector();
}

/** Whether an object of this size would pass the memory limit by itself, so that no collection could make room. */
export function exceedsMemoryLimit(bytes: i32): boolean {
  return bytes > load32(HeapState.limitBytes);
}
