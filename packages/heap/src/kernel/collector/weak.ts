/** Weak arrays, weak cells and ephemerons: listed while marking, and cleared of dead objects when it ends. */

import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import { EphemeronTable, HOLE, Roots, Shapes, UNDEFINED, type Value, WeakArray, WeakCell } from "@flatplane/layout";
import { initialize, isPointer, lengthOf, load, loadAt, shapeOf } from "@flatplane/layout/kernel";
import { HeapState, LargeHeader, PageKind, Worklists } from "../../state.ts";
import { addressOf } from "../extent.ts";
import { isUnmarked, rememberCandidateSlot, shade } from "../shading.ts";
import { runOf } from "../spaces/large-objects.ts";
import { kindAt } from "../spaces/pages.ts";
import { addShared } from "../threads.ts";
import { setWord } from "../words.ts";
import { forEachListed, hasSpareScratch, push } from "../worklists.ts";
import { addToIndex, createEphemeronIndex, hasEphemeronIndex } from "./ephemeron-index.ts";
import { stopHelpers } from "./helping.ts";
import { shadeSlots } from "./marker.ts";

export function listEphemerons(table: Value, bytes: i32): void {
  push(Worklists.ephemerons, table);
  addShared(HeapState.ephemeronBytes, bytes);
}

/** Returns the bytes that it scanned. */
export function scanWeakObject(object: Value, bytes: i32): i32 {
  const shape = shapeOf(object);
  if (shape === Shapes.EphemeronTable) {
    listEphemerons(object, bytes);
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
    else if (hasEphemeronIndex() && isUnmarked(loadAt(pair, 4))) {
      if (hasSpareScratch()) addToIndex(loadAt(pair), loadAt(pair, 4));
      else shade(pair + 4, loadAt(pair, 4));
    }
  }
}

/** Shades the values whose keys have been marked. */
export function shadeEphemerons(): void {
  forEachListed(Worklists.ephemerons, scanEphemerons);
}

/** From now on, marking a key shades its values at once. Only the main thread marks. */
export function indexEphemerons(): void {
  stopHelpers();
  createEphemeronIndex();
  forEachListed(Worklists.ephemerons, scanAgain);
}

/** A large table waits its turn, so as to be scanned in slices. @inline */
function scanAgain(table: Value): void {
  if (kindAt(table) !== PageKind.Large) scanEphemerons(table);
  else {
    store32(runOf(table), LargeHeader.scannedTo, table + EphemeronTable.TAIL);
    push(Worklists.marking, table);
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
    } else {
      keep(pair);
      keep(pair + 4);
    }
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
