/**
 * Collects the young generation, depth first, so that an object lands near its parent. A nursery object is copied to a
 * survivor page, and a survivor is promoted. Weak references count as strong here.
 */

import {
  atomicCompareExchange,
  atomicLoad,
  fillBytes,
  type i32,
  isShared,
  lessUnsigned,
  load32,
  store32,
  threadId,
} from "@flatplane/kernel-compiler/machine";
import { ForwardString, PAGE_BYTES, PAGE_HEADER_BYTES, Shapes, State, type Value } from "@flatplane/layout";
import { isPointer, load, loadAt, shapeOf } from "@flatplane/layout/kernel";
import {
  AREA_BYTES,
  BATCH_BYTES,
  HeapState,
  Job,
  MARKS_OFFSET,
  MAX_THREADS,
  PageEntry,
  PageKind,
  Spaces,
  Team,
  THREAD_STATE_BYTES,
  ThreadState,
  Worklists,
} from "../../state.ts";
import { addressOf, firstValueOffset, objectAt, referent, retarget, sizeOf } from "../extent.ts";
import { stopPretenuring } from "../pretenuring.ts";
import { shade } from "../shading.ts";
import { rememberSlot, takeSlots } from "../spaces/bitmaps.ts";
import { largeObjectOf, promoteLarge, releaseLarge, runOf } from "../spaces/large-objects.ts";
import { allocateIn, retireChunk } from "../spaces/old-spaces.ts";
import {
  acquireObjectPage,
  kindAt,
  label,
  pageOf,
  pagesEnd,
  prepareOldPage,
  releaseObjectPage,
} from "../spaces/pages.ts";
import { addShared, dealPages, lock, offerJob, own, takePages, unlock } from "../threads.ts";
import { addToWord, isMarking, setWord } from "../words.ts";
import { closeList, isEmptyAt, openList, pushAt, readyToPop, releaseScratch, setTop, topOf } from "../worklists.ts";
import { copyObject, isForwarding } from "./copying.ts";
import { completeJob, stopHelpers } from "./helping.ts";
import { visitRoots } from "./roots.ts";
import { scoreSamples, settleTenuredObjects } from "./sites.ts";

/** @inline */
function isInFromSpace(value: Value): boolean {
  return isPointer(value) && kindAt(value) >= PageKind.Nursery;
}

/** @inline */
export function isForwardString(shape: Value): boolean {
  return lessUnsigned(shape - Shapes.ForwardLatin1, Shapes.ForwardUtf16 - Shapes.ForwardLatin1 + 1);
}

/** A thread takes this much of a survivor page at a time. */
const COPY_BUFFER_BYTES = 16 * 1024;

/** @inline */
function allocateInToSpace(bytes: i32): i32 {
  const window = own(ThreadState.copyTop);
  let address = load32(window);
  if (address + bytes > load32(window, 4)) address = takeCopyBuffer(bytes);
  setWord(window, address + bytes);
  return address;
}

function takeCopyBuffer(bytes: i32): i32 {
  lock();
  let start = load32(HeapState.toSpaceTop);
  // The old buffer is extended if nothing has been taken since.
  if (start === load32(own(ThreadState.copyLimit))) start = load32(own(ThreadState.copyTop));
  if (start + bytes > load32(HeapState.toSpaceLimit)) {
    start = acquireObjectPage(PageKind.ToSpace) + PAGE_HEADER_BYTES;
    setWord(HeapState.toSpaceLimit, start + AREA_BYTES);
  }
  const limit = Math.min(start + bytes + COPY_BUFFER_BYTES, load32(HeapState.toSpaceLimit));
  setWord(HeapState.toSpaceTop, limit);
  unlock();
  setWord(own(ThreadState.copyLimit), limit);
  return start;
}

/** Makes `copy` the object's one copy. If another thread has won that race, its copy's address is returned; else 0. @inline */
function forward(object: Value, shape: Value, copy: i32): i32 {
  if (!isShared() || (threadId() === 0 && load32(Team.job) !== Job.Scavenge)) {
    setWord(addressOf(object), copy);
    return 0;
  }
  const found = atomicCompareExchange(addressOf(object), shape, copy);
  return found === shape ? 0 : found;
}

