/** Adding, redefining and deleting elements, and the choice between a fast store and a dictionary. */

import { setShape, store, storeItem } from "@flatplane/heap/kernel";
import { type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Alias,
  Attribute,
  ENTRY_WORDS,
  Environment,
  HOLE,
  JSArray,
  JSObject,
  ShapeFlag,
  Shapes,
  State,
  Type,
  type Value,
} from "@flatplane/layout";
import { charge, hasShape, isSentinel, lengthOf, load, loadItem, shapeOf, smi, typeOf } from "@flatplane/layout/kernel";
import {
  compacted,
  createDictionary,
  endOfEntries,
  entryAttributes,
  entryCount,
  entryKey,
  entryValue,
  findIndex,
  firstEntry,
  insertEntry,
  isFull,
  removeEntry,
  setEntryAttributes,
  setEntryValue,
  withRoom,
} from "../dictionary.ts";
import { indexOfKey, type Key } from "../keys.ts";
import { toU32Value } from "../numbers/boxing.ts";
import { noteElements } from "../properties/prototypes.ts";
import { hasShapeFlag } from "../shapes/access.ts";
import {
  allocateElements,
  closeElements,
  countElements,
  elementsShapeFor,
  fillHoles,
  grownCapacity,
  hasElements,
  isFastElements,
  isHoleAt,
  loadDoubleElement,
  MAX_FAST_CAPACITY,
  resolveAlias,
  storeFastElement,
  tryBoxAmong,
  usedLength,
  widenElements,
  writeElement,
} from "./stores.ts";

/** A fast store grows across a gap only while it stays this small, or one part in SPARSE of it is used. */
const SMALL_ARRAY = 1024;
const SMALL_OBJECT = 128;
const SPARSE = 16;
/** A dictionary becomes fast again when one index in this many is used. */
const DENSE = 6;

/** Gives the dictionary, or RETRY. */
export function makeIndexDictionary(object: Value): Value {
  const elements = load(object, JSObject.elements);
  const shape = shapeOf(elements);
  if (shape === Shapes.IndexDictionary) return elements;
  const count = countElements(object);
  const dictionary = createDictionary(Shapes.IndexDictionary, count + 1);
  if (isSentinel(dictionary)) return dictionary;
  const attributes = shape === Shapes.FrozenElements ? Attribute.Enumerable : Attribute.Default;
  const length = usedLength(object);
  for (let index = 0; index < length; index++) {
    if (isHoleAt(elements, index)) continue;
    const isDouble = shape === Shapes.DoubleArray;
    const value = isDouble ? tryBoxAmong(loadDoubleElement(elements, index), count) : loadItem(elements, index);
    if (isSentinel(value)) return value;
    insertEntry(dictionary, smi(index), value, attributes);
  }
  store(object, JSObject.elements, dictionary);
  return dictionary;
}

/** Unsigned; 0 for what is not an array. @inline */
function arrayLengthOf(object: Value): i32 {
  return typeOf(object) === Type.JSArray ? indexOfKey(load(object, JSArray.length)) : 0;
}

/** Goes back to a fast store that has room for `index`, if the elements are plain and dense, and memory allows. */
function tryMakeFast(object: Value, index: i32): void {
  if (hasShapeFlag(shapeOf(object), ShapeFlag.NonExtensible | ShapeFlag.ReadOnlyIntrinsic)) return;
  const dictionary = load(object, JSObject.elements);
  const limit = Math.min(MAX_FAST_CAPACITY, DENSE * (entryCount(dictionary) + 1));
  if (!lessUnsigned(index, limit) || !lessUnsigned(arrayLengthOf(object), limit)) return;
  let length = Math.max(index + 1, arrayLengthOf(object));
  let shape = Shapes.SmiElements;
  const end = endOfEntries(dictionary);
  charge(end);
  for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
    const key = entryKey(dictionary, entry);
    if (key === HOLE) continue;
    const value = entryValue(dictionary, entry);
    if (entryAttributes(dictionary, entry) !== Attribute.Default || hasShape(value, Shapes.Alias)) return;
    if (!lessUnsigned(indexOfKey(key), limit)) return;
    length = Math.max(length, indexOfKey(key) + 1);
    shape = elementsShapeFor(shape, value);
  }
  const elements = allocateElements(shape, grownCapacity(length));
  if (isSentinel(elements)) return;
  for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
    const key = entryKey(dictionary, entry);
    if (key !== HOLE) writeElement(elements, indexOfKey(key), entryValue(dictionary, entry));
  }
  store(object, JSObject.elements, elements);
}

