/** Spreads or assigns an object that is used as a hash table, by copying its stores whole. */

import { store } from "@flatplane/heap/kernel";
import {
  Attribute,
  Dictionary,
  EMPTY_ELEMENTS,
  EMPTY_STRING,
  ENTRY_WORDS,
  FixedArray,
  HOLE,
  JSArray,
  JSObject,
  MISS,
  NULL,
  Realm,
  ShapeFlag,
  Shapes,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { charge, currentRealm, initialize, isSentinel, lengthOf, load, shapeOf, smi } from "@flatplane/layout/kernel";
import { cloneDictionary, endOfEntries, entryAttributes, entryCount, entryKey, firstEntry } from "../dictionary.ts";
import {
  allocateRawElements,
  elementsBytes,
  hasElements,
  holesAreAbsent,
  kindOfElements,
  loadElement,
} from "../elements/stores.ts";
import { existingIdentityHash } from "../identity.ts";
import { isPrivateKey, keyOfOperand } from "../keys.ts";
import { hasShapeFlag, propertyCount, prototypeOf } from "../shapes/access.ts";
import { copyWords, NONE } from "../storage.ts";
import { deleteOwn } from "./define.ts";
import { ABSENT, ownAttributes } from "./lookup.ts";
import { makeDictionary } from "./reshape.ts";

/** Fewer names are added one by one, which may give the copy a shape. */
const MIN_CLONED_NAMES = 32;

/** Whether every entry is an enumerable value that is kept in place. */
function holdsOnlyData(dictionary: Value): boolean {
  const end = endOfEntries(dictionary);
  const bits = Attribute.Enumerable | Attribute.Accessor | Attribute.InCell;
  charge(end >> 3);
  for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
    const key = entryKey(dictionary, entry);
    if (key !== HOLE && ((entryAttributes(dictionary, entry) & bits) !== Attribute.Enumerable || isPrivateKey(key)))
      return false;
  }
  return true;
}

/** Whether assigning the source's keys to a blank object would just define them. */
function assignsPlainly(target: Value, source: Value): boolean {
  const prototype = prototypeOf(target);
  if (prototype === NULL) return true;
  if (prototype !== load(currentRealm(), Realm.objectPrototype) || !holesAreAbsent(target)) return false;
  const inherited = load(prototype, JSObject.properties);
  const end = endOfEntries(inherited);
  charge(end >> 3);
  for (let entry = firstEntry(inherited); entry < end; entry += ENTRY_WORDS) {
    const name = entryKey(inherited, entry);
    if (name === HOLE || (entryAttributes(inherited, entry) & Attribute.Writable) !== 0) continue;
    if (ownAttributes(source, name) !== ABSENT) return false;
  }
  return true;
}

/** @inline */
function isBlank(object: Value): boolean {
  if (hasShapeFlag(shapeOf(object), ShapeFlag.Dictionary | ShapeFlag.NonExtensible)) return false;
  return propertyCount(shapeOf(object)) === 0 && load(object, JSObject.elements) === EMPTY_ELEMENTS;
}

/** A sentinel if there is no room, or they are not all plain. */
function cloneElements(elements: Value): Value {
  const shape = shapeOf(elements);
  if (shape === Shapes.IndexDictionary) return holdsOnlyData(elements) ? cloneDictionary(elements) : MISS;
  if (lengthOf(elements) === 0) return EMPTY_ELEMENTS;
  const clone = allocateRawElements(kindOfElements(elements), lengthOf(elements));
  const words = (elementsBytes(shape, lengthOf(elements)) - FixedArray.SIZE) >> 2;
  if (!isSentinel(clone)) copyWords(clone + FixedArray.TAIL, elements + FixedArray.TAIL, words);
  return clone;
}

/** Whether an array holds only keys that can be had again with no allocation. If so, deletes them from `object`. */
function deleteListed(object: Value, keys: Value): boolean {
  for (let index = 0; keys !== UNDEFINED && smi(index) < load(keys, JSArray.length); index++) {
    const key = keyOfOperand(loadElement(load(keys, JSObject.elements), index));
    if (isSentinel(key)) return false;
    deleteOwn(object, key);
  }
  return true;
}

/** As `copyFields`, between ordinary objects that have no fields. Says whether it applied; if not, it has done nothing. */
export function cloneTable(target: Value, source: Value, assigns: boolean, excluded: Value): boolean {
  if (!isBlank(target)) return false;
  const hasNames = hasShapeFlag(shapeOf(source), ShapeFlag.Dictionary);
  const names = load(source, JSObject.properties);
  if (!hasElements(source) && !(hasNames && entryCount(names) >= MIN_CLONED_NAMES)) return false;
  if ((hasNames && !holdsOnlyData(names)) || (assigns && !assignsPlainly(target, source))) return false;
  const elements = cloneElements(load(source, JSObject.elements));
  const properties = hasNames ? cloneDictionary(names) : NONE;
  // The target is still blank, so this only tries the keys.
  if (isSentinel(elements) || isSentinel(properties) || !deleteListed(target, excluded)) return false;
  store(target, JSObject.elements, elements);
  if (hasNames) {
    initialize(properties, Dictionary.hash, smi(existingIdentityHash(target)));
    makeDictionary(target, EMPTY_STRING);
    store(target, JSObject.properties, properties);
  }
  return deleteListed(target, excluded);
}
