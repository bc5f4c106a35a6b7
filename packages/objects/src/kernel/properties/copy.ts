/** The common cases of spreading, `Object.assign`, `Object.values` and `Object.entries`. */

import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  CALL_OUT,
  Dictionary,
  ENTRY_WORDS,
  EXCEPTION,
  FALSE,
  HOLE,
  JSArray,
  JSObject,
  KeyFilter,
  ShapeFlag,
  Shapes,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  chargeAndPoll,
  hasType,
  initializeItem,
  isSentinel,
  isString,
  load,
  loadItem,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import { entryAttributes, entryKey, firstEntry } from "../dictionary.ts";
import { createArrayWith } from "../elements/arrays.ts";
import { isPrivateKey, isSymbol, type Key } from "../keys.ts";
import { fieldAt, fieldAttributes, fieldKey, hasShapeFlag, isExtensible, propertyCount } from "../shapes/access.ts";
import { readField } from "../shapes/fields.ts";
import { allocateFilled } from "../storage.ts";
import { isInterned } from "../strings/access.ts";
import { createDataProperty, setProperty } from "./access.ts";
import { readEntry } from "./cells.ts";
import { cloneTable } from "./clone.ts";
import { addNamed } from "./define.ts";
import { hasIndices, ownKeys } from "./listing.ts";
import { foundValue, ownAttributes } from "./lookup.ts";

/** What one call may copy with no poll, and what it may make pairs for. */
const MAX_COPIED = 1 << 16;
const MAX_PAIRS = 2048;

/** @inline */
function isDictionary(shape: Value): boolean {
  return hasShapeFlag(shape, ShapeFlag.Dictionary);
}

/** How many places there are for its properties, in order: fields, or entries. -1 if the library must list them. */
function placeCount(value: Value, most: i32): i32 {
  if (!hasType(value, Type.JSObject) || hasIndices(value)) return -1;
  if (!isDictionary(shapeOf(value))) return propertyCount(shapeOf(value));
  const used = load32(load(value, JSObject.properties), Dictionary.used);
  return used <= most ? used : -1;
}

/** @inline */
function entryAt(object: Value, place: i32): i32 {
  return firstEntry(load(object, JSObject.properties)) + ENTRY_WORDS * place;
}

/** The hole, if the property was deleted. @inline */
function nameAt(object: Value, shape: Value, place: i32): Key {
  if (!isDictionary(shape)) return fieldKey(fieldAt(shape, place));
  return entryKey(load(object, JSObject.properties), entryAt(object, place));
}

/** @inline */
function attributesAt(object: Value, shape: Value, place: i32): i32 {
  if (!isDictionary(shape)) return fieldAttributes(fieldAt(shape, place));
  return entryAttributes(load(object, JSObject.properties), entryAt(object, place));
}

/** @inline */
function valueAt(object: Value, shape: Value, place: i32): Value {
  if (!isDictionary(shape)) return readField(object, fieldAt(shape, place));
  return readEntry(load(object, JSObject.properties), entryAt(object, place));
}

/** Whether the items of an array are all names as they stand. */
function holdsOnlyNames(array: Value): boolean {
  const items = load(array, JSObject.elements);
  const count = smiValue(load(array, JSArray.length));
  if (count !== 0 && shapeOf(items) !== Shapes.FixedArray) return false;
  for (let index = 0; index < count; index++) {
    const item = loadItem(items, index);
    if (!isSymbol(item) && !(isString(item) && isInterned(item))) return false;
  }
  return true;
}

function isListed(array: Value, name: Key): boolean {
  const count = smiValue(load(array, JSArray.length));
  for (let index = 0; index < count; index++) if (loadItem(load(array, JSObject.elements), index) === name) return true;
  return false;
}

/**
 * Defines, or assigns, the enumerable properties of `source` on `target`, but for those in the array `excluded`.
 * Gives false on meeting anything that a guest could observe. What was done by then may be done again, so the
 * library starts over.
 */