function staysFast(object: Value, index: i32): boolean {
  if (!lessUnsigned(index, MAX_FAST_CAPACITY)) return false;
  const capacity = lengthOf(load(object, JSObject.elements));
  const isArray = typeOf(object) === Type.JSArray;
  if (index < capacity || index < (isArray ? SMALL_ARRAY : SMALL_OBJECT)) return true;
  // A queue kept in an object, whose old indices are deleted, must not grow without end.
  return (isArray && index === capacity) || (countElements(object) + 1) * SPARSE > index;
}

/** The index must be absent. Gives the value, or RETRY. */
export function addElement(object: Value, key: Key, value: Value, attributes: i32): Value {
  const index = indexOfKey(key);
  const isPlain = attributes === Attribute.Default;
  noteElements(shapeOf(object));
  const old = load(object, JSObject.elements);
  if (isPlain && shapeOf(old) === Shapes.IndexDictionary && isFull(old)) tryMakeFast(object, index);
  if (isPlain && isFastElements(load(object, JSObject.elements)) && staysFast(object, index)) {
    const result = storeFastElement(object, index, value);
    if (isSentinel(result)) return result;
  } else {
    let dictionary = makeIndexDictionary(object);
    if (!isSentinel(dictionary)) dictionary = withRoom(dictionary);
    if (isSentinel(dictionary)) return dictionary;
    store(object, JSObject.elements, dictionary);
    insertEntry(dictionary, key, value, attributes);
  }
  if (typeOf(object) === Type.JSArray && !lessUnsigned(index, arrayLengthOf(object))) {
    store(object, JSArray.length, toU32Value((index + 1) | 0));
  }
  return value;
}

/** @inline */
function writeAlias(alias: Value, value: Value): void {
  storeItem(load(alias, Alias.environment), load32(alias, Alias.slot), value, Environment.TAIL);
}

/** The index must be present. Gives the value, or RETRY. */
export function redefineElement(object: Value, key: Key, value: Value, attributes: i32): Value {
  const index = indexOfKey(key);
  const elements = load(object, JSObject.elements);
  if (attributes === Attribute.Default && isFastElements(elements)) return storeFastElement(object, index, value);
  if (attributes === Attribute.Default && shapeOf(elements) === Shapes.AliasedElements) {
    if (hasShape(loadItem(elements, index), Shapes.Alias)) writeAlias(loadItem(elements, index), value);
    else storeItem(elements, index, value);
    return value;
  }
  const dictionary = makeIndexDictionary(object);
  if (isSentinel(dictionary)) return dictionary;
  const entry = findIndex(dictionary, index);
  const old = entryValue(dictionary, entry);
  const isAlias = hasShape(old, Shapes.Alias);
  if (isAlias && (attributes & Attribute.Accessor) === 0) writeAlias(old, value);
  if (!isAlias || (attributes & Attribute.Writable) === 0) setEntryValue(dictionary, entry, value);
  setEntryAttributes(dictionary, entry, attributes);
  return value;
}

/** `position` is an index or, in a dictionary, an entry. */
export function deleteElement(object: Value, position: i32): void {
  const elements = load(object, JSObject.elements);
  if (shapeOf(elements) === Shapes.IndexDictionary) {
    removeEntry(elements, position);
    store(object, JSObject.elements, compacted(elements));
  } else {
    fillHoles(elements, position, position + 1);
    if (typeOf(object) === Type.JSObject && lengthOf(elements) > SMALL_OBJECT) noteDeletion(object, lengthOf(elements));
  }
}

/** Now and then gives up a store that is mostly holes, so that listing keys costs no more than there are. */
function noteDeletion(object: Value, capacity: i32): void {
  const deletions = load32(State.deletions) + 1;
  const isDue = deletions > capacity >> 3;
  store32(State.deletions, 0, isDue ? 0 : deletions);
  if (isDue && countElements(object) <= capacity >> 3) makeIndexDictionary(object);
}

/** Leaves a store that no fast path adds to, whose elements lack the `removed` attributes. Gives it, or RETRY. */
export function restrictElements(object: Value, removed: i32): Value {
  const old = load(object, JSObject.elements);
  if (shapeOf(old) === Shapes.FrozenElements) return old;
  if (!hasElements(object)) {
    closeElements(object);
    return load(object, JSObject.elements);
  }
  const freezes = (removed & Attribute.Writable) !== 0;
  if (freezes && isFastElements(old)) {
    const elements = widenElements(object, Shapes.FixedArray);
    if (!isSentinel(elements)) setShape(elements, Shapes.FrozenElements);
    return elements;
  }
  const dictionary = makeIndexDictionary(object);
  if (isSentinel(dictionary)) return dictionary;
  const end = endOfEntries(dictionary);
  charge(end >> 2);
  for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
    setEntryAttributes(dictionary, entry, entryAttributes(dictionary, entry) & ~removed);
    if (freezes) setEntryValue(dictionary, entry, resolveAlias(entryValue(dictionary, entry)));
  }
  return dictionary;
}
