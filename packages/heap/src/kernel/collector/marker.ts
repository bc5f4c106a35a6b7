/**
 * Marks the old generation in steps. The barrier shades whatever is stored meanwhile, and new objects start unmarked,
 * so marking is complete once the young generation is empty and the roots lead to nothing new.
 */

import { type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { LAST_FIXED_SHAPE, PAGE_BYTES, Shapes, type Value } from "@flatplane/layout";
import { loadAt, shapeOf } from "@flatplane/layout/kernel";
import { HeapState, LargeHeader, PageEntry, PageKind, Spaces, Worklist, Worklists } from "../../state.ts";
import { addressOf, firstValueOffset, sizeOf } from "../extent.ts";
import { NO_SLOT, shade, shadeAt } from "../shading.ts";
import { largeObjectOf, runOf } from "../spaces/large-objects.ts";
import { retireChunk } from "../spaces/old-spaces.ts";
import { entryAt, kindAt, label, pagesEnd, setEntry } from "../spaces/pages.ts";
import { setWord } from "../words.ts";
import { isEmptyAt, openList, popAt, push } from "../worklists.ts";
import { visitRoots, visitStaticObjects } from "./roots.ts";
import { scanWeakObject, shadeValuesKeyedBy } from "./weak.ts";

/** A large array is scanned this many bytes at a time. */
const SLICE_BYTES = 16 * 1024;

/** Every page must have been swept. */
export function startMarking(): void {
  retireChunk(Spaces.old);
  setWord(HeapState.marking, 1);
  for (let page = 0; page < pagesEnd(); page += PAGE_BYTES) {
    const kind = kindAt(page);
    if (kind <= PageKind.Large) label(page, kind);
    if (kind <= PageKind.Candidate) setEntry(page, PageEntry.liveBytes, 0);
  }
  openList(Worklists.marking);
  openList(Worklists.weak);
  openList(Worklists.ephemerons);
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
  let top = load32(Worklists.marking, Worklist.top);
  for (let slot = start; slot < end; slot += 4) top = shadeAt(top, slot, loadAt(slot));
  store32(Worklists.marking, Worklist.top, top);
}

/** @inline */
export function isWeakShape(shape: Value): boolean {
  return lessUnsigned(shape - Shapes.WeakArray, Shapes.WeakCell - Shapes.WeakArray + 1);
}

/** Scans about `budget` bytes of shaded objects, and says whether none is left. */
export function markStep(budget: i32): boolean {
  let top = load32(Worklists.marking, Worklist.top);
  let left = budget;
  while (left > 0 && !isEmptyAt(Worklists.marking, top)) {
    top = popAt(Worklists.marking, top);
    const object = loadAt(top);
    const shape = shapeOf(object);
    if (shape > LAST_FIXED_SHAPE) top = shadeAt(top, NO_SLOT, shape);
    if (isWeakShape(shape) || kindAt(object) === PageKind.Large || load32(HeapState.ephemeronIndex) !== 0) {
      store32(Worklists.marking, Worklist.top, top);
      left -= scanUnusual(object);
      top = load32(Worklists.marking, Worklist.top);
      continue;
    }
    const bytes = countLive(object, shape);
    left -= bytes;
    const first = firstValueOffset(shape);
    if (first === 0) continue;
    // Backwards, so that the first field is popped first: that is the order in which objects tend to be laid out.
    for (let slot = addressOf(object) + bytes - 4; slot >= addressOf(object) + first; slot -= 4) {
      top = shadeAt(top, slot, loadAt(slot));
    }
  }
  store32(Worklists.marking, Worklist.top, top);
  return isEmptyAt(Worklists.marking, top);
}

/** @inline */
function countLive(object: Value, shape: Value): i32 {
  const bytes = sizeOf(object, shape);
  setEntry(object, PageEntry.liveBytes, entryAt(object, PageEntry.liveBytes) + bytes);
  return bytes;
}

/** Returns the bytes that it scanned. */
function scanUnusual(listed: Value): i32 {
  if (load32(HeapState.ephemeronIndex) !== 0) shadeValuesKeyedBy(listed);
  const isLarge = kindAt(listed) === PageKind.Large;
  // A large array may have been trimmed since it was listed.
  const object = isLarge ? largeObjectOf(runOf(listed)) : listed;
  const shape = shapeOf(object);
  const bytes = isLarge ? sizeOf(object, shape) : countLive(object, shape);
  if (isWeakShape(shape)) return scanWeakObject(object, bytes);
  if (firstValueOffset(shape) === 0) return 4;
  const start = addressOf(object) + firstValueOffset(shape);
  if (isLarge) return scanSlice(object, start, addressOf(object) + bytes);
  shadeSlots(start, addressOf(object) + bytes);
  return bytes;
}

function scanSlice(object: Value, start: i32, end: i32): i32 {
  const run = runOf(object);
  const from = Math.max(start, load32(run, LargeHeader.scannedTo));
  const to = Math.min(end, from + SLICE_BYTES);
  store32(run, LargeHeader.scannedTo, to);
  if (to < end) push(Worklists.marking, object);
  shadeSlots(from, to);
  return SLICE_BYTES;
}