export function copyFields(target: Value, source: Value, assigns: boolean, excluded: Value): Value {
  if (!hasType(source, Type.JSObject) || !hasType(target, Type.JSObject)) return FALSE;
  if (propertyCount(shapeOf(source)) === 0 && cloneTable(target, source, assigns, excluded)) return TRUE;
  const count = placeCount(source, MAX_COPIED);
  if (count < 0) return FALSE;
  if (excluded !== UNDEFINED && !holdsOnlyNames(excluded)) return FALSE;
  const shape = shapeOf(source);
  const start = shapeOf(target);
  const allAreNew = !assigns && propertyCount(start) === 0 && !isDictionary(start) && isExtensible(target);
  charge(count);
  // Symbols come after all strings, so they wait for a second pass.
  for (let pass = 0, passes = 1; pass < passes; pass++) {
    for (let index = 0; index < count; index++) {
      const name = nameAt(source, shape, index);
      const attributes = attributesAt(source, shape, index);
      if (name === HOLE || (attributes & Attribute.Enumerable) === 0 || isPrivateKey(name)) continue;
      if (isSymbol(name)) passes = 2;
      if (isSymbol(name) ? pass === 0 : pass !== 0) continue;
      if (excluded !== UNDEFINED) {
        if (chargeAndPoll(smiValue(load(excluded, JSArray.length)) >> 2)) return EXCEPTION;
        if (isListed(excluded, name)) continue;
      }
      if ((attributes & Attribute.Accessor) !== 0) return FALSE;
      const value = valueAt(source, shape, index);
      let result = value;
      if (allAreNew) result = addNamed(target, name, value, Attribute.Default, isDictionary(shape));
      else if (assigns) result = setProperty(target, name, value, true, isDictionary(shape));
      else result = createDataProperty(target, name, value);
      if (isSentinel(result)) return result === CALL_OUT ? FALSE : result;
    }
  }
  return TRUE;
}

function createPair(name: Key, value: Value): Value {
  const pair = allocateFilled(Shapes.FixedArray, 2, name);
  initializeItem(pair, 1, value);
  return createArrayWith(pair, 2);
}

/** `Object.values` of an object that has indices or very many names; or undefined, or a sentinel. */
function listValuesByKey(object: Value): Value {
  if (shapeOf(load(object, JSObject.elements)) === Shapes.DoubleArray) return UNDEFINED;
  const list = ownKeys(object, KeyFilter.Strings | KeyFilter.OnlyEnumerable | KeyFilter.IndicesAsNumbers);
  if (isSentinel(list)) return list;
  const items = load(list, JSObject.elements);
  for (let index = 0; smi(index) < load(list, JSArray.length); index++) {
    if ((ownAttributes(object, loadItem(items, index)) & Attribute.Accessor) !== 0) return UNDEFINED;
    initializeItem(items, index, foundValue(object));
    if (chargeAndPoll(1)) return EXCEPTION;
  }
  return list;
}

/** The array that `Object.values` or `Object.entries` gives; or undefined when the library must make it. */
export function listFields(object: Value, asEntries: boolean): Value {
  const places = placeCount(object, asEntries ? MAX_PAIRS : MAX_COPIED);
  if (places < 0) return !asEntries && hasType(object, Type.JSObject) ? listValuesByKey(object) : UNDEFINED;
  const shape = shapeOf(object);
  const items = allocateFilled(Shapes.FixedArray, places, HOLE);
  if (isSentinel(items)) return items;
  let count = 0;
  for (let index = 0; index < places; index++) {
    const name = nameAt(object, shape, index);
    const attributes = attributesAt(object, shape, index);
    if (name === HOLE || (attributes & Attribute.Enumerable) === 0 || isSymbol(name)) continue;
    if ((attributes & Attribute.Accessor) !== 0) return UNDEFINED;
    const value = valueAt(object, shape, index);
    initializeItem(items, count++, asEntries ? createPair(name, value) : value);
  }
  charge(places);
  return createArrayWith(items, count);
}
