/**
 * The small gaps of an old page stay together, in the order of their addresses, and one thread takes them all. From a
 * list by size, each would be a miss of the processor's cache for the sake of an object or two.
 */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { FreeChunk, HeapState, MAX_THREADS, PageHeader, THREAD_STATE_BYTES, ThreadState } from "../../state.ts";
import { own } from "../threads.ts";
import { setWord } from "../words.ts";
import { pageOf } from "./pages.ts";

/** A larger gap goes to the lists by size. */
export const MAX_HOLE_BYTES = 252;
export const MIN_HOLE_BYTES = 12;

/** @inline */
export function startHoles(page: i32): void {
  store32(page, PageHeader.holeBytes, 0);
  store32(page, PageHeader.lastLink, page + PageHeader.firstHole);
}

/** @inline */
export function addHole(hole: i32, bytes: i32): void {
  const page = pageOf(hole);
  store32(hole, FreeChunk.bytes, bytes);
  setWord(load32(page, PageHeader.lastLink), hole);
  store32(page, PageHeader.lastLink, hole + FreeChunk.next);
  store32(page, PageHeader.holeBytes, load32(page, PageHeader.holeBytes) + bytes);
}

/** Lists the page, if it has any. @inline */
export function finishHoles(page: i32): void {
  if (load32(page, PageHeader.holeBytes) === 0) return;
  setWord(load32(page, PageHeader.lastLink), 0);
  store32(page, PageHeader.nextWithHoles, load32(HeapState.pagesWithHoles));
  setWord(HeapState.pagesWithHoles, page);
}

/** Unlists a page, whose holes are the caller's to use; or gives 0. @inline */
export function takePageWithHoles(): i32 {
  const page = load32(HeapState.pagesWithHoles);
  if (page !== 0) setWord(HeapState.pagesWithHoles, load32(page, PageHeader.nextWithHoles));
  return page;
}

/** This thread's next hole, or 0. @inline */
export function nextHole(): i32 {
  return load32(own(ThreadState.nextHole));
}

/** @inline */
export function passHole(hole: i32): void {
  setWord(own(ThreadState.nextHole), load32(hole, FreeChunk.next));
}

/** @inline */
export function areHolesLeft(): boolean {
  return nextHole() !== 0 || load32(HeapState.pagesWithHoles) !== 0;
}

/** @inline */
export function dropTakenHoles(): void {
  for (let thread = 0; thread < MAX_THREADS; thread++) store32(thread * THREAD_STATE_BYTES, ThreadState.nextHole, 0);
}
