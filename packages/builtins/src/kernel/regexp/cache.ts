/** The realm's Patterns by source and flags, so that a literal or `new RegExp` in a loop compiles once. */

import { store, storeItem, tryAllocate } from "@flatplane/heap/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import { FixedArray, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import { initialize, isSentinel, isSmi, lengthOf, load, loadItem, smi, smiValue } from "@flatplane/layout/kernel";
import { hashOfName, sequentialBytes, widthOf } from "@flatplane/objects/kernel";
import { matching } from "./match.ts";
import { createRecord, Matching, Pattern, zeroItems } from "./records.ts";

const MIN_SLOTS = 32;
/** When the Patterns outweigh this, the cache starts afresh. */
const MAX_CACHE_BYTES = 1 << 20;
const PATTERN_OVERHEAD = 96;

/** The slot that holds the Pattern, or the empty one where it would go. @inline */
function slotFor(table: Value, source: Value, letters: Value): i32 {
  const mask = lengthOf(table) - 1;
  for (let slot = (hashOfName(source) + hashOfName(letters)) & mask; ; slot = (slot + 1) & mask) {
    const pattern = loadItem(table, slot);
    if (isSmi(pattern) || (load(pattern, Pattern.source) === source && load(pattern, Pattern.letters) === letters))
      return slot;
  }
}

/** Takes interned strings. Gives undefined if there is none. */
export function findPattern(source: Value, letters: Value): Value {
  const table = load(matching(), Matching.cache);
  if (isSmi(table)) return UNDEFINED;
  const pattern = loadItem(table, slotFor(table, source, letters));
  return isSmi(pattern) ? UNDEFINED : pattern;
}

function insertPattern(table: Value, pattern: Value): void {
  storeItem(table, slotFor(table, load(pattern, Pattern.source), load(pattern, Pattern.letters)), pattern);
}

export function weighPatternCache(bytes: i32): void {
  const state = matching();
  const total = smiValue(load(state, Matching.cacheBytes)) + bytes;
  initialize(state, Matching.cacheBytes, smi(total));
  if (total <= MAX_CACHE_BYTES) return;
  initialize(state, Matching.cache, smi(0));
  initialize(state, Matching.cacheCount, smi(0));
  initialize(state, Matching.cacheBytes, smi(0));
}

/** Takes interned strings, which the caller knows to be valid. */
export function addPattern(source: Value, letters: Value, flags: i32): Value {
  const state = matching();
  const count = smiValue(load(state, Matching.cacheCount));
  const old = load(state, Matching.cache);
  const oldSlots = isSmi(old) ? 0 : lengthOf(old);
  if (count * 2 >= oldSlots) {
    const slots = Math.max(oldSlots * 2, MIN_SLOTS);
    const table = tryAllocate(Shapes.FixedArray, FixedArray.SIZE + (slots << 2));
    if (isSentinel(table)) return table;
    zeroItems(table, slots);
    for (let slot = 0; slot < oldSlots; slot++)
      if (!isSmi(loadItem(old, slot))) insertPattern(table, loadItem(old, slot));
    store(state, Matching.cache, table);
  }
  const pattern = createRecord(Pattern.SIZE);
  initialize(pattern, Pattern.source, source);
  initialize(pattern, Pattern.letters, letters);
  initialize(pattern, Pattern.flags, smi(flags));
  insertPattern(load(state, Matching.cache), pattern);
  initialize(state, Matching.cacheCount, smi(count + 1));
  weighPatternCache(PATTERN_OVERHEAD + sequentialBytes(lengthOf(source), widthOf(source)));
  return pattern;
}
