/** The frameless entries of the collections' methods. */

import { HOLE, IterationKind, MISS, TRUE, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { booleanValue, charge, hasType, isSentinel, typeOf } from "@flatplane/layout/kernel";
import { elementOrUndefined, elementsOf, isPlainArray } from "../arrays/elements.ts";
import { iteratorStepEntry, MAX_STEPS } from "../iterators.ts";
import {
  collectionDelete,
  collectionGet,
  collectionHas,
  collectionSize,
  createCollectionIterator,
  mapSet,
  setAdd,
} from "./operations.ts";
import { canBeHeldWeakly, weakGet, weakSet } from "./weak.ts";

export function mapGetEntry(map: Value, key: Value): Value {
  return hasType(map, Type.JSMap) ? collectionGet(map, key, UNDEFINED) : MISS;
}

export function mapSetEntry(map: Value, key: Value, value: Value): Value {
  return hasType(map, Type.JSMap) ? mapSet(map, key, value) : MISS;
}

export function setAddEntry(set: Value, key: Value): Value {
  return hasType(set, Type.JSSet) ? setAdd(set, key) : MISS;
}

export function mapHasEntry(map: Value, key: Value): Value {
  return hasType(map, Type.JSMap) ? collectionHas(map, key) : MISS;
}

export function mapDeleteEntry(map: Value, key: Value): Value {
  return hasType(map, Type.JSMap) ? collectionDelete(map, key) : MISS;
}

export function mapSizeEntry(map: Value): Value {
  return hasType(map, Type.JSMap) ? collectionSize(map) : MISS;
}

export function setHasEntry(set: Value, key: Value): Value {
  return hasType(set, Type.JSSet) ? collectionHas(set, key) : MISS;
}

export function setDeleteEntry(set: Value, key: Value): Value {
  return hasType(set, Type.JSSet) ? collectionDelete(set, key) : MISS;
}

export function setSizeEntry(set: Value): Value {
  return hasType(set, Type.JSSet) ? collectionSize(set) : MISS;
}

export function mapEntriesEntry(map: Value): Value {
  return hasType(map, Type.JSMap) ? createCollectionIterator(map, IterationKind.Entries) : MISS;
}

export function setValuesEntry(set: Value): Value {
  return hasType(set, Type.JSSet) ? createCollectionIterator(set, IterationKind.Keys) : MISS;
}

export function weakMapGetEntry(map: Value, key: Value): Value {
  return hasType(map, Type.JSWeakMap) ? weakGet(map, key, UNDEFINED) : MISS;
}

export function weakMapHasEntry(map: Value, key: Value): Value {
  return hasType(map, Type.JSWeakMap) ? booleanValue(weakGet(map, key, HOLE) !== HOLE) : MISS;
}

export function weakSetHasEntry(set: Value, key: Value): Value {
  return hasType(set, Type.JSWeakSet) ? booleanValue(weakGet(set, key, HOLE) !== HOLE) : MISS;
}

export function weakMapSetEntry(map: Value, key: Value, value: Value): Value {
  return hasType(map, Type.JSWeakMap) && canBeHeldWeakly(key) ? weakSet(map, key, value) : MISS;
}

/** Adds a value to a Set, or a plain pair to a Map. @inline */
function tryAdd(collection: Value, value: Value): boolean {
  if (typeOf(collection) === Type.JSSet) return !isSentinel(setAdd(collection, value));
  if (!isPlainArray(value)) return false;
  const pair = elementsOf(value);
  return !isSentinel(mapSet(collection, elementOrUndefined(pair, 0), elementOrUndefined(pair, 1)));
}

/** Steps a built-in iterator into a Map or a Set for a while. Gives the first step that it leaves to its caller. */
export function stepAddingEntry(_receiver: Value, collection: Value, iterator: Value, next: Value): Value {
  for (let steps = 0; ; steps++) {
    const value = iteratorStepEntry(UNDEFINED, iterator, next);
    if (steps === MAX_STEPS || value === HOLE || isSentinel(value) || !tryAdd(collection, value)) return value;
    charge(2);
  }
}

export function weakSetAddEntry(set: Value, value: Value): Value {
  return hasType(set, Type.JSWeakSet) && canBeHeldWeakly(value) ? weakSet(set, value, TRUE) : MISS;
}
