/** Free chunks by size: one list for each size up to 76 bytes, then one for each power of two. */

import { countTrailingZeros, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { FreeChunk, HeapState, SIZE_CLASSES, Space, Spaces } from "../../state.ts";
import { dropTakenHoles, MAX_HOLE_BYTES, MIN_HOLE_BYTES } from "./holes.ts";

const EXACT_CLASSES = 20;

/** @inline */
function classOf(bytes: i32): i32 {
  return bytes < EXACT_CLASSES * 4 ? bytes >> 2 : Math.min(EXACT_CLASSES + 25 - Math.clz32(bytes), SIZE_CLASSES - 1);
}

/** @inline */
function firstChunk(space: i32, sizeClass: i32): i32 {
  return load32(space + (sizeClass << 2), Space.freeLists);
}

/** @inline */
export function addFreeChunk(space: i32, chunk: i32, bytes: i32): void {
  if (bytes < MIN_HOLE_BYTES) return;
  const sizeClass = classOf(bytes);
  store32(chunk, FreeChunk.next, firstChunk(space, sizeClass));
  store32(chunk, FreeChunk.bytes, bytes);
  store32(space + (sizeClass << 2), Space.freeLists, chunk);
  store32(space, Space.nonEmptyClasses, load32(space, Space.nonEmptyClasses) | (1 << sizeClass));
}

/** Whether a chunk no larger than a hole is listed that may have room for `bytes`. @inline */
export function hasSmallChunkFor(space: i32, bytes: i32): boolean {
  return (load32(space, Space.nonEmptyClasses) & (-1 << classOf(bytes)) & ((2 << classOf(MAX_HOLE_BYTES)) - 1)) !== 0;
}

/** A chunk of at least `bytes`, from the list of the smallest or of the largest; or 0. @inline */
export function takeFreeChunk(space: i32, bytes: i32, wantsLargest: boolean): i32 {
  const own = classOf(bytes);
  const nonEmpty = load32(space, Space.nonEmptyClasses);
  let fitting = nonEmpty & (-1 << own);
  if ((fitting & (1 << own)) !== 0 && load32(firstChunk(space, own), FreeChunk.bytes) < bytes) fitting ^= 1 << own;
  if (fitting === 0) return 0;
  const sizeClass = wantsLargest ? 31 - Math.clz32(fitting) : countTrailingZeros(fitting);
  const chunk = firstChunk(space, sizeClass);
  const next = load32(chunk, FreeChunk.next);
  store32(space + (sizeClass << 2), Space.freeLists, next);
  if (next === 0) store32(space, Space.nonEmptyClasses, nonEmpty ^ (1 << sizeClass));
  return chunk;
}

export function clearFreeLists(space: i32): void {
  if (space === Spaces.old) {
    store32(HeapState.pagesWithHoles, 0, 0);
    dropTakenHoles();
  }
  store32(space, Space.nonEmptyClasses, 0);
  for (let sizeClass = 0; sizeClass < SIZE_CLASSES; sizeClass++) store32(space + (sizeClass << 2), Space.freeLists, 0);
}
