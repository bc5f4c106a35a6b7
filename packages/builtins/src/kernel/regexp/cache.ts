/** The realm's Patterns by source and flags, so that a literal or `new RegExp` in a loop compiles once. */

import { shrinkObject, store, storeItem } from "@flatplane/heap/kernel";
import { type i32, load32, matchBytes, store32 } from "@flatplane/kernel-compiler/machine";
import { ByteArray, SCRATCH, Shapes, State, TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import {
  charge,
  initialize,
  isSentinel,
  isSmi,
  lengthOf,
  load,
  loadItem,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  allocateFilled,
  charactersOf,
  codeUnitAt,
  type FlatString,
  hashOfName,
  sequentialBytes,
  widthOf,
} from "@flatplane/objects/kernel";
import { draftBytesFor, MAX_DRAFTED_LENGTH, writeDraft } from "@flatplane/regexp/kernel";
import { tryAllocateBytes } from "../bulk.ts";
import { matching } from "./match.ts";
import { createRecord, Matching, Pattern } from "./records.ts";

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
    const table = allocateFilled(Shapes.FixedArray, slots, smi(0));
    if (isSentinel(table)) return table;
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

/** The bits of the flags, or -1 unless each is in `known`, which has one letter for each bit, and none is repeated. */
function readFlags(letters: FlatString, known: FlatString): i32 {
  let flags = 0;
  for (let index = 0; index < lengthOf(letters); index++) {
    const flag = matchBytes(charactersOf(known), codeUnitAt(letters, index)) & ((1 << lengthOf(known)) - 1);
    if (flag === 0 || (flags & flag) !== 0) return -1;
    flags |= flag;
  }
  return flags;
}

/** As `addPattern`, for strings that nobody has checked, if the kernel can draft the program; or undefined. */
export function addDraftedPattern(source: Value, letters: Value, known: FlatString): Value {
  const flags = (widthOf(source) | widthOf(letters)) === 0 ? readFlags(letters, known) : -1;
  if (flags < 0 || lengthOf(source) > MAX_DRAFTED_LENGTH || load32(State.regExpHeat) === 0) return UNDEFINED;
  const room = draftBytesFor(lengthOf(source));
  const program = tryAllocateBytes(room);
  if (isSentinel(program)) return program;
  charge(4 * lengthOf(source));
  const bytes = writeDraft(program + ByteArray.TAIL, SCRATCH, charactersOf(source), lengthOf(source), flags);
  if (bytes < 0) return UNDEFINED;
  shrinkObject(program, ByteArray.SIZE + room, ByteArray.SIZE + bytes);
  store32(program, ByteArray.length, bytes);
  const pattern = addPattern(source, letters, flags);
  if (isSentinel(pattern)) return pattern;
  initialize(pattern, Pattern.program, program);
  initialize(pattern, Pattern.isDraft, TRUE);
  weighPatternCache(bytes);
  return pattern;
}
