/**
 * Insertion-ordered hash tables of names or of indices. An *entry* is the index, in the tail, of a key; its value and
 * its link follow. A link has the entry's attributes and, above them, the next entry of its bucket. Zero is no entry.
 */

import { storeItem, tryAllocate } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { Attribute, Dictionary, ENTRY_WORDS, HOLE, Shapes, State, UNDEFINED, type Value } from "@flatplane/layout";
import {
  charge,
  initialize,
  initializeItem,
  isSentinel,
  lengthOf,
  load,
  loadItem,
  shapeOf,
} from "@flatplane/layout/kernel";
import { indexOfKey, type Key } from "./keys.ts";
import { allocateSized, copyWords, fillWords, MORE_THAN_ANY_HEAP, NONE } from "./storage.ts";
import { hashOfName } from "./strings/access.ts";

const MIN_CAPACITY = 4;
const NEXT_SHIFT = 7;
const ATTRIBUTE_MASK = (1 << NEXT_SHIFT) - 1;
/** The most whose entries fit in a link. */
const MAX_CAPACITY = 1 << 23;
/** The largest capacity that is allocated without fail. */
export const MAX_BOUNDED_ROOM = 512;

/** @inline */
function wordAt(dictionary: Value, index: i32): i32 {
  return load32(dictionary + (index << 2), Dictionary.TAIL);
}

/** @inline */
function setWord(dictionary: Value, index: i32, word: i32): void {
  store32(dictionary + (index << 2), Dictionary.TAIL, word);
}

/** @inline */
export function entryCount(dictionary: Value): i32 {
  return load32(dictionary, Dictionary.count);
}

/** @inline */
export function firstEntry(dictionary: Value): i32 {
  return load32(dictionary, Dictionary.capacity);
}

/** @inline */
export function endOfEntries(dictionary: Value): i32 {
  return firstEntry(dictionary) + ENTRY_WORDS * load32(dictionary, Dictionary.used);
}

/** @inline */
export function isFull(dictionary: Value): boolean {
  return load32(dictionary, Dictionary.used) === load32(dictionary, Dictionary.capacity);
}

/** The hole, if the entry was deleted. @inline */
export function entryKey(dictionary: Value, entry: i32): Key {
  return loadItem(dictionary, entry, Dictionary.TAIL);
}

/** @inline */
export function entryValue(dictionary: Value, entry: i32): Value {
  return loadItem(dictionary, entry + 1, Dictionary.TAIL);
}

/** @inline */
export function setEntryValue(dictionary: Value, entry: i32, value: Value): void {
  storeItem(dictionary, entry + 1, value, Dictionary.TAIL);
}

/** @inline */
export function entryAttributes(dictionary: Value, entry: i32): i32 {
  return (wordAt(dictionary, entry + 2) & ATTRIBUTE_MASK) >> 1;
}

/** @inline */
export function setEntryAttributes(dictionary: Value, entry: i32, attributes: i32): void {
  setWord(dictionary, entry + 2, (wordAt(dictionary, entry + 2) & ~ATTRIBUTE_MASK) | (attributes << 1));
}

/** The entry that a bucket, or a link, leads to. @inline */
function follow(dictionary: Value, link: i32): i32 {
  return (wordAt(dictionary, link) >>> NEXT_SHIFT) | 0;
}

/** @inline */
function bucketOfName(dictionary: Value, name: Key): i32 {
  return hashOfName(name) & (load32(dictionary, Dictionary.capacity) - 1);
}

/** Runs of sixteen indices keep their order, so they share a line of buckets and never collide. @inline */
function bucketOfIndex(dictionary: Value, index: i32): i32 {
  const once = Math.imul((index >> 4) ^ load32(dictionary, Dictionary.seed), 0x2c1b3c6d);
  const twice = Math.imul(once ^ (once >>> 15), 0x297a2d39);
  return ((twice ^ (twice >>> 15)) + index) & (load32(dictionary, Dictionary.capacity) - 1);
}

/** @inline */
function bucketOf(dictionary: Value, key: Key): i32 {
  if (shapeOf(dictionary) === Shapes.NameDictionary) return bucketOfName(dictionary, key);
  return bucketOfIndex(dictionary, indexOfKey(key));
}

/** @inline */
export function findName(dictionary: Value, name: Key): i32 {
  let entry = follow(dictionary, bucketOfName(dictionary, name));
  while (entry !== 0 && entryKey(dictionary, entry) !== name) entry = follow(dictionary, entry + 2);
  return entry;
}

export function findIndex(dictionary: Value, index: i32): i32 {
  let entry = follow(dictionary, bucketOfIndex(dictionary, index));
  while (entry !== 0 && indexOfKey(entryKey(dictionary, entry)) !== index) entry = follow(dictionary, entry + 2);
  return entry;
}

