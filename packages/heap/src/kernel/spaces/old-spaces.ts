/** Allocation in the old and the fixed space: each bumps through one free chunk at a time. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_HEADER_BYTES } from "@flatplane/layout";
import { AREA_BYTES, FreeChunk, HeapState, PageHeader, PageKind, Space, Spaces, ThreadState } from "../../state.ts";
import { lock, own, unlock } from "../threads.ts";
import { addToWord, setWord } from "../words.ts";
import { addFreeChunk, takeFreeChunk } from "./free-lists.ts";
import { MAX_HOLE_BYTES, takeHole, takePageWithHoles } from "./holes.ts";
import { acquireObjectPage, kindAt, pageOf } from "./pages.ts";
import { sweepNextPage } from "./sweeping.ts";

/** An allocation sweeps at most this many pages before it takes a new one. */
const MAX_PAGES_SWEPT = 8;

/** The address of this thread's top in the space. Its limit is the next word. @inline */
export function windowOf(space: i32): i32 {
  return own(space === Spaces.old ? ThreadState.oldTop : ThreadState.fixedTop);
}

/** @inline */
export function allocateIn(space: i32, bytes: i32): i32 {
  const window = windowOf(space);
  const address = load32(window);
  if (address + bytes > load32(window, 4)) return allocateInNewChunk(space, bytes);
  setWord(window, address + bytes);
  return address;
}

/** @inline */
function countAsUsed(address: i32, bytes: i32): void {
  addToWord(HeapState.oldBytes, bytes);
  addToWord(pageOf(address) + PageHeader.usedBytes, bytes);
}

/** Gives back what is left of the chunk that the space is bumping through. @inline */
export function retireChunk(space: i32): void {
  const window = windowOf(space);
  const top = load32(window);
  const rest = load32(window, 4) - top;
  store32(window, 0, 0);
  store32(window, 4, 0);
  if (rest === 0) return;
  lock();
  countAsUsed(top, -rest);
  addFreeChunk(space, top, rest);
  unlock();
}

function allocateInNewChunk(space: i32, bytes: i32): i32 {
  const window = windowOf(space);
  if (space === Spaces.fixed || load32(window, 4) - load32(window) > MAX_HOLE_BYTES) retireChunk(space);
  const mayUseHole = space === Spaces.old && bytes <= MAX_HOLE_BYTES;
  let chunk = mayUseHole ? takeHole(bytes) : 0;
  if (chunk === 0) {
    lock();
    chunk = findChunk(space, bytes, mayUseHole);
    unlock();
  }
  store32(window, 0, chunk + bytes);
  store32(window, 4, chunk + load32(chunk, FreeChunk.bytes));
  return chunk;
}

function findChunk(space: i32, bytes: i32, mayUseHole: boolean): i32 {
  for (let swept = 0; ; ) {
    const hole = mayUseHole && takeMoreHoles() ? takeHole(bytes) : 0;
    if (hole !== 0) return hole;
    let chunk = takeFreeChunk(space, bytes);
    if (chunk === 0 && (swept++ === MAX_PAGES_SWEPT || !sweepNextPage(space))) {
      chunk = acquireObjectPage(load32(space, Space.kind)) + PAGE_HEADER_BYTES;
      store32(chunk, FreeChunk.bytes, AREA_BYTES);
    }
    if (chunk === 0 || kindAt(chunk) === PageKind.Candidate) continue;
    countAsUsed(chunk, load32(chunk, FreeChunk.bytes));
    return chunk;
  }
}

/** If this thread has no holes left, it takes those of a page, which all count as used from then on. @inline */
function takeMoreHoles(): boolean {
  if (load32(own(ThreadState.nextHole)) !== 0) return false;
  let page = takePageWithHoles();
  while (page !== 0 && kindAt(page) === PageKind.Candidate) page = takePageWithHoles();
  if (page === 0) return false;
  setWord(own(ThreadState.nextHole), load32(page, PageHeader.firstHole));
  countAsUsed(page, load32(page, PageHeader.holeBytes));
  return true;
}
