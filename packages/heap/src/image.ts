/** A heap as plain data: only the bytes that are in use, at the addresses that they had. */

import {
  FixedArray,
  type MemoryView,
  PAGE_BYTES,
  PAGE_HEADER_BYTES,
  POINTER_BIAS,
  Shape,
  type Value,
  writeStaticObjects,
} from "@flatplane/layout";
import { describePage, ensureMemory, FIRST_STACK_BYTES, isLarge, listPages, setPageEntry } from "./page-table.ts";
import {
  FIRST_AREA_START,
  FreeChunk,
  HeapState,
  LargeHeader,
  MARKS_OFFSET,
  PAGE_ENTRIES,
  PAGE_ENTRY_BYTES,
  PAGE_KINDS,
  PageKind,
  SIZE_CLASSES,
  SLOTS_OFFSET,
  Space,
  Spaces,
} from "./state.ts";

/** A shorter gap costs less to copy than to skip. */
export const MIN_SKIPPED_BYTES = 1024;

/**
 * One buffer, so that it can be embedded, posted or cached as it is. Its words are the size of memory that it needs, the
 * number of ranges, and each range's address and length; their bytes follow.
 */
export type HeapImage = Uint8Array;

const HEADER_WORDS = 2;

const memoryBytesOf = (image: HeapImage): number => new DataView(image.buffer, image.byteOffset).getInt32(0, true);

/** How many wasm pages a memory should start with, to take the image, a first nursery and the start of a stack. */
export function initialMemoryPages(image: HeapImage): number {
  return (memoryBytesOf(image) + PAGE_BYTES + FIRST_STACK_BYTES) / 65536;
}

/** Writes a heap that holds the static objects and nothing else into a zeroed memory. */
export function writeEmptyHeap(view: MemoryView): void {
  ensureMemory(view, PAGE_BYTES);
  writeStaticObjects(view.memory.buffer);
  describePage(view, 0, PageKind.Fixed);
  setPageEntry(view, 0, "slots", SLOTS_OFFSET);
  for (const word of [HeapState.pageCount, HeapState.pagesInUse]) view.store32(word, 0, 1);
  view.store32(HeapState.committedBytes, 0, PAGE_BYTES);
  view.store32(Spaces.old, Space.kind, PageKind.Old);
  view.store32(Spaces.fixed, Space.kind, PageKind.Fixed);
  addFirstChunk(view);
}

/** The rest of the first page is the fixed space's only free chunk. */
function addFirstChunk(view: MemoryView): void {
  const largest = SIZE_CLASSES - 1;
  view.store32(FIRST_AREA_START, FreeChunk.bytes, MARKS_OFFSET - FIRST_AREA_START);
  view.store32(Spaces.fixed + 4 * largest, Space.freeLists, FIRST_AREA_START);
  view.store32(Spaces.fixed, Space.nonEmptyClasses, 1 << largest);
}

export type Range = readonly [start: number, end: number];

/** The large gaps on pages of small objects, by page. */
function findGaps(view: MemoryView): Map<number, Range[]> {
  const gaps = new Map<number, Range[]>();
  const add = (start: number, end: number): void => {
    if (end - start < MIN_SKIPPED_BYTES) return;
    const page = start & -PAGE_BYTES;
    gaps.set(page, [...(gaps.get(page) ?? []), [start, end]]);
  };
  add(PAGE_KINDS + view.load32(HeapState.pageCount), PAGE_ENTRIES);
  add(PAGE_ENTRIES + view.load32(HeapState.pageCount) * PAGE_ENTRY_BYTES, FIRST_AREA_START);
  for (const space of Object.values(Spaces)) {
    for (let sizeClass = 0; sizeClass < SIZE_CLASSES; sizeClass++) {
      let chunk = view.load32(space + 4 * sizeClass, Space.freeLists);
      for (; chunk !== 0; chunk = view.load32(chunk, FreeChunk.next)) {
        add(chunk + FreeChunk.SIZE, chunk + view.load32(chunk, FreeChunk.bytes));
      }
    }
  }
  return gaps;
}

function endOf(view: MemoryView, object: Value): number {
  const shape = view.shapeOf(object);
  const tailBytes = view.loadU8(shape, Shape.tailItemBytes) * view.load32(object, FixedArray.length);
  return object + POINTER_BIAS + view.loadU16(shape, Shape.instanceSize) + tailBytes;
}

function findUsedRanges(view: MemoryView): Range[] {
  const gaps = findGaps(view);
  const ranges: Range[] = [];
  for (const page of listPages(view)) {
    if (isLarge(page)) {
      ranges.push([page.address, endOf(view, view.loadAt(page.address + LargeHeader.object))]);
    } else if (page.kind <= PageKind.Fixed) {
      let start = page.address;
      for (const [gapStart, gapEnd] of gaps.get(page.address)?.sort(([a], [b]) => a - b) ?? []) {
        ranges.push([start, gapStart]);
        start = gapEnd;
      }
      if (start < page.address + MARKS_OFFSET) ranges.push([start, page.address + MARKS_OFFSET]);
    }
  }
  return ranges;
}

/** The heap must have just been collected in full, so that its bitmaps are clear and nothing is young. */
export function saveImage(view: MemoryView): HeapImage {
  const ranges = findUsedRanges(view);
  const memoryBytes = (ranges.at(-1)![1] + PAGE_HEADER_BYTES + PAGE_BYTES) & -PAGE_BYTES;
  const header = [memoryBytes, ranges.length, ...ranges.flatMap(([start, end]) => [start, end - start])];
  let at = 4 * header.length;
  const image = new Uint8Array(ranges.reduce((total, [start, end]) => total + end - start, at));
  new Int32Array(image.buffer, 0, header.length).set(header);
  for (const [start, end] of ranges) {
    image.set(view.bytes.subarray(start, end), at);
    at += end - start;
  }
  return image;
}

/** The addresses that an image has bytes for, in order. */
export function rangesOf(image: HeapImage): Range[] {
  const data = new DataView(image.buffer, image.byteOffset);
  const ranges: Range[] = [];
  for (let at = 4 * HEADER_WORDS, left = data.getInt32(4, true); left > 0; left--, at += 8) {
    const start = data.getInt32(at, true);
    ranges.push([start, start + data.getInt32(at + 4, true)]);
  }
  return ranges;
}

/** The memory may hold anything: the heap never reads what it has not written. */
export function copyImage(view: MemoryView, image: HeapImage): void {
  ensureMemory(view, memoryBytesOf(image));
  const ranges = rangesOf(image);
  let at = 4 * (HEADER_WORDS + 2 * ranges.length);
  for (const [start, end] of ranges) {
    view.bytes.set(image.subarray(at, at + end - start), start);
    at += end - start;
  }
}

/** Makes a heap of an image that has been copied: its bitmaps are clear, and its young pages free. */
export function reviveImage(view: MemoryView): void {
  let [inUse, count] = [0, 0];
  for (let index = 0; index < view.load32(HeapState.pageCount); index++) {
    const kind = view.loadU8(PAGE_KINDS, index);
    if (kind <= PageKind.Fixed) view.bytes.fill(0, index * PAGE_BYTES + MARKS_OFFSET, (index + 1) * PAGE_BYTES);
    if (kind > PageKind.Large) describePage(view, index, PageKind.Free);
    else [inUse, count] = [inUse + 1, index + 1];
  }
  view.store32(HeapState.pageCount, 0, count);
  view.store32(HeapState.pagesInUse, 0, inUse);
  view.store32(HeapState.firstFreePage, 0, 0);
}
