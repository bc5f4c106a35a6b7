/** What the host's structured clone can read without running guest code. */

import { Attribute, Shapes, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, initializeItem, isSentinel, lengthOf, loadItem, typeOf } from "@flatplane/layout/kernel";
import {
  allocateElements,
  createArrayWith,
  enumerableNames,
  foundValue,
  hasIndices,
  isFastArray,
  ownAttributes,
} from "@flatplane/objects/kernel";

/** Whether its elements are all that it has. */
export function isCopyableArray(object: Value): boolean {
  if (!isFastArray(object)) return false;
  const names = enumerableNames(object);
  return !isSentinel(names) && lengthOf(names) === 0;
}

/** An array of an ordinary object's enumerable names and their values, in turn; undefined if it is not that simple. */
export function plainEntries(object: Value): Value {
  if (typeOf(object) !== Type.JSObject || hasIndices(object)) return UNDEFINED;
  const names = enumerableNames(object);
  if (isSentinel(names)) return names;
  const count = lengthOf(names);
  const entries = allocateElements(Shapes.FixedArray, 2 * count);
  if (isSentinel(entries)) return entries;
  charge(count);
  for (let index = 0; index < count; index++) {
    const name = loadItem(names, index);
    if ((ownAttributes(object, name) & Attribute.Accessor) !== 0) return UNDEFINED;
    initializeItem(entries, 2 * index, name);
    initializeItem(entries, 2 * index + 1, foundValue(object));
  }
  return createArrayWith(entries, 2 * count);
}
