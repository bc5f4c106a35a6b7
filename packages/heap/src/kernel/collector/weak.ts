/** Weak arrays, weak cells and ephemerons: listed while marking, and cleared of dead objects when it ends. */

import { fillBytes, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  EphemeronTable,
  HOLE,
  PAGE_BYTES,
  Roots,
  Shapes,
  UNDEFINED,
  type Value,
  WeakArray,
  WeakCell,
} from "@flatplane/layout";
import { initialize, isPointer, lengthOf, load, loadAt, shapeOf } from "@flatplane/layout/kernel";
import { HeapState, PageKind, Worklists } from "../../state.ts";
import { addressOf } from "../extent.ts";
import { isUnmarked, rememberCandidateSlot, shade } from "../shading.ts";
import { acquirePages, kindAt } from "../spaces/pages.ts";
import { setWord } from "../words.ts";
import { acquireSegment, forEachListed, push, SEGMENT_BYTES } from "../worklists.ts";
import { shadeSlots } from "./marker.ts";

/** Returns the bytes that it scanned. */
export function scanWeakObject(object: Value, bytes: i32): i32 {
  const shape = shapeOf(object);
  if (shape === Shapes.EphemeronTable) {
    push(Worklists.ephemerons, object);
    scanEphemerons(object);
    return bytes;
  }
  push(Worklists.weak, object);
  if (shape === Shapes.WeakCell) shadeSlots(object + WeakCell.target + 4, addressOf(object) + bytes);
  return WeakCell.SIZE;
}

/** @inline */
function pairsEnd(table: Value): i32 {
  return table + EphemeronTable.TAIL + (lengthOf(table) << 2);
}

function scanEphemerons(table: Value): void {
  shadeEphemeronsIn(table + EphemeronTable.TAIL, pairsEnd(table));
}

export function shadeEphemeronsIn(start: i32, end: i32): void {
  for (let pair = start; pair < end; pair += 8) {
    if (!isUnmarked(loadAt(pair))) shade(pair + 4, loadAt(pair, 4));
    else if (load32(HeapState.ephemeronIndex) !== 0) addToIndex(pair);
  }
}

/** Shades the values whose keys have been marked. */
export function shadeEphemerons(): void {
  forEachListed(Worklists.ephemerons, scanEphemerons);
}

/**
 * From now on, marking a key shades its values at once, which keeps a long chain of ephemerons linear. The mutator must
 * not run again before marking ends.
 */
export function indexEphemerons(): void {
  const buckets = acquirePages(1, PageKind.Scratch);
  fillBytes(buckets, 0, PAGE_BYTES);
  setWord(HeapState.ephemeronIndex, buckets);
  setWord(HeapState.ephemeronTop, 0);
  shadeEphemerons();
}

/** An entry of the index: the address of a pair, and the next entry of its bucket. */
const Entry = { pair: 0, next: 4, SIZE: 8 } as const;

/** @inline */
function bucketOf(key: Value): i32 {
  return load32(HeapState.ephemeronIndex) + ((Math.imul(key, 0x9e3779b1) >>> 13) & (PAGE_BYTES - 4));
}

function addToIndex(pair: i32): void {
  let entry = load32(HeapState.ephemeronTop);
  if ((entry & (SEGMENT_BYTES - 1)) === 0) entry = acquireSegment();
  setWord(HeapState.ephemeronTop, entry + Entry.SIZE);
  const bucket = bucketOf(loadAt(pair));
  store32(entry, Entry.pair, pair);
  store32(entry, Entry.next, load32(bucket));
  setWord(bucket, entry);
}

export function shadeValuesKeyedBy(key: Value): void {
  for (let entry = load32(bucketOf(key)); entry !== 0; entry = load32(entry, Entry.next)) {
    const pair = load32(entry, Entry.pair);
    if (loadAt(pair) === key) shade(pair + 4, loadAt(pair, 4));
  }
}

/** @inline */
function keep(slot: i32): void {
  const value = loadAt(slot);
  if (isPointer(value) && kindAt(value) === PageKind.Candidate) rememberCandidateSlot(slot);
}

function clearEphemerons(table: Value): void {
  for (let pair = table + EphemeronTable.TAIL; pair < pairsEnd(table); pair += 8) {
    if (isUnmarked(loadAt(pair))) {
      setWord(pair, HOLE);
      setWord(pair + 4, HOLE);
    } else keep(pair);
  }
}

function clearWeakArray(array: Value): void {
  const end = array + WeakArray.TAIL + (lengthOf(array) << 2);
  for (let slot = array + WeakArray.TAIL; slot < end; slot += 4) {
    if (isUnmarked(loadAt(slot))) setWord(slot, HOLE);
    else keep(slot);
  }
}

function clearWeakCell(cell: Value): void {
  if (isUnmarked(load(cell, WeakCell.target))) {
    initialize(cell, WeakCell.target, UNDEFINED);
    if (load(cell, WeakCell.registry) === UNDEFINED) return;
    initialize(cell, WeakCell.next, loadAt(Roots.clearedWeakCells));
    keep(cell + WeakCell.next);
    setWord(Roots.clearedWeakCells, cell);
  } else keep(cell + WeakCell.target);
}

/** @inline */
function clearWeakObject(object: Value): void {
  if (shapeOf(object) === Shapes.WeakCell) clearWeakCell(object);
  else if (shapeOf(object) === Shapes.WeakArray) clearWeakArray(object);
}

export function clearDeadReferences(): void {
  setWord(HeapState.ephemeronIndex, 0);
  forEachListed(Worklists.ephemerons, clearEphemerons);
  forEachListed(Worklists.weak, clearWeakObject);
}
