/**
 * The hash table of a Map or a Set: a FixedArray of a header, buckets, and entries in the order of insertion.
 *
 * A table that is outgrown or cleared is left as it was, but for a pointer to its successor. An iterator that still
 * holds it finds its place in the successor by counting the live entries that it had passed.
 */

import { store, tryAllocate } from "@flatplane/heap/kernel";
import { fill16, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { type Field, FixedArray, HOLE, JSCollection, POINTER_BIAS, Shapes, TRUE, type Value } from "@flatplane/layout";
import { charge, isSentinel, load, smi } from "@flatplane/layout/kernel";
import { strictEquals } from "@flatplane/objects/kernel";

/** Every number in a table is even, so the collector takes it for a small integer. Positions are offsets in bytes. */
export const Table = {
  /** As a small integer. */
  count: FixedArray.TAIL,
  /** Of the buckets' offsets. */
  mask: FixedArray.TAIL + 4,
  /** No live entry lies before this position. */
  first: FixedArray.TAIL + 8,
  /** The position of the next new entry. */
  end: FixedArray.TAIL + 12,
  successor: FixedArray.TAIL + 16,
  buckets: FixedArray.TAIL + 20,
} as const;

/** A deleted entry has the hole for a key. `link` is the position of the next entry in its bucket, or 0. */
export const Entry = {
  key: POINTER_BIAS,
  value: POINTER_BIAS + 4,
  hash: POINTER_BIAS + 8,
  link: POINTER_BIAS + 12,
  SIZE: 16,
} as const;

const HEADER_ITEMS = 5;
const ITEMS_PER_ENTRY = 5;
export const MIN_CAPACITY = 4;
/** As in V8. */
export const MAX_TABLE_CAPACITY = 2 ** 24;

/** @inline */
export function tableOf(collection: Value): Value {
  return load(collection, JSCollection.table);
}

/** @inline */
export function tableCapacity(table: Value): i32 {
  return (load32(table, Table.mask) >> 2) + 1;
}

/** @inline */
export function tableCount(table: Value): i32 {
  return load32(table, Table.count) >> 1;
}

/** @inline */
export function keyAt(table: Value, position: i32): Value {
  return load32(table + position, Entry.key) as Value;
}

/** @inline */
export function valueAt(table: Value, position: i32): Value {
  return load32(table + position, Entry.value) as Value;
}

/** @inline */
function bucketOf(table: Value, hash: i32): i32 {
  return table + Table.buckets + (hash & load32(table, Table.mask));
}

/** The form of a hash that the table keeps and is asked for. @inline */
export function tableHash(hash: i32): i32 {
  return hash << 2;
}

/** @inline */
export function isFull(table: Value): boolean {
  return load32(table, Table.end) === FixedArray.SIZE + (load32(table, FixedArray.length) << 2);
}

/** `capacity` is a power of two. May be RETRY. */
export function createTable(capacity: i32): Value {
  const items = HEADER_ITEMS + capacity * ITEMS_PER_ENTRY;
  const table = tryAllocate(Shapes.FixedArray, FixedArray.SIZE + (items << 2));
  if (isSentinel(table)) return table;
  const start = FixedArray.SIZE + ((HEADER_ITEMS + capacity) << 2);
  store32(table, FixedArray.length, items);
  store32(table, Table.count, 0);
  store32(table, Table.mask, (capacity - 1) << 2);
  store32(table, Table.first, start);
  store32(table, Table.end, start);
  store32(table, Table.successor, 0);
  const end = table + FixedArray.TAIL + (items << 2);
  for (let at = table + Table.buckets; at < end; at += 16) fill16(at, 0);
  charge(capacity);
  return table;
}

/** The position of a canonical key, or 0. @inline */
export function findEntry(table: Value, key: Value, hash: i32): i32 {
  let position = load32(bucketOf(table, hash));
  while (position !== 0) {
    const candidate = keyAt(table, position);
    if (candidate === key) break;
    if (load32(table + position, Entry.hash) === hash && hasEqualContents(candidate, key)) break;
    position = load32(table + position, Entry.link);
    charge(1);
  }
  return position;
}

/** Both were flattened once, so comparing them allocates nothing. */
function hasEqualContents(left: Value, right: Value): boolean {
  return strictEquals(left, right) === TRUE;
}

/** The key must be absent, and the table not full. @inline */
export function addEntry(table: Value, key: Value, value: Value, hash: i32): void {
  const position = load32(table, Table.end);
  const bucket = bucketOf(table, hash);
  store(table, (position + Entry.key) as Field, key);
  store(table, (position + Entry.value) as Field, value);
  store32(table + position, Entry.hash, hash);
  store32(table + position, Entry.link, load32(bucket));
  store32(bucket, 0, position);
  store32(table, Table.end, position + Entry.SIZE);
  store32(table, Table.count, load32(table, Table.count) + smi(1));
}

export function removeEntry(table: Value, position: i32): void {
  let link = bucketOf(table, load32(table + position, Entry.hash));
  while (load32(link) !== position) link = table + load32(link) + Entry.link;
  store32(link, 0, load32(table + position, Entry.link));
  store32(table + position, Entry.key, HOLE);
  store32(table + position, Entry.value, HOLE);
  store32(table, Table.count, load32(table, Table.count) - smi(1));
  // So that taking the oldest entry, as a cache or a queue does, never walks over those taken before.
  store32(table, Table.first, skipDeleted(table, load32(table, Table.first)));
}

/** The first live position from `start` on, or the table's end. @inline */
export function skipDeleted(table: Value, start: i32): i32 {
  const end = load32(table, Table.end);
  let position = Math.max(start, load32(table, Table.first));
  while (position < end && keyAt(table, position) === HOLE) {
    position += Entry.SIZE;
    charge(1);
  }
  return position;
}

/** A new table with the live entries. May be RETRY. */
export function copyTable(table: Value, capacity: i32): Value {
  const copy = createTable(capacity);
  if (isSentinel(copy)) return copy;
  const end = load32(table, Table.end);
  for (let position = load32(table, Table.first); position < end; position += Entry.SIZE) {
    const key = keyAt(table, position);
    if (key !== HOLE) addEntry(copy, key, valueAt(table, position), load32(table + position, Entry.hash));
  }
  charge(tableCapacity(table));
  return copy;
}

export function replaceTable(collection: Value, successor: Value): void {
  store(tableOf(collection), Table.successor as Field, successor);
  store(collection, JSCollection.table, successor);
}

/** Where the entry at `position`, or the next live one, went in the table's successor. */
export function positionInSuccessor(table: Value, position: i32): i32 {
  const successor = load(table, Table.successor as Field);
  const end = Math.min(position, load32(table, Table.end));
  let moved = FixedArray.SIZE + ((HEADER_ITEMS + tableCapacity(successor)) << 2);
  for (let at = load32(table, Table.first); at < end; at += Entry.SIZE) {
    if (keyAt(table, at) !== HOLE) moved += Entry.SIZE;
  }
  charge(end >> 4);
  return moved;
}
