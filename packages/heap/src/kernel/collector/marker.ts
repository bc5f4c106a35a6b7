/**
 * Marks the old generation in steps. The barrier shades whatever is stored meanwhile, and new objects start unmarked,
 * so marking is complete once the young generation is empty and the roots lead to nothing new.
 */

import {
  atomicAdd,
  atomicLoad,
  type i32,
  isShared,
  lessUnsigned,
  load32,
  store32,
  threadId,
} from "@flatplane/kernel-compiler/machine";
import { EphemeronTable, LAST_FIXED_SHAPE, PAGE_BYTES, Shapes, State, type Value } from "@flatplane/layout";
import { loadAt, shapeOf } from "@flatplane/layout/kernel";
import {
  BATCH_BYTES,
  HeapState,
  LargeHeader,
  PageEntry,
  PageHeader,
  PageKind,
  Spaces,
  Team,
  ThreadState,
  Worklists,
} from "../../state.ts";
import { addressOf, firstValueOffset, sizeOf } from "../extent.ts";
import { closeOldWindow, isPretenuring, stopPretenuring } from "../pretenuring.ts";
import { NO_SLOT, shade, shadeAt } from "../shading.ts";
import { hasMarkBit } from "../spaces/bitmaps.ts";
import { dropTakenHoles } from "../spaces/holes.ts";
import { largeObjectOf, runOf } from "../spaces/large-objects.ts";
import { retireChunk } from "../spaces/old-spaces.ts";
import { entryAddress, kindAt, label, pageOf, pagesEnd, setEntry, takeHelpersCounts } from "../spaces/pages.ts";
import { own, withdrawJob } from "../threads.ts";
import { addToWord, setWord } from "../words.ts";
import {
  drain,
  hasSpareScratch,
  isEmptyAt,
  isPoolEmpty,
  openList,
  push,
  readyToPop,
  setTop,
  topOf,
} from "../worklists.ts";
import { hasEphemeronIndex, shadeValuesKeyedBy } from "./ephemeron-index.ts";
import { askForWork } from "./helping.ts";
import { visitRoots, visitStaticObjects } from "./roots.ts";
import { isForwardString } from "./scavenger.ts";
import { isUnsettled, settleTenuredObjects } from "./sites.ts";
import { listEphemerons, scanWeakObject, shadeEphemeronsIn } from "./weak.ts";

/** A large array is scanned this many bytes at a time. */
const SLICE_BYTES = 16 * 1024;

/** Every page must have been swept. */
export function startMarking(): void {
  withdrawJob();
  settleTenuredObjects();
  // A helper could meet an old object that is not initialized yet.
  if (isShared()) stopPretenuring();
  if (isPretenuring()) closeOldWindow(State.allocationTop);
  retireChunk(Spaces.old);
  dropTakenHoles();
  setWord(HeapState.marking, 1);
  setWord(HeapState.ephemeronIndex, 0);
  setWord(HeapState.ephemeronBytes, 0);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    const kind = kindAt(page);
    if (kind <= PageKind.Large) label(page, kind);
    if (kind > PageKind.Candidate) continue;
    setEntry(page, PageEntry.liveBytes, 0);
    takeHelpersCounts(page);
  }
  openList(Worklists.marking);
  openList(Worklists.weak);
  openList(Worklists.ephemerons);
  openList(Worklists.deferred);
  visitStaticObjects(shadeSlots);
  shadeRoots();
}

export function shadeRoots(): void {
  visitRoots(shadeRootRange);
}

function shadeRootRange(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot += 4) shade(NO_SLOT, loadAt(slot));
}

export function shadeSlots(start: i32, end: i32): void {
  let top = topOf(Worklists.marking);
  for (let slot = start; slot < end; slot += 4) top = shadeAt(top, slot, loadAt(slot));
  setTop(Worklists.marking, top);
}

/** @inline */
function isWeakShape(shape: Value): boolean {
  return lessUnsigned(shape - Shapes.WeakArray, Shapes.WeakCell - Shapes.WeakArray + 1);
}

/** The main thread's step. Says whether no thread has anything left to scan. */
export function markStep(budget: i32): boolean {
  if (!isShared()) return markSome(budget);
  drain(Worklists.deferred, scanDeferred);
  if (!markSome(budget)) return false;
  if (atomicLoad(Team.activeHelpers) === 0) return isPoolEmpty(Worklists.marking) && isPoolEmpty(Worklists.deferred);
  if (budget > 0) askForWork();
  return false;
}

/** @inline */
function scanDeferred(object: Value): void {
  shade(NO_SLOT, shapeOf(object));
  scanUnusual(object);
}

