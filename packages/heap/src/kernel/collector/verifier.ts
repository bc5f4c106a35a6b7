/** Follows every pointer from the roots, and reports the first that breaks one of the heap's rules. */

import { external, fillBytes, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_SHIFT, Shapes, STATIC_END, STATIC_OBJECTS_START, type Value } from "@flatplane/layout";
import { isPointer, loadAt, shapeOf } from "@flatplane/layout/kernel";
import { Fault } from "../../faults.ts";
import { HeapState, MARKS_OFFSET, PageEntry, PageKind, UNSWEPT, Worklist, Worklists } from "../../state.ts";
import { addressOf, firstValueOffset, referent, sizeOf } from "../extent.ts";
import { bitOf, hasMarkBit, isRemembered } from "../spaces/bitmaps.ts";
import { acquirePages, areaStart, flagsAt, kindAt, pageOf, pagesEnd, releasePages } from "../spaces/pages.ts";
import { isMarking } from "../words.ts";
import { closeList, isEmptyAt, openList, popAt, push, releaseScratch } from "../worklists.ts";
import { visitRoots, visitStaticObjects } from "./roots.ts";

/** Throws. `holder` is 0 for a root. */
const reportFault = external<(fault: i32, holder: Value, slot: i32) => never>("reportFault");

const NO_HOLDER = 0 as Value;
const LAST_SENTINEL = 127;

/** @inline */
function isObjectPage(kind: i32): boolean {
  return kind <= PageKind.Large || kind >= PageKind.Nursery;
}

/** @inline */
function isLost(object: Value): boolean {
  return object >= STATIC_END && (flagsAt(object) & UNSWEPT) !== 0 && !hasMarkBit(object);
}

function faultOf(object: Value): i32 {
  if (object < STATIC_OBJECTS_START - 1 || object >= pagesEnd() || !isObjectPage(kindAt(object))) return Fault.Wild;
  const shape = shapeOf(object);
  if ((shape & 3) !== 3 || shape < 0 || shape >= pagesEnd() || kindAt(shape) !== PageKind.Fixed) return Fault.BadShape;
  if (shapeOf(shape) !== Shapes.Shape) return Fault.BadShape;
  const kind = kindAt(object);
  const bytes = sizeOf(object, shape);
  if (bytes < 4) return Fault.BadSize;
  if (kind !== PageKind.Large && kind !== PageKind.YoungLarge && object >= STATIC_END) {
    const page = pageOf(object);
    if (addressOf(object) < areaStart(page) || bytes > page + MARKS_OFFSET - addressOf(object)) return Fault.BadSize;
  }
  return isLost(object) ? Fault.Unmarked : Fault.None;
}

function verifySlot(holder: Value, slot: i32): void {
  const value = loadAt(slot);
  if (!isPointer(value) || (holder === NO_HOLDER && value >= 0 && value <= LAST_SENTINEL)) return;
  const object = referent(value);
  const fault = faultOf(object);
  if (fault !== Fault.None) reportFault(fault, holder, slot);
  if (object !== value && shapeOf(object) !== Shapes.HeapNumber) reportFault(Fault.BadBox, holder, slot);
  if (kindAt(slot) <= PageKind.Large && slot >= STATIC_OBJECTS_START && kindAt(object) >= PageKind.Nursery) {
    if (!isRemembered(slot, PageEntry.youngChunks)) reportFault(Fault.Unremembered, holder, slot);
  }
  const word = load32(HeapState.visitedBits) + ((addressOf(object) >>> 7) << 2);
  if ((load32(word) & bitOf(addressOf(object))) !== 0) return;
  store32(word, 0, load32(word) | bitOf(addressOf(object)));
  push(Worklists.copied, object);
}

function verifyRoots(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot += 4) verifySlot(NO_HOLDER, slot);
}

/** Returns the bytes that can be reached, weakly or not. */
export function verify(): i32 {
  const bitmapBytes = pagesEnd() >>> 5;
  const pages = (bitmapBytes >>> PAGE_SHIFT) + 1;
  const visited = acquirePages(pages, PageKind.Stack);
  fillBytes(visited, 0, bitmapBytes);
  store32(HeapState.visitedBits, 0, visited);
  openList(Worklists.copied);
  visitRoots(verifyRoots);
  visitStaticObjects(verifyRoots);
  let reachedBytes = 0;
  while (!isEmptyAt(Worklists.copied, load32(Worklists.copied, Worklist.top))) {
    const top = popAt(Worklists.copied, load32(Worklists.copied, Worklist.top));
    store32(Worklists.copied, Worklist.top, top);
    const object = loadAt(top);
    const first = firstValueOffset(shapeOf(object));
    const bytes = sizeOf(object, shapeOf(object));
    reachedBytes += bytes;
    verifySlot(object, addressOf(object));
    if (first !== 0)
      for (let offset = first; offset < bytes; offset += 4) verifySlot(object, addressOf(object) + offset);
  }
  closeList(Worklists.copied);
  releasePages(visited, pages);
  if (!isMarking()) releaseScratch();
  return reachedBytes;
}
