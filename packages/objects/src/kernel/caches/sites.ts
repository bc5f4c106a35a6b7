/** Where handlers are kept: in a site's feedback for a few shapes, and then in one table that all sites share. */

import { storeItem } from "@flatplane/heap/kernel";
import { type i32, load32, loadU8, store8, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Feedback,
  FixedArray,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  MEGAMORPHIC,
  PropertySite,
  Roots,
  Shape,
  Shapes,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  currentRealm,
  initializeItem,
  isSentinel,
  isSmi,
  lengthOf,
  loadAt,
  loadItem,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import type { Key } from "../keys.ts";
import { allocateFilled, NONE } from "../storage.ts";
import { traceCache } from "../trace.ts";

const MAX_POLYMORPHISM = 6;
const UNSHARED_MISSES = 4;

/** The table is rows of shape, name, purpose and handler, and then a count of the rows written. */
const ROW_WORDS = 4;
const MIN_ROWS = 256;
const MAX_ROWS = 16384;

/** `site` is the Feedback plus four times the slot. @inline */
export function siteWord(site: i32, word: i32): Value {
  return load32(site, Feedback.TAIL + 4 * word) as Value;
}

/** @inline */
export function siteAt(feedback: Value, slot: i32): i32 {
  return feedback + (slot << 2);
}

/** Adds ElementFeedback. @inline */
export function recordElements(site: i32, bits: i32): void {
  store32(site, Feedback.TAIL + 4 * PropertySite.elements, siteWord(site, PropertySite.elements) | bits);
}

/** The shape that caches know a heap object by: all strings have the same. @inline */
export function cacheShapeOf(object: Value): Value {
  return Math.max(shapeOf(object), LAST_STRING_SHAPE) as Value;
}

/** @inline */
export function cacheShapeOfValue(value: Value): Value {
  return isSmi(value) ? Shapes.HeapNumber : cacheShapeOf(value);
}

/** A primitive's shape does not say which realm's prototype it has. @inline */
function purposeOf(shape: Value, access: i32): Value {
  return shape <= LAST_FIXED_SHAPE ? currentRealm() : smi(access);
}

/** Shapes and names never move, so their addresses serve as hashes. @inline */
function rowOf(table: Value, shape: Value, name: Key, access: i32): i32 {
  const hash = Math.imul(shape ^ (name << 7), 0x2c1b3c6d) >> 14;
  return (hash + access * ROW_WORDS) & (lengthOf(table) - 1 - ROW_WORDS);
}

/** @inline */
function findSharedHandler(shape: Value, name: Key, access: i32): Value {
  const table = loadAt(Roots.megamorphicTable);
  if (table === UNDEFINED) return NONE;
  const row = (table + (rowOf(table, shape, name, access) << 2)) as Value;
  const matches =
    loadItem(row, 0) === shape && loadItem(row, 1) === name && loadItem(row, 2) === purposeOf(shape, access);
  return matches ? (load32(row, FixedArray.TAIL + 12) as Value) : NONE;
}

/** The table, replaced by a larger one when it has been written about as often as it has rows. */
function sharedTable(): Value {
  const table = loadAt(Roots.megamorphicTable);
  let rows = MIN_ROWS;
  if (table !== UNDEFINED) {
    const last = lengthOf(table) - 1;
    const writes = smiValue(loadItem(table, last));
    rows = last >> 2;
    if (rows === MAX_ROWS) return table;
    initializeItem(table, last, smi(writes + 1));
    if (writes !== rows) return table;
    rows <<= 2;
  }
  const larger = allocateFilled(Shapes.FixedArray, rows * ROW_WORDS + 1, NONE);
  if (isSentinel(larger)) return table;
  store32(Roots.megamorphicTable, 0, larger);
  return larger;
}

function shareHandler(shape: Value, name: Key, access: i32, handler: Value): void {
  const table = sharedTable();
  const row = rowOf(table, shape, name, access);
  storeItem(table, row, shape);
  storeItem(table, row + 1, name);
  storeItem(table, row + 2, purposeOf(shape, access));
  storeItem(table, row + 3, handler);
}

/** The site's handler for a shape, or NONE. @inline */
export function findHandler(site: i32, shape: Value, name: Key, access: i32): Value {
  const state = siteWord(site, PropertySite.shape);
  if (state === shape) return siteWord(site, PropertySite.handler);
  if (state === MEGAMORPHIC) return findSharedHandler(shape, name, access);
  if (state === NONE || shapeOf(state) !== Shapes.FixedArray) return NONE;
  for (let index = 0; index < 2 * MAX_POLYMORPHISM; index += 2) {
    if (loadItem(state, index) === shape) return loadItem(state, index + 1);
  }
  return NONE;
}

/** Whether a site that has just missed should do without a handler: many a shape is made, used once and dropped. */
export function isTooSoonToShare(site: i32, shape: Value): boolean {
  const misses = loadU8(shape, Shape.sharedMisses);
  if (siteWord(site, PropertySite.shape) !== MEGAMORPHIC || misses === UNSHARED_MISSES) return false;
  store8(shape, Shape.sharedMisses, misses + 1);
  return true;
}

function makeMegamorphic(feedback: Value, slot: i32): void {
  initializeItem(feedback, slot + PropertySite.shape, MEGAMORPHIC as Value, Feedback.TAIL);
  initializeItem(feedback, slot + PropertySite.handler, NONE, Feedback.TAIL);
}

/** Gives the site a handler for a shape, in place of any that it had. */
export function keepHandler(feedback: Value, slot: i32, shape: Value, name: Key, access: i32, handler: Value): void {
  const before = loadItem(feedback, slot, Feedback.TAIL);
  placeHandler(feedback, slot, shape, name, access, handler);
  traceCache(feedback, slot, before, shape, name);
}

/** @inline */
function placeHandler(feedback: Value, slot: i32, shape: Value, name: Key, access: i32, handler: Value): void {
  let state = loadItem(feedback, slot, Feedback.TAIL);
  if (state === NONE || state === shape) {
    storeItem(feedback, slot + PropertySite.shape, shape, Feedback.TAIL);
    storeItem(feedback, slot + PropertySite.handler, handler, Feedback.TAIL);
    return;
  }
  if (state !== MEGAMORPHIC) {
    if (shapeOf(state) !== Shapes.FixedArray) {
      const pairs = allocateFilled(Shapes.FixedArray, 2 * MAX_POLYMORPHISM, NONE);
      initializeItem(pairs, 0, state);
      initializeItem(pairs, 1, loadItem(feedback, slot + PropertySite.handler, Feedback.TAIL));
      initializeItem(feedback, slot + PropertySite.handler, NONE, Feedback.TAIL);
      storeItem(feedback, slot + PropertySite.shape, pairs, Feedback.TAIL);
      state = pairs;
    }
    for (let index = 0; index < 2 * MAX_POLYMORPHISM; index += 2) {
      if (loadItem(state, index) !== shape && loadItem(state, index) !== NONE) continue;
      storeItem(state, index, shape);
      storeItem(state, index + 1, handler);
      return;
    }
    makeMegamorphic(feedback, slot);
  }
  shareHandler(shape, name, access, handler);
}

/** Readies a keyed site to be used as a named one. With a second name, it goes megamorphic. @inline */
export function recordName(feedback: Value, slot: i32, name: Key): void {
  const seen = loadItem(feedback, slot + PropertySite.key, Feedback.TAIL);
  if (seen !== name && seen !== MEGAMORPHIC) recordNewName(feedback, slot, name);
}

function recordNewName(feedback: Value, slot: i32, name: Key): void {
  const isFirst = loadItem(feedback, slot + PropertySite.key, Feedback.TAIL) === NONE;
  storeItem(feedback, slot + PropertySite.key, isFirst ? name : (MEGAMORPHIC as Value), Feedback.TAIL);
  if (isFirst) return;
  const before = loadItem(feedback, slot, Feedback.TAIL);
  makeMegamorphic(feedback, slot);
  traceCache(feedback, slot, before, NONE, name);
}
