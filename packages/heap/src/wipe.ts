/** Zeroes what a heap has written, so that its memory can go to another. */

import { type MemoryView, PAGE_BYTES, State } from "@flatplane/layout";
import { MIN_SKIPPED_BYTES, type Range } from "./image.ts";
import { FreeChunk, HeapState, PAGE_KINDS, PageKind, SIZE_CLASSES, Space, Spaces, ThreadState } from "./state.ts";

/** Vector stores may write a little past an object. */
const OVERRUN_BYTES = 64;

/** The large parts of a heap that has never been collected which are still zero. Undefined if it has large objects. */
export function findUnwritten(view: MemoryView): Range[] | undefined {
  const pageCount = view.load32(HeapState.pageCount);
  const ranges: Range[] = [];
  for (let index = 0; index < pageCount; index++) {
    const kind = view.loadU8(PAGE_KINDS, index);
    if (kind === PageKind.Free) ranges.push([index * PAGE_BYTES, (index + 1) * PAGE_BYTES]);
    else if (kind > PageKind.Fixed && kind !== PageKind.Stack && kind !== PageKind.Nursery) return undefined;
  }
  const addRest = (start: number, end: number): void => {
    // An image copies the shorter gaps, with whatever was in them.
    if (end - start >= MIN_SKIPPED_BYTES) ranges.push([start + OVERRUN_BYTES, end]);
  };
  const [windowEnd, nurseryEnd] = [view.load32(State.allocationLimit), view.load32(HeapState.nurseryEnd)];
  if ((windowEnd ^ nurseryEnd) < PAGE_BYTES) addRest(windowEnd, nurseryEnd);
  addRest(view.load32(ThreadState.fixedTop), view.load32(ThreadState.fixedLimit));
  for (const space of [Spaces.old, Spaces.fixed]) {
    let chunk = view.load32(space + 4 * (SIZE_CLASSES - 1), Space.freeLists);
    for (; chunk !== 0; chunk = view.load32(chunk, FreeChunk.next))
      addRest(chunk, chunk + view.load32(chunk, FreeChunk.bytes));
  }
  return ranges;
}

export function zeroAllBut(view: MemoryView, skipped: Range[]): void {
  const end = view.load32(HeapState.pageCount) * PAGE_BYTES;
  let at = 0;
  for (const range of skipped.sort((left, right) => left[0] - right[0])) {
    if (range[0] > at) view.bytes.fill(0, at, range[0]);
    at = Math.max(at, range[1]);
  }
  view.bytes.fill(0, at, end);
}