/** Updates a range of slots that needs no remembering, and moves all that can be reached from it. */
export function scavengeFrom(start: i32, rangeEnd: i32): void {
  let top = topOf(Worklists.copied);
  let slot = start;
  let end = rangeEnd;
  let isHolderOld = false;
  while (true) {
    for (; slot < end; slot += 4) {
      const value = loadAt(slot);
      if (!isPointer(value)) continue;
      const kind = kindAt(value);
      if (kind < PageKind.Nursery) continue;
      let object = referent(value);
      const shape = isShared() ? (atomicLoad(addressOf(object)) as Value) : shapeOf(object);
      if (isForwarding(shape)) {
        object = objectAt(shape);
      } else if (isForwardString(shape)) {
        // A flattened rope is dropped, and the slot is looked at again with the flat string in it.
        setWord(slot, load(object, ForwardString.target));
        slot -= 4;
        continue;
      } else if (kind === PageKind.YoungLarge) {
        const whole = largeObjectOf(runOf(object));
        if (promoteLarge(runOf(object)) && firstValueOffset(shapeOf(whole)) !== 0)
          top = pushAt(Worklists.copied, top, whole);
      } else {
        const bytes = sizeOf(object, shape);
        const copy = kind === PageKind.Nursery ? allocateInToSpace(bytes) : allocateIn(Spaces.old, bytes);
        copyObject(copy, addressOf(object), bytes);
        const rival = forward(object, shape, copy);
        object = objectAt(rival === 0 ? copy : rival);
        if (rival === 0 && firstValueOffset(shape) !== 0) top = pushAt(Worklists.copied, top, object);
      }
      setWord(slot, retarget(value, object));
      if (isHolderOld && kindAt(object) === PageKind.ToSpace) rememberYoungSlot(slot);
    }
    top = readyToPop(Worklists.copied, top);
    if (isEmptyAt(top)) break;
    top -= 4;
    const holder = loadAt(top);
    const shape = shapeOf(holder);
    slot = addressOf(holder) + firstValueOffset(shape);
    end = addressOf(holder) + sizeOf(holder, shape);
    isHolderOld = kindAt(holder) !== PageKind.ToSpace;
  }
  setTop(Worklists.copied, top);
}

export function rememberYoungSlot(slot: i32): void {
  rememberSlot(slot, PageEntry.youngChunks);
}

/** Its holder may have been scanned by the marker already, so an update is a write like any other. @inline */
function scavengeRememberedSlot(slot: i32): void {
  if (isInFromSpace(loadAt(slot))) scavengeFrom(slot, slot + 4);
  const value = loadAt(slot);
  if (isPointer(value) && kindAt(value) === PageKind.ToSpace) rememberYoungSlot(slot);
  else if (isMarking()) shade(slot, value);
}

/** @inline */
function addToBatch(slot: i32): void {
  const entry = load32(own(ThreadState.batchTop));
  setWord(entry, slot);
  setWord(own(ThreadState.batchTop), entry + 8);
  if (entry + 8 === own(ThreadState.batch) + BATCH_BYTES) scavengeBatch();
}

/** Remembered slots and their objects lie anywhere, so several are read before any is used, and the waits overlap. */
function scavengeBatch(): void {
  const batch = own(ThreadState.batch);
  const end = load32(own(ThreadState.batchTop));
  for (let entry = batch; entry < end; entry += 8) store32(entry, 4, loadAt(load32(entry)));
  for (let entry = batch; entry < end; entry += 8) {
    if (isInFromSpace(loadAt(entry, 4))) store32(entry, 4, shapeOf(referent(loadAt(entry, 4))));
  }
  for (let entry = batch; entry < end; entry += 8) scavengeRememberedSlot(load32(entry));
  setWord(own(ThreadState.batchTop), batch);
  addShared(HeapState.scavengedSlots, (end - batch) >> 3);
}

