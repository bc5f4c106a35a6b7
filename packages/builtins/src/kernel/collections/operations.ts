/** What Map's and Set's methods do to their tables. Whatever takes a key may give RETRY. */

import { store } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  FALSE,
  type Field,
  JSCollection,
  Library,
  SCRATCH,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { booleanValue, callLibrary, isSentinel, libraryValue, load, typeOf } from "@flatplane/layout/kernel";
import { append, createArrayFrom } from "@flatplane/objects/kernel";
import { createIterator } from "../iterators.ts";
import { canonicalKey, hashOfKey } from "./hash.ts";
import {
  addEntry,
  copyTable,
  createTable,
  Entry,
  findEntry,
  isFull,
  MAX_TABLE_CAPACITY,
  MIN_CAPACITY,
  removeEntry,
  replaceTable,
  Table,
  tableCapacity,
  tableCount,
  tableHash,
  tableOf,
  valueAt,
} from "./ordered-table.ts";

const MAX_UNSHRUNK_CAPACITY = 64;

/** @inline */
function positionOf(collection: Value, key: Value): i32 {
  return findEntry(tableOf(collection), key, tableHash(hashOfKey(key)));
}

/** Gives a new collection its table, or empties one that has a table. */
export function clearCollection(collection: Value): Value {
  const table = createTable(MIN_CAPACITY);
  if (isSentinel(table)) return table;
  const old = tableOf(collection);
  if (old === UNDEFINED) {
    store(collection, JSCollection.table, table);
  } else {
    // No entry counts as passed, so every iterator starts afresh.
    store32(old, Table.end, 0);
    replaceTable(collection, table);
  }
  return collection;
}

/** For a collection that no iterator has seen. */
export function copyCollection(to: Value, from: Value): Value {
  const table = copyTable(tableOf(from), tableCapacity(tableOf(from)));
  if (isSentinel(table)) return table;
  store(to, JSCollection.table, table);
  return to;
}

/** @inline */
export function collectionSize(collection: Value): Value {
  return load(tableOf(collection), Table.count as Field);
}

/** Gives `absent` for a key that is not there. @inline */
export function collectionGet(collection: Value, given: Value, absent: Value): Value {
  const key = canonicalKey(given);
  if (isSentinel(key)) return key;
  const position = positionOf(collection, key);
  return position === 0 ? absent : valueAt(tableOf(collection), position);
}

export function collectionHas(collection: Value, given: Value): Value {
  const key = canonicalKey(given);
  return isSentinel(key) ? key : booleanValue(positionOf(collection, key) !== 0);
}

/** Makes room in a full table, by dropping deleted entries if they are half of it. */
function growTable(collection: Value): Value {
  const table = tableOf(collection);
  const capacity = tableCapacity(table) << (tableCount(table) << 1 > tableCapacity(table) ? 1 : 0);
  if (capacity > MAX_TABLE_CAPACITY) return callLibrary(Library.ThrowCollectionFull, collection);
  const successor = copyTable(table, capacity);
  if (!isSentinel(successor)) replaceTable(collection, successor);
  return successor;
}

/** Gives the collection. A Set's value is its key, so that it iterates as a Map does. @inline */
function insert(collection: Value, given: Value, value: Value, isSet: boolean): Value {
  const key = canonicalKey(given);
  if (isSentinel(key)) return key;
  const hash = tableHash(hashOfKey(key));
  let table = tableOf(collection);
  const position = findEntry(table, key, hash);
  if (position !== 0) {
    if (!isSet) store(table, (position + Entry.value) as Field, value);
    return collection;
  }
  if (isFull(table)) {
    table = growTable(collection);
    if (isSentinel(table)) return table;
  }
  addEntry(table, key, isSet ? key : value, hash);
  return collection;
}

export function mapSet(map: Value, key: Value, value: Value): Value {
  return insert(map, key, value, false);
}

export function setAdd(set: Value, key: Value): Value {
  return insert(set, key, key, true);
}

export function collectionDelete(collection: Value, given: Value): Value {
  const key = canonicalKey(given);
  if (isSentinel(key)) return key;
  const table = tableOf(collection);
  const position = positionOf(collection, key);
  if (position === 0) return FALSE;
  removeEntry(table, position);
  const capacity = tableCapacity(table);
  if (capacity > MAX_UNSHRUNK_CAPACITY && tableCount(table) < capacity >> 3) {
    const successor = copyTable(table, capacity >> 2);
    if (!isSentinel(successor)) replaceTable(collection, successor);
  }
  return TRUE;
}

export function createCollectionIterator(collection: Value, kind: i32): Value {
  const isMap = typeOf(collection) === Type.JSMap;
  const shape = isMap ? libraryValue(Library.MapIteratorShape) : libraryValue(Library.SetIteratorShape);
  return createIterator(shape, tableOf(collection), kind);
}

/** Appends to the list that a Map has under a key, which it makes if need be. */
export function addToGroup(groups: Value, key: Value, value: Value): Value {
  const group = collectionGet(groups, key, UNDEFINED);
  if (isSentinel(group)) return group;
  if (group !== UNDEFINED) return append(group, value);
  store32(SCRATCH, 0, value);
  return mapSet(groups, key, createArrayFrom(SCRATCH, 1));
}
