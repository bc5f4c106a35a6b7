/** Allocation in the old and the fixed space: each bumps through one free chunk at a time. */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_HEADER_BYTES } from "@flatplane/layout";
import { AREA_BYTES, FreeChunk, HeapState, PageHeader, PageKind, Space } from "../../state.ts";
import { addToWord } from "../words.ts";
import { addFreeChunk, takeFreeChunk } from "./free-lists.ts";
import { acquireObjectPage, kindAt, pageOf } from "./pages.ts";
import { sweepNextPage } from "./sweeping.ts";

/** An allocation sweeps at most this many pages before it takes a new one. */
const MAX_PAGES_SWEPT = 8;

/** @inline */
export function allocateIn(space: i32, bytes: i32): i32 {
  const address = load32(space, Space.top);
  if (address + bytes > load32(space, Space.limit)) return allocateInNewChunk(space, bytes);
  store32(space, Space.top, address + bytes);
  return address;
}

/** @inline */
function countAsUsed(address: i32, bytes: i32): void {
  addToWord(HeapState.oldBytes, bytes);
  addToWord(pageOf(address) + PageHeader.usedBytes, bytes);
}

/** Gives back what is left of the chunk that the space is bumping through. @inline */
export function retireChunk(space: i32): void {
  const top = load32(space, Space.top);
  const rest = load32(space, Space.limit) - top;
  if (rest > 0) {
    countAsUsed(top, -rest);
    addFreeChunk(space, top, rest);
  }
  store32(space, Space.top, 0);
  store32(space, Space.limit, 0);
}

function allocateInNewChunk(space: i32, bytes: i32): i32 {
  retireChunk(space);
  let chunk = 0;
  for (let swept = 0; chunk === 0 || kindAt(chunk) === PageKind.Candidate; ) {
    chunk = takeFreeChunk(space, bytes);
    if (chunk === 0 && (swept++ === MAX_PAGES_SWEPT || !sweepNextPage(space))) {
      chunk = acquireObjectPage(load32(space, Space.kind)) + PAGE_HEADER_BYTES;
      store32(chunk, FreeChunk.bytes, AREA_BYTES);
    }
  }
  const chunkBytes = load32(chunk, FreeChunk.bytes);
  countAsUsed(chunk, chunkBytes);
  store32(space, Space.top, chunk + bytes);
  store32(space, Space.limit, chunk + chunkBytes);
  return chunk;
}
