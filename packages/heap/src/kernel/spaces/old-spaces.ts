/** Allocation in the old and the fixed space: each bumps through one free chunk at a time. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_HEADER_BYTES } from "@flatplane/layout";
import { AREA_BYTES, FreeChunk, HeapState, PageHeader, PageKind, Space, Spaces, ThreadState } from "../../state.ts";
import { lock, own, unlock } from "../threads.ts";
import { addToWord, setWord } from "../words.ts";
import { addFreeChunk, hasSmallChunkFor, takeFreeChunk } from "./free-lists.ts";
import { areHolesLeft, MAX_HOLE_BYTES, MIN_HOLE_BYTES, nextHole, passHole, takePageWithHoles } from "./holes.ts";
import { acquireObjectPage, kindAt, pageOf } from "./pages.ts";
import { sweepNextPage } from "./sweeping.ts";

/** An allocation sweeps at most this many pages before it takes a new one. A scavenge may do so several times. */
const MAX_PAGES_SWEPT = 2;
const MAX_HOLES_PASSED = 8;

/** The address of this thread's top in the space. Its limit is the next word. @inline */
function windowOf(space: i32): i32 {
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
  if (rest >= MIN_HOLE_BYTES) giveBack(space, top, rest);
}

function giveBack(space: i32, chunk: i32, bytes: i32): void {
  lock();
  countAsUsed(chunk, -bytes);
  addFreeChunk(space, chunk, bytes);
  unlock();
}

function allocateInNewChunk(space: i32, bytes: i32): i32 {
  retireChunk(space);
  let chunk = space === Spaces.old && !hasSmallChunkFor(space, bytes) ? nextHole() : 0;
  if (chunk !== 0 && load32(chunk, FreeChunk.bytes) >= bytes) passHole(chunk);
  else {
    lock();
    chunk = findChunk(space, bytes);
    unlock();
  }
  store32(windowOf(space), 0, chunk + bytes);
  store32(windowOf(space), 4, chunk + load32(chunk, FreeChunk.bytes));
  return chunk;
}

/**
 * Small gaps are used first, so that the large ones are kept for large objects. After them the old space takes its
 * largest chunk, and bumps for long. The fixed space can never be compacted, and always takes the smallest.
 */
function findChunk(space: i32, bytes: i32): i32 {
  const isOld = space === Spaces.old;
  for (let swept = 0; ; ) {
    const hasSmall = hasSmallChunkFor(space, bytes);
    const hole = isOld && !hasSmall && bytes <= MAX_HOLE_BYTES ? findHole(bytes) : 0;
    if (hole !== 0) return hole;
    const isSparing = isOld && (hasSmall || areHolesLeft());
    let chunk = takeFreeChunk(space, bytes, isOld && !isSparing);
    if (chunk === 0 && (swept++ === MAX_PAGES_SWEPT || !sweepNextPage(space))) {
      chunk = acquireObjectPage(load32(space, Space.kind)) + PAGE_HEADER_BYTES;
      store32(chunk, FreeChunk.bytes, AREA_BYTES);
    }
    if (chunk === 0 || kindAt(chunk) === PageKind.Candidate) continue;
    const rest = load32(chunk, FreeChunk.bytes) - bytes;
    if (isSparing && rest > MAX_HOLE_BYTES && bytes >= FreeChunk.SIZE) {
      addFreeChunk(space, chunk + bytes, rest);
      store32(chunk, FreeChunk.bytes, bytes);
    }
    countAsUsed(chunk, load32(chunk, FreeChunk.bytes));
    return chunk;
  }
}

/** The holes that are too small go to the lists by size. @inline */
function findHole(bytes: i32): i32 {
  for (let passed = 0; passed < MAX_HOLES_PASSED; passed++) {
    if (nextHole() === 0) takeMoreHoles();
    const hole = nextHole();
    if (hole === 0) break;
    passHole(hole);
    if (load32(hole, FreeChunk.bytes) >= bytes) return hole;
    giveBack(Spaces.old, hole, load32(hole, FreeChunk.bytes));
  }
  return 0;
}

/** Takes the holes of a page, which count as used from then on. */
function takeMoreHoles(): void {
  let page = takePageWithHoles();
  while (page !== 0 && kindAt(page) === PageKind.Candidate) page = takePageWithHoles();
  if (page === 0) return;
  setWord(own(ThreadState.nextHole), load32(page, PageHeader.firstHole));
  countAsUsed(page, load32(page, PageHeader.holeBytes));
}
