/** The tables of WeakMap and WeakSet, which are probed linearly, and the cells of WeakRef and FinalizationRegistry. */

import { allocate, store, storeItem, tryAllocate } from "@flatplane/heap/kernel";
import { fill16, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  EphemeronTable,
  HOLE,
  JSCollection,
  JSSymbol,
  Roots,
  Shapes,
  SymbolFlag,
  UNDEFINED,
  type Value,
  WeakCell,
} from "@flatplane/layout";
import {
  charge,
  hasShape,
  initialize,
  initializeItem,
  isReceiver,
  isSentinel,
  lengthOf,
  load,
  loadAt,
  loadItem,
} from "@flatplane/layout/kernel";
import { hashOfKey } from "./hash.ts";
import { tableOf } from "./ordered-table.ts";

const MIN_PAIRS = 8;

/** https://tc39.es/ecma262/#sec-canbeheldweakly @inline */
export function canBeHeldWeakly(value: Value): boolean {
  return (
    isReceiver(value) ||
    (hasShape(value, Shapes.Symbol) && (load32(value, JSSymbol.flags) & SymbolFlag.Registered) === 0)
  );
}

/** @inline */
function itemOf(table: Value, index: i32): Value {
  return loadItem(table, index, EphemeronTable.TAIL);
}

/** The index of the key, or of the unused pair that ends its search. */
function probe(table: Value, key: Value, hash: i32): i32 {
  const mask = lengthOf(table) - 1;
  let index = (hash << 1) & mask;
  while (itemOf(table, index) !== key && itemOf(table, index) !== UNDEFINED) {
    index = (index + 2) & mask;
    charge(1);
  }
  return index;
}

/** -1 when the key is absent. @inline */
function indexOfKey(table: Value, key: Value): i32 {
  if (table === UNDEFINED || !canBeHeldWeakly(key)) return -1;
  const index = probe(table, key, hashOfKey(key));
  return itemOf(table, index) === key ? index : -1;
}

/** A new key takes the first deleted pair on its way, or adding and deleting it would make that way ever longer. */
function putPair(table: Value, key: Value, value: Value): void {
  const hash = hashOfKey(key);
  let index = probe(table, key, hash);
  if (itemOf(table, index) !== key) {
    const mask = lengthOf(table) - 1;
    index = (hash << 1) & mask;
    while (isLive(itemOf(table, index))) index = (index + 2) & mask;
    if (itemOf(table, index) === UNDEFINED) store32(table, EphemeronTable.used, load32(table, EphemeronTable.used) + 1);
    storeItem(table, index, key, EphemeronTable.TAIL);
  }
  storeItem(table, index + 1, value, EphemeronTable.TAIL);
}

/** @inline */
function isLive(key: Value): boolean {
  return key !== UNDEFINED && key !== HOLE;
}

/** A table that the live pairs of `old` fill by a third at most. May be RETRY. */
function rebuild(old: Value): Value {
  const oldLength = old === UNDEFINED ? 0 : lengthOf(old);
  let live = 0;
  for (let index = 0; index < oldLength; index += 2) if (isLive(itemOf(old, index))) live++;
  let length = MIN_PAIRS << 1;
  while (length < live * 6) length <<= 1;
  const table = tryAllocate(Shapes.EphemeronTable, EphemeronTable.SIZE + (length << 2));
  if (isSentinel(table)) return table;
  store32(table, EphemeronTable.length, length);
  store32(table, EphemeronTable.used, 0);
  for (let at = 0; at < length << 2; at += 16) fill16(table + EphemeronTable.TAIL + at, UNDEFINED);
  for (let index = 0; index < oldLength; index += 2) {
    if (isLive(itemOf(old, index))) putPair(table, itemOf(old, index), itemOf(old, index + 1));
  }
  charge(oldLength);
  return table;
}

export function weakGet(collection: Value, key: Value, absent: Value): Value {
  const index = indexOfKey(tableOf(collection), key);
  return index < 0 ? absent : itemOf(tableOf(collection), index + 1);
}

/** The collection, or RETRY. */
export function weakSet(collection: Value, key: Value, value: Value): Value {
  let table = tableOf(collection);
  // `used` counts pairs and the length items, so this is two thirds full.
  if (table === UNDEFINED || load32(table, EphemeronTable.used) * 3 >= lengthOf(table)) {
    table = rebuild(table);
    if (isSentinel(table)) return table;
    store(collection, JSCollection.table, table);
  }
  putPair(table, key, value);
  return collection;
}

export function weakDelete(collection: Value, key: Value): boolean {
  const table = tableOf(collection);
  const index = indexOfKey(table, key);
  if (index < 0) return false;
  initializeItem(table, index, HOLE, EphemeronTable.TAIL);
  initializeItem(table, index + 1, HOLE, EphemeronTable.TAIL);
  return true;
}

export function createWeakCell(target: Value, registry: Value, held: Value): Value {
  const cell = allocate(Shapes.WeakCell, WeakCell.SIZE);
  initialize(cell, WeakCell.target, target);
  initialize(cell, WeakCell.registry, registry);
  initialize(cell, WeakCell.held, held);
  initialize(cell, WeakCell.next, UNDEFINED);
  return cell;
}

/** A registered cell whose target the collector found dead, or undefined. */
export function takeClearedCell(): Value {
  const cell = loadAt(Roots.clearedWeakCells);
  if (cell === UNDEFINED) return cell;
  store32(Roots.clearedWeakCells, 0, load(cell, WeakCell.next));
  initialize(cell, WeakCell.next, UNDEFINED);
  return cell;
}

/** The Set of what WeakRefs gave out since the job queue was last empty, or undefined. */
export function keptObjects(): Value {
  return loadAt(Roots.keptObjects);
}

export function setKeptObjects(set: Value): void {
  store32(Roots.keptObjects, 0, set);
}
