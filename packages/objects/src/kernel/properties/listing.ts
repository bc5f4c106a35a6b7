/** Lists an object's keys in the specification's order: indices ascending, then strings, then symbols. */

import { shrinkObject, store, tryAllocate } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  EMPTY_ARRAY,
  EMPTY_ELEMENTS,
  ENTRY_WORDS,
  EXCEPTION,
  FixedArray,
  HOLE,
  JSObject,
  JSWrapper,
  KeyFilter,
  Latin1String,
  Names,
  SCRATCH,
  Shape,
  ShapeFlag,
  Shapes,
  Type,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  chargeAndPoll,
  initializeItem,
  isSentinel,
  isSmi,
  lengthOf,
  load,
  loadItem,
  shapeOf,
  smi,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import { endOfEntries, entryAttributes, entryCount, entryKey, firstEntry } from "../dictionary.ts";
import { createArrayWith } from "../elements/arrays.ts";
import { sortIndices } from "../elements/sort-indices.ts";
import { countElements, hasElements, isHoleAt, usedLength } from "../elements/stores.ts";
import { typedLength } from "../elements/typed.ts";
import { isPrivateKey, isSymbol, type Key } from "../keys.ts";
import { writeNumber } from "../numbers/text.ts";
import {
  fieldAt,
  fieldAttributes,
  fieldKey,
  hasShapeFlag,
  isSharedDictionary,
  isTypedArrayShape,
  propertyCount,
} from "../shapes/access.ts";
import { allocateFilled, copyWords, NONE } from "../storage.ts";
import { latin1CharacterString } from "../strings/access.ts";
import { copyShort } from "../strings/characters.ts";
import { initializeString, sequentialBytes } from "../strings/create.ts";
import { ABSENT, lookupIntrinsic } from "./lookup.ts";

export const ENUMERABLE_STRINGS = KeyFilter.Strings | KeyFilter.OnlyEnumerable;
const MAX_INTRINSICS = 3;
/** More than any heap has room for, and few enough that their bytes can be counted. */
const MAX_LISTED = 0x1ff00000;

/** @inline */
function passes(attributes: i32, filter: i32): boolean {
  return (filter & KeyFilter.OnlyEnumerable) === 0 || (attributes & Attribute.Enumerable) !== 0;
}

/** @inline */
function isKindWanted(name: Key, wantsSymbols: boolean): boolean {
  return isSymbol(name) ? wantsSymbols && !isPrivateKey(name) : !wantsSymbols;
}

// Each `list…` writes into a new FixedArray from `start`, and gives the index after the last key.

function listNames(object: Value, filter: i32, wantsSymbols: boolean, keys: Value, start: i32): i32 {
  const shape = shapeOf(object);
  let count = start;
  if (hasShapeFlag(shape, ShapeFlag.Dictionary)) {
    const dictionary = load(object, JSObject.properties);
    const end = endOfEntries(dictionary);
    for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
      const name = entryKey(dictionary, entry);
      if (name === HOLE || !isKindWanted(name, wantsSymbols)) continue;
      if (passes(entryAttributes(dictionary, entry), filter)) initializeItem(keys, count++, name);
    }
    return count;
  }
  for (let index = 0; index < propertyCount(shape); index++) {
    const field = fieldAt(shape, index);
    if (!isKindWanted(fieldKey(field), wantsSymbols)) continue;
    if (passes(fieldAttributes(field), filter)) initializeItem(keys, count++, fieldKey(field));
  }
  return count;
}

function listStrings(object: Value, filter: i32, keys: Value, start: i32): i32 {
  if ((filter & KeyFilter.OnlyEnumerable) !== 0) return listNames(object, filter, false, keys, start);
  const shape = shapeOf(object);
  let count = start;
  if (lookupIntrinsic(shape, Names.length) !== ABSENT) initializeItem(keys, count++, Names.length);
  if (lookupIntrinsic(shape, Names.name) !== ABSENT) initializeItem(keys, count++, Names.name);
  if (!hasShapeFlag(shape, ShapeFlag.HasPrototype)) return listNames(object, filter, false, keys, count);
  // `prototype` was made just after `length` and `name`, which may have become ordinary properties since.
  const end = listNames(object, filter, false, keys, count + 1);
  if (!hasShapeFlag(shape, ShapeFlag.LazyNames | ShapeFlag.LostLength)) initializeItem(keys, count++, Names.length);
  if (!hasShapeFlag(shape, ShapeFlag.LazyNames | ShapeFlag.LostName)) initializeItem(keys, count++, Names.name);
  initializeItem(keys, count, Names.prototype);
  return end;
}

/** How many indices from zero the object has by its nature. */
function exoticLength(object: Value): i32 {
  if (isTypedArrayShape(shapeOf(object))) return Math.max(0, typedLength(object));
  return typeOf(object) === Type.JSStringWrapper ? lengthOf(load(object, JSWrapper.value)) : 0;
}