/** @inline */
function scavengePage(page: i32): void {
  takeSlots(page, PageEntry.youngChunks, addToBatch);
}

/** One thread's part: the remembered slots of the pages that it gets, and whatever the others share. */
export function scavengeDealtPages(): void {
  setWord(own(ThreadState.batchTop), own(ThreadState.batch));
  takePages(scavengePage);
  scavengeBatch();
  scavengeFrom(0, 0);
  retireChunk(Spaces.old);
}

/** Returns the bytes that stay young. With `promoteAll` there are none. */
export function scavenge(promoteAll: boolean, inParallel: boolean): i32 {
  stopHelpers();
  stopPretenuring();
  settleTenuredObjects();
  if (promoteAll) {
    for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
      if (kindAt(page) === PageKind.Nursery) label(page, PageKind.Survivor);
    }
  }
  setWord(HeapState.scavengedSlots, 0);
  setWord(HeapState.promotedLargeBytes, 0);
  const survivorEnd = load32(HeapState.toSpaceTop);
  setWord(HeapState.toSpaceTop, 0);
  setWord(HeapState.toSpaceLimit, 0);
  for (let thread = 0; thread < (isShared() ? MAX_THREADS : 1); thread++) {
    fillBytes(ThreadState.copyTop + thread * THREAD_STATE_BYTES, 0, 8);
  }
  openList(Worklists.copied);
  dealPages();
  if (inParallel) offerJob(Job.Scavenge);
  visitRoots(scavengeFrom);
  completeJob(Job.Scavenge);
  closeList(Worklists.copied);
  scoreSamples();
  if (load32(HeapState.toSpaceTop) === load32(ThreadState.copyLimit))
    setWord(HeapState.toSpaceTop, load32(ThreadState.copyTop));
  if (!isMarking()) releaseScratch();
  return flipSpaces(survivorEnd);
}

/** The end of a young page's objects, given where the last survivor page ends. */
function usedEnd(page: i32, survivorEnd: i32): i32 {
  if (page === pageOf(load32(State.allocationTop))) return load32(State.allocationTop);
  return page === pageOf(survivorEnd) ? survivorEnd : page + MARKS_OFFSET;
}

function flipSpaces(survivorEnd: i32): i32 {
  let survivorBytes = load32(HeapState.toSpaceTop) - load32(HeapState.toSpaceLimit);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    const kind = kindAt(page);
    if (kind === PageKind.YoungLarge) releaseLarge(page);
    else if (kind >= PageKind.Nursery) releaseObjectPage(page, usedEnd(page, survivorEnd));
    else if (kind === PageKind.ToSpace) {
      label(page, PageKind.Survivor);
      survivorBytes += AREA_BYTES;
    }
  }
  closeNursery();
  return survivorBytes;
}

function closeNursery(): void {
  setWord(State.allocationTop, 0);
  setWord(State.allocationLimit, 0);
  setWord(HeapState.nurseryEnd, 0);
  setWord(HeapState.nurseryPages, 0);
  setWord(HeapState.youngBytes, 0);
  setWord(HeapState.slotWork, 0);
}

/** @inline */
function shadeIfMarking(slot: i32): void {
  if (isMarking()) shade(slot, loadAt(slot));
}

/** Makes every young page old where it stands, unread. That is cheapest when nearly everything would survive. */
export function tenureYoungPages(): void {
  stopHelpers();
  stopPretenuring();
  settleTenuredObjects();
  setWord(HeapState.sampleBytes, 0);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    const kind = kindAt(page);
    if (kind === PageKind.YoungLarge) promoteLarge(page);
    else if (kind >= PageKind.Nursery) {
      label(page, PageKind.Old);
      prepareOldPage(page, AREA_BYTES);
      addToWord(HeapState.oldBytes, AREA_BYTES);
    }
  }
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) takeSlots(page, PageEntry.youngChunks, shadeIfMarking);
  setWord(HeapState.toSpaceTop, 0);
  closeNursery();
}