/** Scans about `budget` bytes of shaded objects, and says whether this thread can find no more. */
export function markSome(budget: i32): boolean {
  const batch = own(ThreadState.batch);
  let top = topOf(Worklists.marking);
  let left = budget;
  while (left > 0) {
    top = readyToPop(Worklists.marking, top);
    if (isEmptyAt(top)) break;
    // Marking mostly waits for memory. Reading several objects' shapes before using any lets those waits overlap.
    let end = batch;
    do {
      top -= 4;
      if (threadId() !== 0 && isUnsettled(loadAt(top))) {
        push(Worklists.deferred, loadAt(top));
        continue;
      }
      store32(end, 0, loadAt(top));
      store32(end, 4, shapeOf(loadAt(top)));
      end += 8;
    } while (end < batch + BATCH_BYTES && !isEmptyAt(top));
    for (let entry = batch; entry < end; entry += 8) {
      const object = loadAt(entry);
      const shape = loadAt(entry, 4);
      if (shape > LAST_FIXED_SHAPE && !hasMarkBit(shape)) top = shadeAt(top, NO_SLOT, shape);
      if (isUnusual(object, shape)) {
        setTop(Worklists.marking, top);
        left -= scanUnusual(object);
        top = topOf(Worklists.marking);
        continue;
      }
      const bytes = countLive(object, shape);
      left -= bytes;
      if (firstValueOffset(shape) === 0) continue;
      for (let slot = addressOf(object) + firstValueOffset(shape); slot < addressOf(object) + bytes; slot += 4) {
        top = shadeAt(top, slot, loadAt(slot));
      }
    }
  }
  setTop(Worklists.marking, top);
  if (threadId() !== 0) atomicAdd(Team.markedBytes, budget - left);
  return isEmptyAt(top) && isPoolEmpty(Worklists.marking);
}

/** A string takes a forwarding shape before it has a target, and the guest may be between the two steps. @inline */
function isForMainThread(shape: Value): boolean {
  return threadId() !== 0 && isForwardString(shape);
}

/** @inline */
function isUnusual(object: Value, shape: Value): boolean {
  if (isWeakShape(shape) || isForMainThread(shape)) return true;
  return kindAt(object) === PageKind.Large || hasEphemeronIndex();
}

/** @inline */
function countLive(object: Value, shape: Value): i32 {
  const bytes = sizeOf(object, shape);
  if (threadId() === 0) addToWord(entryAddress(object, PageEntry.liveBytes), bytes);
  else addToWord(pageOf(object) + PageHeader.markedByHelpers + ((threadId() - 1) << 2), bytes);
  return bytes;
}

/** Returns the bytes that it scanned. */
function scanUnusual(listed: Value): i32 {
  if (hasEphemeronIndex()) shadeValuesKeyedBy(listed);
  const isLarge = kindAt(listed) === PageKind.Large;
  // A large array may have been trimmed since it was listed.
  const object = isLarge ? largeObjectOf(runOf(listed)) : listed;
  const shape = shapeOf(object);
  if (isForMainThread(shape)) {
    push(Worklists.deferred, object);
    return 4;
  }
  const bytes = isLarge ? sizeOf(object, shape) : countLive(object, shape);
  // Where it cannot be listed, a weak object is taken for a strong one this time. There are few large ones.
  const isWeak = isWeakShape(shape) && (isLarge || hasSpareScratch());
  if (isLarge && shape === Shapes.EphemeronTable) {
    if (load32(runOf(object), LargeHeader.scannedTo) === 0) listEphemerons(object, bytes);
    return scanSlice(object, object + EphemeronTable.TAIL, addressOf(object) + bytes, shadeEphemeronsIn);
  }
  if (isWeak) return scanWeakObject(object, bytes);
  if (firstValueOffset(shape) === 0) return 4;
  const start = addressOf(object) + firstValueOffset(shape);
  if (isLarge) return scanSlice(object, start, addressOf(object) + bytes, shadeSlots);
  shadeSlots(start, addressOf(object) + bytes);
  return bytes;
}

/** @inline */
function scanSlice(object: Value, start: i32, end: i32, scan: (from: i32, to: i32) => void): i32 {
  const run = runOf(object);
  const from = Math.max(start, load32(run, LargeHeader.scannedTo));
  const to = Math.min(end, from + SLICE_BYTES);
  store32(run, LargeHeader.scannedTo, to);
  if (to < end) push(Worklists.marking, object);
  scan(from, to);
  return SLICE_BYTES;
}