function listIndices(object: Value, filter: i32, keys: Value): i32 {
  const first = exoticLength(object);
  for (let index = 0; index < first; index++) initializeItem(keys, index, smi(index));
  let count = first;
  const elements = load(object, JSObject.elements);
  if (shapeOf(elements) !== Shapes.IndexDictionary) {
    const length = usedLength(object);
    for (let index = 0; index < length; index++)
      if (!isHoleAt(elements, index)) initializeItem(keys, count++, smi(index));
    return count;
  }
  const end = endOfEntries(elements);
  for (let entry = firstEntry(elements); entry < end; entry += ENTRY_WORDS) {
    const key = entryKey(elements, entry);
    if (key !== HOLE && passes(entryAttributes(elements, entry), filter)) initializeItem(keys, count++, key);
  }
  sortIndices(keys, first, count);
  return count;
}

/** Gives the keys, RETRY or EXCEPTION. */
function spellIndices(keys: Value, count: i32): Value {
  for (let index = 0; index < count; index++) {
    const key = loadItem(keys, index);
    if (isSmi(key) && smiValue(key) < 10) {
      initializeItem(keys, index, latin1CharacterString(0x30 + smiValue(key)));
      continue;
    }
    const length = writeNumber(key, SCRATCH);
    const string = tryAllocate(Shapes.Latin1String, sequentialBytes(length, 0));
    if (isSentinel(string)) return string;
    initializeString(string, length);
    copyShort(string + Latin1String.TAIL, SCRATCH, length);
    initializeItem(keys, index, string);
    if (chargeAndPoll(4)) return EXCEPTION;
  }
  return keys;
}

function nameCount(object: Value): i32 {
  const shape = shapeOf(object);
  return hasShapeFlag(shape, ShapeFlag.Dictionary)
    ? entryCount(load(object, JSObject.properties))
    : propertyCount(shape);
}

/** A FixedArray of the enumerable names that are strings, which nobody may change; or RETRY. @inline */
export function enumerableNames(object: Value): Value {
  const cached = load(shapeOf(object), Shape.enumerableKeys);
  return cached !== NONE ? cached : listEnumerableNames(object);
}

function listEnumerableNames(object: Value): Value {
  const shape = shapeOf(object);
  const all = allocateFilled(Shapes.FixedArray, nameCount(object), HOLE);
  if (isSentinel(all)) return all;
  const count = listNames(object, ENUMERABLE_STRINGS, false, all, 0);
  let names = all;
  if (count === 0) names = EMPTY_ARRAY;
  else if (count < lengthOf(all)) {
    shrinkObject(all, FixedArray.SIZE + (lengthOf(all) << 2), FixedArray.SIZE + (count << 2));
    store32(all, FixedArray.length, count);
  }
  if (!isSharedDictionary(shape)) store(shape, Shape.enumerableKeys, names);
  return names;
}

/** @inline */
export function hasIndices(object: Value): boolean {
  if (load(object, JSObject.elements) !== EMPTY_ELEMENTS && hasElements(object)) return true;
  return hasShapeFlag(shapeOf(object), ShapeFlag.HiddenElements) && exoticLength(object) !== 0;
}

function copyOfNames(names: Value): Value {
  const count = lengthOf(names);
  if (count === 0) return createArrayWith(EMPTY_ELEMENTS, 0);
  const keys = allocateFilled(Shapes.FixedArray, count, HOLE);
  if (isSentinel(keys)) return keys;
  copyWords(keys + FixedArray.TAIL, names + FixedArray.TAIL, count);
  return createArrayWith(keys, count);
}

/** A new array of the own keys that pass a KeyFilter. May be RETRY or EXCEPTION. */
export function ownKeys(object: Value, filter: i32): Value {
  const wantsStrings = (filter & KeyFilter.Strings) !== 0;
  const withIndices = wantsStrings && (filter & KeyFilter.WithoutIndices) === 0 && hasIndices(object);
  if (filter === ENUMERABLE_STRINGS && !withIndices && !hasShapeFlag(shapeOf(object), ShapeFlag.Dictionary)) {
    return copyOfNames(enumerableNames(object));
  }
  let room = nameCount(object) + MAX_INTRINSICS;
  if (withIndices) room += countElements(object) + exoticLength(object);
  const keys = allocateFilled(Shapes.FixedArray, Math.min(room, MAX_LISTED), HOLE);
  if (isSentinel(keys)) return keys;
  charge(room);
  let count = 0;
  if (withIndices) {
    count = listIndices(object, filter, keys);
    const spelled = (filter & KeyFilter.IndicesAsNumbers) !== 0 ? keys : spellIndices(keys, count);
    if (isSentinel(spelled)) return spelled;
  }
  if (wantsStrings) count = listStrings(object, filter, keys, count);
  if ((filter & KeyFilter.Symbols) !== 0) count = listNames(object, filter, true, keys, count);
  return createArrayWith(keys, count);
}
