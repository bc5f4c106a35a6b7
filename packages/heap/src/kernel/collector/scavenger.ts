/**
 * Collects the young generation, depth first, so that an object lands near its parent. A nursery object is copied to a
 * survivor page, and a survivor is promoted. Weak references count as strong here.
 */

import { type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { ForwardString, PAGE_BYTES, PAGE_HEADER_BYTES, Shapes, State, type Value } from "@flatplane/layout";
import { isPointer, load, loadAt, shapeOf } from "@flatplane/layout/kernel";
import { AREA_BYTES, HeapState, MARKS_OFFSET, PageEntry, PageKind, Spaces, Worklist, Worklists } from "../../state.ts";
import { addressOf, firstValueOffset, objectAt, referent, retarget, sizeOf } from "../extent.ts";
import { shade } from "../shading.ts";
import { rememberSlot, takeSlots } from "../spaces/bitmaps.ts";
import { largeObjectOf, promoteLarge, releaseLarge, runOf } from "../spaces/large-objects.ts";
import { allocateIn, retireChunk } from "../spaces/old-spaces.ts";
import {
  acquireObjectPage,
  entryAt,
  kindAt,
  label,
  pageOf,
  pagesEnd,
  prepareOldPage,
  releaseObjectPage,
} from "../spaces/pages.ts";
import { addToWord, isMarking, setWord } from "../words.ts";
import { closeList, isEmptyAt, openList, popAt, pushAt, releaseScratch } from "../worklists.ts";
import { copyObject, isForwarding } from "./copying.ts";
import { visitRoots } from "./roots.ts";

/** @inline */
function isInFromSpace(value: Value): boolean {
  return isPointer(value) && kindAt(value) >= PageKind.Nursery;
}

/** @inline */
function isForwardString(shape: Value): boolean {
  return lessUnsigned(shape - Shapes.ForwardLatin1, Shapes.ForwardUtf16 - Shapes.ForwardLatin1 + 1);
}

/** @inline */
function allocateInToSpace(bytes: i32): i32 {
  let address = load32(HeapState.toSpaceTop);
  if (address + bytes > load32(HeapState.toSpaceLimit)) address = openToSpacePage();
  setWord(HeapState.toSpaceTop, address + bytes);
  return address;
}

function openToSpacePage(): i32 {
  const page = acquireObjectPage(PageKind.ToSpace);
  setWord(HeapState.toSpaceLimit, page + MARKS_OFFSET);
  return page + PAGE_HEADER_BYTES;
}

/** Updates a range of slots that needs no remembering, and moves all that can be reached from it. */
function scavengeFrom(start: i32, rangeEnd: i32): void {
  let top = load32(Worklists.copied, Worklist.top);
  let slot = start;
  let end = rangeEnd;
  let isHolderOld = false;
  while (true) {
    for (; slot < end; slot += 4) {
      const value = loadAt(slot);
      if (!isInFromSpace(value)) continue;
      let object = referent(value);
      let shape = shapeOf(object);
      const kind = kindAt(object);
      if (isForwarding(shape)) {
        object = objectAt(shape);
      } else if (isForwardString(shape)) {
        // A flattened rope is dropped, and the slot is looked at again with the flat string in it.
        setWord(slot, load(object, ForwardString.target));
        slot -= 4;
        continue;
      } else if (kind === PageKind.YoungLarge) {
        const run = runOf(object);
        promoteLarge(run);
        shape = shapeOf(largeObjectOf(run));
        if (firstValueOffset(shape) !== 0) top = pushAt(Worklists.copied, top, largeObjectOf(run));
      } else {
        const bytes = sizeOf(object, shape);
        const copy = kind === PageKind.Nursery ? allocateInToSpace(bytes) : allocateIn(Spaces.old, bytes);
        copyObject(copy, addressOf(object), bytes);
        setWord(addressOf(object), copy);
        object = objectAt(copy);
        if (firstValueOffset(shape) !== 0) top = pushAt(Worklists.copied, top, object);
      }
      setWord(slot, retarget(value, object));
      if (isHolderOld && kindAt(object) === PageKind.ToSpace) rememberYoungSlot(slot);
    }
    if (isEmptyAt(Worklists.copied, top)) break;
    top = popAt(Worklists.copied, top);
    const holder = loadAt(top);
    const shape = shapeOf(holder);
    slot = addressOf(holder) + firstValueOffset(shape);
    end = addressOf(holder) + sizeOf(holder, shape);
    isHolderOld = kindAt(holder) !== PageKind.ToSpace;
  }
  store32(Worklists.copied, Worklist.top, top);
}

function rememberYoungSlot(slot: i32): void {
  rememberSlot(slot, PageEntry.youngChunks);
}

/** Its holder may have been scanned by the marker already, so an update is a write like any other. @inline */
function scavengeRememberedSlot(slot: i32): void {
  if (isInFromSpace(loadAt(slot))) scavengeFrom(slot, slot + 4);
  const value = loadAt(slot);
  if (isPointer(value) && kindAt(value) === PageKind.ToSpace) rememberYoungSlot(slot);
  else if (isMarking()) shade(slot, value);
}

/** Returns the bytes that stay young. With `promoteAll` there are none. */
export function scavenge(promoteAll: boolean): i32 {
  if (promoteAll) {
    for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
      if (kindAt(page) === PageKind.Nursery) label(page, PageKind.Survivor);
    }
  }
  const survivorEnd = load32(HeapState.toSpaceTop);
  setWord(HeapState.toSpaceTop, 0);
  setWord(HeapState.toSpaceLimit, 0);
  openList(Worklists.copied);
  visitRoots(scavengeFrom);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    if (entryAt(page, PageEntry.youngChunks) !== 0) takeSlots(page, PageEntry.youngChunks, scavengeRememberedSlot);
  }
  closeList(Worklists.copied);
  retireChunk(Spaces.old);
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
  setWord(HeapState.youngBytes, 0);
}

/** @inline */
function shadeIfMarking(slot: i32): void {
  if (isMarking()) shade(slot, loadAt(slot));
}

/** Makes every young page old where it stands, unread. That is cheapest when nearly everything would survive. */
export function tenureYoungPages(): void {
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
