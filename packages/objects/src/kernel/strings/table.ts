/**
 * An open-addressed set of interned strings: a WeakArray of slots, and then a *tag* byte for each, taken from the
 * string's hash. A search compares a group of tags at once, so it seldom touches a string that is not the one sought.
 * Tags are even, so the collector takes them for small integers. Zero marks a slot that was never used.
 */

import { storeItem } from "@flatplane/heap/kernel";
import {
  countTrailingZeros,
  type i32,
  load32,
  loadU8,
  matchBytes,
  store8,
  store32,
} from "@flatplane/kernel-compiler/machine";
import { FixedArray, HOLE, Latin1String, Roots, Shapes, State, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, initializeItem, isSentinel, lengthOf, loadAt, loadItem } from "@flatplane/layout/kernel";
import { allocateFilled, isLive, NONE } from "../storage.ts";
import { hashOfName, widthOf } from "./access.ts";
import { commonPrefixLength } from "./characters.ts";

const GROUP = 16;
const MIN_CAPACITY = 256;

/** @inline */
function capacityOf(table: Value): i32 {
  return 1 << (31 - Math.clz32(lengthOf(table)));
}

/** @inline */
function tagsOf(table: Value): i32 {
  return table + FixedArray.TAIL + (capacityOf(table) << 2);
}

/** @inline */
function tagOf(hash: i32): i32 {
  return Math.max(hash & 0xfe, 2);
}

/** @inline */
function firstGroup(hash: i32, mask: i32): i32 {
  return (hash >> 4) & mask & -GROUP;
}

/** The string with this text, or undefined. */
export function findInTable(table: Value, hash: i32, characters: i32, width: i32, length: i32): Value {
  const tags = tagsOf(table);
  const mask = capacityOf(table) - 1;
  for (let group = firstGroup(hash, mask), step = GROUP; ; group = (group + step) & mask, step += GROUP) {
    for (let matches = matchBytes(tags + group, tagOf(hash)); matches !== 0; matches &= matches - 1) {
      const entry = loadItem(table, group + countTrailingZeros(matches));
      if (entry === HOLE || hashOfName(entry) !== hash || lengthOf(entry) !== length) continue;
      charge(length >> 4);
      if (commonPrefixLength(entry + Latin1String.TAIL, widthOf(entry), characters, width, length) === length)
        return entry;
    }
    if (loadU8(tags + group, GROUP - 1) === 0) return UNDEFINED;
  }
}

/** Claims a slot for a string that the table lacks and has room for. A group fills from its start. @inline */
function claimSlot(table: Value, hash: i32): i32 {
  const tags = tagsOf(table);
  const mask = capacityOf(table) - 1;
  let group = firstGroup(hash, mask);
  for (let step = GROUP; loadU8(tags + group, GROUP - 1) !== 0; step += GROUP) group = (group + step) & mask;
  const slot = group + countTrailingZeros(matchBytes(tags + group, 0));
  store8(tags + slot, 0, tagOf(hash));
  return slot;
}

/** Adds to the current table, which must have room. */
export function addToTable(string: Value): void {
  const table = loadAt(Roots.internedStrings);
  storeItem(table, claimSlot(table, hashOfName(string)), string);
  store32(State.internedCount, 0, load32(State.internedCount) + 1);
}

/** Makes an empty table, with room for twice `count`, the current one. Gives it, or RETRY. */
export function startTable(count: i32): Value {
  let capacity = MIN_CAPACITY;
  while (capacity - (capacity >> 2) < 2 * count) capacity <<= 1;
  const table = allocateFilled(Shapes.WeakArray, capacity + (capacity >> 2), NONE);
  if (isSentinel(table)) return table;
  store32(Roots.internedStrings, 0, table);
  store32(State.internedCount, 0, 0);
  return table;
}

/** Sees that the current table has room for one more. Gives it, or RETRY. Dead entries count until it is rebuilt. @inline */
export function reserveInTable(): Value {
  const table = loadAt(Roots.internedStrings);
  return load32(State.internedCount) < capacityOf(table) - (capacityOf(table) >> 2) ? table : rebuildTable(table);
}

function rebuildTable(old: Value): Value {
  const capacity = capacityOf(old);
  let live = 0;
  for (let slot = 0; slot < capacity; slot++) live += isLive(loadItem(old, slot)) ? 1 : 0;
  const table = startTable(live);
  if (isSentinel(table)) return table;
  for (let slot = 0; slot < capacity; slot++) {
    const string = loadItem(old, slot);
    if (isLive(string)) initializeItem(table, claimSlot(table, hashOfName(string)), string);
  }
  store32(State.internedCount, 0, live);
  charge(capacity);
  return table;
}
