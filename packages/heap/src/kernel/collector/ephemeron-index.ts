/**
 * Finds the values that wait for a key to be marked, so that a long chain of ephemerons takes linear time. It stays true
 * while the guest runs: old objects do not move during a marking, and the barrier shades whatever is stored.
 */

import { fillBytes, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { MAX_PAGES, PAGE_BYTES, PAGE_SHIFT, type Value } from "@flatplane/layout";
import { loadAt } from "@flatplane/layout/kernel";
import { HeapState, PageKind } from "../../state.ts";
import { NO_SLOT, shade } from "../shading.ts";
import { acquirePages, tryAcquirePages } from "../spaces/pages.ts";
import { setWord } from "../words.ts";
import { acquireSegment, SEGMENT_BYTES } from "../worklists.ts";

const Entry = { key: 0, value: 4, next: 8, SIZE: 12 } as const;

/** @inline */
export function hasEphemeronIndex(): boolean {
  return load32(HeapState.ephemeronIndex) !== 0;
}

export function createEphemeronIndex(): void {
  let pages = 1;
  const spare = load32(HeapState.scratchCeiling) - load32(HeapState.pagesInUse);
  while (pages << PAGE_SHIFT < load32(HeapState.ephemeronBytes) >> 2 && pages << 3 <= spare) pages <<= 1;
  let buckets = tryAcquirePages(pages, PageKind.Scratch, MAX_PAGES - 1);
  if (buckets === 0) {
    pages = 1;
    buckets = acquirePages(pages, PageKind.Scratch);
  }
  fillBytes(buckets, 0, pages * PAGE_BYTES);
  setWord(HeapState.ephemeronIndex, buckets);
  setWord(HeapState.ephemeronMask, pages * PAGE_BYTES - 4);
  setWord(HeapState.ephemeronTop, 0);
}

/** Neighbours get neighbouring buckets, as they tend to be marked together. @inline */
function bucketOf(key: Value): i32 {
  const scatter = Math.imul(key >>> PAGE_SHIFT, 0x9e3779b1) >>> 4;
  return load32(HeapState.ephemeronIndex) + (((key >>> 2) + scatter) & load32(HeapState.ephemeronMask));
}

export function addToIndex(key: Value, value: Value): void {
  let entry = load32(HeapState.ephemeronTop);
  if (entry === 0 || (entry & (SEGMENT_BYTES - 1)) >= SEGMENT_BYTES - Entry.SIZE) entry = acquireSegment();
  setWord(HeapState.ephemeronTop, entry + Entry.SIZE);
  const bucket = bucketOf(key);
  store32(entry, Entry.key, key);
  store32(entry, Entry.value, value);
  store32(entry, Entry.next, load32(bucket));
  setWord(bucket, entry);
}

export function shadeValuesKeyedBy(key: Value): void {
  for (let entry = load32(bucketOf(key)); entry !== 0; entry = load32(entry, Entry.next)) {
    if (loadAt(entry, Entry.key) === key) shade(NO_SLOT, loadAt(entry, Entry.value));
  }
}
