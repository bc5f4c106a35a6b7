/**
 * What the marking list has no room for waits as a bit, so a marking never needs more than a thirty-second of the heap.
 * A segment holds the bits of one stretch of memory. All of it runs under the lock.
 */

import { countTrailingZeros, fillBytes, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { MAX_PAGES, PAGE_SHIFT, type Value } from "@flatplane/layout";
import { HeapState, PageKind, Worklists } from "../state.ts";
import { addressOf, objectAt } from "./extent.ts";
import { bitOf } from "./spaces/bitmaps.ts";
import { acquirePages } from "./spaces/pages.ts";
import { addToWord, setWord } from "./words.ts";
import { acquireSegment, closeSegment, pushAt, releaseSegment, SEGMENT_BYTES, startSegment } from "./worklists.ts";

const STRETCH_SHIFT = 16;
/** The table has each stretch's segment, or 0. A stack of the stretches that have one follows it. */
const TABLE_BYTES = MAX_PAGES << (PAGE_SHIFT - STRETCH_SHIFT + 2);

export function spill(object: Value): void {
  if (load32(HeapState.spillTable) === 0) {
    setWord(HeapState.spillTable, acquirePages(1, PageKind.Scratch));
    fillBytes(load32(HeapState.spillTable), 0, TABLE_BYTES);
  }
  const table = load32(HeapState.spillTable);
  const address = addressOf(object);
  const stretch = address >>> STRETCH_SHIFT;
  const entry = table + (stretch << 2);
  if (load32(entry) === 0) {
    setWord(entry, acquireSegment());
    fillBytes(load32(entry), 0, SEGMENT_BYTES);
    store32(table + (load32(HeapState.spilledStretches) << 2), TABLE_BYTES, stretch);
    addToWord(HeapState.spilledStretches, 1);
  }
  const word = load32(entry) + ((address >>> 5) & (SEGMENT_BYTES - 4));
  setWord(word, load32(word) | bitOf(address));
}

/** Moves one stretch's objects back to the marking list's pool, if there is one. */
export function unspill(): void {
  if (load32(HeapState.spilledStretches) === 0) return;
  addToWord(HeapState.spilledStretches, -1);
  const table = load32(HeapState.spillTable);
  const stretch = load32(table + (load32(HeapState.spilledStretches) << 2), TABLE_BYTES);
  const bitmap = load32(table + (stretch << 2));
  setWord(table + (stretch << 2), 0);
  let top = startSegment();
  for (let offset = 0; offset < SEGMENT_BYTES; offset += 4) {
    for (let bits = load32(bitmap + offset); bits !== 0; bits &= bits - 1) {
      const address = (stretch << STRETCH_SHIFT) + (offset << 5) + (countTrailingZeros(bits) << 2);
      top = pushAt(Worklists.marking, top, objectAt(address));
    }
  }
  closeSegment(Worklists.marking, top);
  releaseSegment(bitmap);
}
