/** Mark bits, and the remembered slots. Both have one bit for each word of a page. */

import { countTrailingZeros, type i32, load32, matchWords, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, type Value } from "@flatplane/layout";
import { BITMAP_BYTES, MARKS_OFFSET, PageEntry } from "../../state.ts";
import { addressOf, objectAt } from "../extent.ts";
import { claimBits, setBits, takeWord } from "../threads.ts";
import { entryAddress, entryAt, pageOf } from "./pages.ts";

const CHUNK_SHIFT = 14;
const CHUNK_BITMAP_BYTES = BITMAP_BYTES / 32;

/** @inline */
function offsetInBitmap(address: i32): i32 {
  return (address >>> 5) & (BITMAP_BYTES - 4);
}

/** A shift takes its count modulo 32. @inline */
export function bitOf(address: i32): i32 {
  return 1 << (address >>> 2);
}

/** The address of the word that holds a small object's mark bit. @inline */
export function markWordOf(address: i32): i32 {
  return pageOf(address) + offsetInBitmap(address) + MARKS_OFFSET;
}

/** @inline */
export function hasMarkBit(object: Value): boolean {
  return (load32(markWordOf(addressOf(object))) & bitOf(addressOf(object))) !== 0;
}

/** Sets a small object's mark bit, and says whether it was clear. @inline */
export function claimMarkBit(object: Value): boolean {
  return claimBits(markWordOf(addressOf(object)), bitOf(addressOf(object)));
}

/** Visits a page's marked objects in order. `visit` turns one `state` into the next; the last is returned. @inline */
export function foldMarked(page: i32, visit: (object: Value, state: i32) => i32, initial: i32): i32 {
  let state = initial;
  for (let offset = 0; offset < MARKS_OFFSET >> 5; offset += 4) {
    for (let bits = load32(page + offset, MARKS_OFFSET); bits !== 0; bits &= bits - 1) {
      state = visit(objectAt(page + (offset << 5) + (countTrailingZeros(bits) << 2)), state);
    }
  }
  return state;
}

/** @inline */
function slotWordOf(slot: i32): i32 {
  return entryAt(slot, PageEntry.slots) + offsetInBitmap(slot);
}

/** @inline */
function chunkBitOf(slot: i32): i32 {
  return 1 << (slot >>> CHUNK_SHIFT);
}

/** `chunks` is PageEntry.youngChunks or PageEntry.candidateChunks. @inline */
export function rememberSlot(slot: i32, chunks: i32): void {
  setBits(slotWordOf(slot), bitOf(slot));
  setBits(entryAddress(slot, chunks), chunkBitOf(slot));
}

/** One half of `rememberSlot`. Says whether the slot's chunk is new. @inline */
export function claimChunk(slot: i32, chunks: i32): boolean {
  return claimBits(entryAddress(slot, chunks), chunkBitOf(slot));
}

/** The other half. Says whether the slot is new. @inline */
export function claimSlot(slot: i32): boolean {
  return claimBits(slotWordOf(slot), bitOf(slot));
}

/** @inline */
export function forgetSlot(slot: i32): void {
  const word = slotWordOf(slot);
  store32(word, 0, load32(word) & ~bitOf(slot));
}

export function isRemembered(slot: i32, chunks: i32): boolean {
  return (load32(slotWordOf(slot)) & bitOf(slot)) !== 0 && (entryAt(slot, chunks) & chunkBitOf(slot)) !== 0;
}

/**
 * Forgets and visits the remembered slots in those parts of a page that `chunks` names. They may be of either sort, and
 * may since have been overwritten; `visit` remembers again those that still matter. @inline
 */
export function takeSlots(page: i32, chunks: i32, visit: (slot: i32) => void): void {
  if (entryAt(page, chunks) === 0) return;
  let pending = takeWord(entryAddress(page, chunks));
  const bitmap = entryAt(page, PageEntry.slots);
  for (; pending !== 0; pending &= pending - 1) {
    const start = countTrailingZeros(pending) * CHUNK_BITMAP_BYTES;
    for (let block = start; block < start + CHUNK_BITMAP_BYTES; block += 16) {
      for (let lanes = matchWords(bitmap + block, 0) ^ 15; lanes !== 0; lanes &= lanes - 1) {
        const offset = block + (countTrailingZeros(lanes) << 2);
        let bits = takeWord(bitmap + offset);
        for (; bits !== 0; bits &= bits - 1) visit(page + (offset << 5) + (countTrailingZeros(bits) << 2));
      }
    }
  }
}

/** The bytes of slot bitmap that cover `bytes` at the start of a run of pages, in whole chunks. @inline */
export function slotBitmapBytes(bytes: i32): i32 {
  return ((bytes >>> CHUNK_SHIFT) + 1) * (PAGE_BYTES >> 10);
}
