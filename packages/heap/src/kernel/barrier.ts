/** The write barrier. It remembers old slots that point to young objects, and shades what is stored during marking. */

import { type i32, load32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import { type Field, FixedArray, PAGE_FLAGS, PAGE_SHIFT, PageFlag, POINTER_BIAS, type Value } from "@flatplane/layout";
import { isPointer, loadAt } from "@flatplane/layout/kernel";
import { HeapState, MAX_SLOT_WORK, PageEntry, PageKind } from "../state.ts";
import { shade } from "./shading.ts";
import { claimChunk, claimSlot } from "./spaces/bitmaps.ts";
import { kindAt } from "./spaces/pages.ts";
import { requestCollector, setWord } from "./words.ts";

/** A scavenge reads all of a chunk's bitmap. In a large heap, nearly every slot has a chunk to itself. */
const WORK_PER_CHUNK = 4;

/** The slow path, for a slot on a `From` page and a pointer to a `To` page. */
export function recordWrite(slot: i32, value: Value): void {
  if (kindAt(value) < PageKind.ToSpace) shade(slot, value);
  else {
    if (claimChunk(slot, PageEntry.youngChunks)) addSlotWork(WORK_PER_CHUNK);
    if (claimSlot(slot)) addSlotWork(1);
  }
}

/** @inline */
function addSlotWork(work: i32): void {
  const before = load32(HeapState.slotWork);
  setWord(HeapState.slotWork, before + work);
  if (before < MAX_SLOT_WORK && before + work >= MAX_SLOT_WORK) requestCollector();
}

/** The barrier for Values that were copied in bulk into `object`, from address `start` up to `end`. */
export function recordWrites(object: Value, start: i32, end: i32): void {
  if ((pageFlagsOf(object) & PageFlag.From) === 0) return;
  for (let slot = start; slot < end; slot += 4) {
    const value = loadAt(slot);
    if (isPointer(value) && (pageFlagsOf(value) & PageFlag.To) !== 0) recordWrite(slot, value);
  }
}

/** @inline */
export function pageFlagsOf(object: Value): i32 {
  return loadU8(object >>> PAGE_SHIFT, PAGE_FLAGS);
}

/** @inline */
export function store(object: Value, field: Field, value: Value): void {
  store32(object, field, value);
  if (isPointer(value) && (pageFlagsOf(object) & PageFlag.From) !== 0 && (pageFlagsOf(value) & PageFlag.To) !== 0) {
    recordWrite(object + field, value);
  }
}

/** @inline */
export function storeItem(array: Value, index: i32, value: Value, tail: Field = FixedArray.TAIL): void {
  store(array, (tail + (index << 2)) as Field, value);
}

/** @inline */
export function setShape(object: Value, shape: Value): void {
  store(object, POINTER_BIAS as Field, shape);
}