/** RETRY is possible only with more than MAX_BOUNDED_ROOM. */
export function createDictionary(shape: Value, room: i32): Value {
  if (room > MAX_CAPACITY) return tryAllocate(shape, MORE_THAN_ANY_HEAP);
  const capacity = room <= MIN_CAPACITY ? MIN_CAPACITY : 1 << (32 - Math.clz32(room - 1));
  const length = capacity * (1 + ENTRY_WORDS);
  const dictionary = allocateSized(shape, Dictionary.SIZE + (length << 2));
  if (isSentinel(dictionary)) return dictionary;
  store32(dictionary, Dictionary.length, length);
  store32(dictionary, Dictionary.capacity, capacity);
  store32(dictionary, Dictionary.count, 0);
  store32(dictionary, Dictionary.used, 0);
  store32(dictionary, Dictionary.seed, load32(State.hashSeed));
  initialize(dictionary, Dictionary.hash, NONE);
  fillWords(dictionary + Dictionary.TAIL, length, 0);
  charge(capacity);
  return dictionary;
}

/** The key must be absent, and the dictionary not full. */
export function insertEntry(dictionary: Value, key: Key, value: Value, attributes: i32): i32 {
  const entry = endOfEntries(dictionary);
  const bucket = bucketOf(dictionary, key);
  storeItem(dictionary, entry, key, Dictionary.TAIL);
  setEntryValue(dictionary, entry, value);
  setWord(dictionary, entry + 2, wordAt(dictionary, bucket) | (attributes << 1));
  setWord(dictionary, bucket, entry << NEXT_SHIFT);
  store32(dictionary, Dictionary.used, load32(dictionary, Dictionary.used) + 1);
  store32(dictionary, Dictionary.count, entryCount(dictionary) + 1);
  return entry;
}

/** Adds the entries of `from`, which `to` must lack and have room for. */
export function copyEntries(to: Value, from: Value): void {
  initialize(to, Dictionary.hash, load(from, Dictionary.hash));
  const end = endOfEntries(from);
  for (let entry = firstEntry(from); entry < end; entry += ENTRY_WORDS) {
    const key = entryKey(from, entry);
    if (key !== HOLE) insertEntry(to, key, entryValue(from, entry), entryAttributes(from, entry));
  }
}

/** A copy, word for word, whose entries all have the default attributes; or RETRY. */
export function cloneDictionary(dictionary: Value): Value {
  const bytes = Dictionary.SIZE + (lengthOf(dictionary) << 2);
  const clone = allocateSized(shapeOf(dictionary), bytes);
  if (isSentinel(clone)) return clone;
  copyWords(clone + Dictionary.length, dictionary + Dictionary.length, (bytes >> 2) - 1);
  const end = endOfEntries(clone);
  for (let entry = firstEntry(clone); entry < end; entry += ENTRY_WORDS)
    setEntryAttributes(clone, entry, Attribute.Default);
  return clone;
}

/** A copy with room for half as many again, or RETRY. */
function rehash(dictionary: Value): Value {
  const count = entryCount(dictionary);
  const copy = createDictionary(shapeOf(dictionary), count + (count >> 1) + 1);
  if (!isSentinel(copy)) copyEntries(copy, dictionary);
  return copy;
}

/** The dictionary, or the copy that must replace it, or RETRY. @inline */
export function withRoom(dictionary: Value): Value {
  return isFull(dictionary) ? rehash(dictionary) : dictionary;
}

export function removeEntry(dictionary: Value, entry: i32): void {
  let link = bucketOf(dictionary, entryKey(dictionary, entry));
  while (follow(dictionary, link) !== entry) link = follow(dictionary, link) + 2;
  const next = wordAt(dictionary, entry + 2) & ~ATTRIBUTE_MASK;
  setWord(dictionary, link, (wordAt(dictionary, link) & ATTRIBUTE_MASK) | next);
  initializeItem(dictionary, entry, HOLE, Dictionary.TAIL);
  initializeItem(dictionary, entry + 1, UNDEFINED, Dictionary.TAIL);
  store32(dictionary, Dictionary.count, entryCount(dictionary) - 1);
}

/** The dictionary, or a smaller one to replace it, so that listing keys costs no more than there are. */
export function compacted(dictionary: Value): Value {
  const capacity = load32(dictionary, Dictionary.capacity);
  if (capacity <= 32 || entryCount(dictionary) > capacity >> 3) return dictionary;
  const copy = rehash(dictionary);
  return isSentinel(copy) ? dictionary : copy;
}
