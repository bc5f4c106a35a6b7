/**
 * Hashing and interning. Interned strings never move. They sit in two open-addressed tables: the startup image's,
 * whose hashes were computed before there was a seed, and a weak one for all others.
 */

import { storeItem, tryAllocate, tryAllocateFixed } from "@flatplane/heap/kernel";
import { type i32, load32, rotateLeft, store32 } from "@flatplane/kernel-compiler/machine";
import {
  AnyString,
  FixedArray,
  HOLE,
  Latin1String,
  Roots,
  Shapes,
  SliceString,
  STATIC_END,
  STATIC_STRINGS_START,
  State,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { charge, fixedShape, initializeItem, isSentinel, lengthOf, loadAt, loadItem } from "@flatplane/layout/kernel";
import { charactersOf, type FlatString, isInterned, isSequential, unitAt, widthOf } from "./access.ts";
import { commonPrefixLength, copyCharacters, narrowestWidth } from "./characters.ts";
import { initializeString, MIN_SHARED_LENGTH, sequentialBytes } from "./create.ts";
import { forwardTo } from "./flatten.ts";

const MIN_TABLE_LENGTH = 256;

/** Of an interned string or a symbol. @inline */
export function hashOfName(name: Value): i32 {
  return load32(name, AnyString.hash);
}

/** @inline */
function mix(hash: i32, unit: i32): i32 {
  return rotateLeft(Math.imul(hash ^ unit, 0x2c1b3c6d), 13);
}

/** A positive small integer. @inline */
function finish(hash: i32): i32 {
  const spread = Math.imul(hash ^ (hash >>> 15), 0x297a2d39);
  return ((spread ^ (spread >>> 15)) & 0x1fffffff) | 0x20000000;
}

/** The image's hash for text that the image has, and otherwise the seeded one. */
function hashCharacters(characters: i32, width: i32, length: i32): i32 {
  let plain = length;
  let seeded = length ^ load32(State.hashSeed);
  for (let index = 0; index < length; index++) {
    const unit = unitAt(characters, width, index);
    plain = mix(plain, unit);
    seeded = mix(seeded, unit);
  }
  charge(length >> 2);
  const image = loadAt(Roots.imageStrings);
  if (image !== UNDEFINED && find(image, finish(plain), characters, width, length) !== UNDEFINED) return finish(plain);
  return finish(seeded);
}

/** Equal strings have equal hashes, whatever their kinds. @inline */
export function hashOfString(string: FlatString): i32 {
  const hash = hashOfName(string);
  return hash !== 0 ? hash : computeHash(string);
}

function computeHash(string: FlatString): i32 {
  const hash = hashCharacters(charactersOf(string), widthOf(string), lengthOf(string));
  store32(string, AnyString.hash, hash);
  return hash;
}

function find(table: Value, hash: i32, characters: i32, width: i32, length: i32): Value {
  const mask = lengthOf(table) - 1;
  let index = hash & mask;
  for (let step = 1; ; step++) {
    const entry = loadItem(table, index);
    if (entry === UNDEFINED) return entry;
    if (entry !== HOLE && hashOfName(entry) === hash && lengthOf(entry) === length) {
      charge(length >> 4);
      if (commonPrefixLength(entry + Latin1String.TAIL, widthOf(entry), characters, width, length) === length) {
        return entry;
      }
    }
    index = (index + step) & mask;
  }
}

function findInterned(hash: i32, characters: i32, width: i32, length: i32): Value {
  const found = find(loadAt(Roots.internedStrings), hash, characters, width, length);
  const image = loadAt(Roots.imageStrings);
  return found !== UNDEFINED || image === UNDEFINED ? found : find(image, hash, characters, width, length);
}

function insert(table: Value, string: Value): void {
  const mask = lengthOf(table) - 1;
  let index = hashOfName(string) & mask;
  for (let step = 1; loadItem(table, index) !== UNDEFINED; step++) index = (index + step) & mask;
  storeItem(table, index, string);
  store32(State.internedCount, 0, load32(State.internedCount) + 1);
}

/** Makes an empty table the current one, and gives it, or RETRY. */
function startTable(length: i32): Value {
  const table = tryAllocate(Shapes.WeakArray, FixedArray.SIZE + (length << 2));
  if (isSentinel(table)) return table;
  store32(table, FixedArray.length, length);
  for (let index = 0; index < length; index++) initializeItem(table, index, UNDEFINED);
  store32(Roots.internedStrings, 0, table);
  store32(State.internedCount, 0, 0);
  return table;
}

/** The table, with room for one more; or RETRY. Entries that have died count as used until it is rebuilt. */
function tableWithRoom(): Value {
  const old = loadAt(Roots.internedStrings);
  if (load32(State.internedCount) < lengthOf(old) >> 1) return old;
  let live = 0;
  for (let index = 0; index < lengthOf(old); index++) if (isLiveEntry(loadItem(old, index))) live++;
  let length = MIN_TABLE_LENGTH;
  while (length < live * 3) length <<= 1;
  const table = startTable(length);
  if (isSentinel(table)) return table;
  for (let index = 0; index < lengthOf(old); index++) {
    if (isLiveEntry(loadItem(old, index))) insert(table, loadItem(old, index));
  }
  charge(lengthOf(old));
  return table;
}

/** @inline */
function isLiveEntry(entry: Value): boolean {
  return entry !== UNDEFINED && entry !== HOLE;
}

function internHashed(hash: i32, characters: i32, width: i32, length: i32): Value {
  const found = findInterned(hash, characters, width, length);
  if (found !== UNDEFINED) return found;
  const table = tableWithRoom();
  if (isSentinel(table)) return table;
  const newWidth = narrowestWidth(characters, width, length);
  const string = tryAllocateFixed(fixedShape(Type.InternedLatin1 + newWidth), sequentialBytes(length, newWidth));
  if (isSentinel(string)) return string;
  initializeString(string, length);
  store32(string, AnyString.hash, hash);
  copyCharacters(string + Latin1String.TAIL, newWidth, characters, width, length);
  insert(table, string);
  return string;
}

/** The one interned string with this text, or RETRY. */
export function internCharacters(characters: i32, width: i32, length: i32): Value {
  return internHashed(hashCharacters(characters, width, length), characters, width, length);
}

/** The one interned string with this text, or RETRY. `string` forwards to it afterwards, and so is no longer flat. */
export function intern(string: FlatString): Value {
  if (isInterned(string)) return string;
  const length = lengthOf(string);
  const width = widthOf(string);
  const interned = internHashed(hashOfString(string), charactersOf(string), width, length);
  if (isSentinel(interned) || length === 0) return interned;
  // A long sequential string may be the parent of slices, so it must keep its characters.
  if (!isSequential(string)) forwardTo(string, SliceString.SIZE, interned);
  else if (length <= MIN_SHARED_LENGTH) forwardTo(string, sequentialBytes(length, width), interned);
  return interned;
}

/** Enters the strings that have fixed addresses into a new heap's table. */
export function internStaticStrings(): void {
  startTable(MIN_TABLE_LENGTH);
  for (let address = STATIC_STRINGS_START; address < STATIC_END; ) {
    const string = (address - 1) as Value;
    computeHash(string);
    insert(tableWithRoom(), string);
    address += sequentialBytes(lengthOf(string), 0);
  }
}

/** Sets the strings so far apart as the image's, so that each isolate can seed the hashes of all others. */
export function sealImageStrings(): void {
  store32(Roots.imageStrings, 0, loadAt(Roots.internedStrings));
  startTable(MIN_TABLE_LENGTH);
}
