/** Frameless entries of Reflect, and the quick check of a proxy's keys. */

import { Attribute, KeyFilter, MISS, Shapes, TRUE, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, hasType, isReceiver, isSentinel, isString, loadItem, shapeOf } from "@flatplane/layout/kernel";
import {
  getProperty,
  hasProperty,
  isExtensible,
  isFastArray,
  isInterned,
  isSymbol,
  keyOfOperand,
  ownKeys,
  testAttributes,
} from "@flatplane/objects/kernel";
import { sliceElements } from "./arrays/copies.ts";
import { arrayLength, elementsOf } from "./arrays/elements.ts";
import { isOrdinary } from "./objects.ts";

/** Each is compared with all the others. */
const MAX_COMPARED_KEYS = 100;

export function reflectGetEntry(_receiver: Value, object: Value, operand: Value): Value {
  const key = isReceiver(object) ? keyOfOperand(operand) : MISS;
  const value = isSentinel(key) ? key : getProperty(object, key, object);
  return isSentinel(value) ? MISS : value;
}

export function reflectHasEntry(_receiver: Value, object: Value, operand: Value): Value {
  const key = isReceiver(object) ? keyOfOperand(operand) : MISS;
  const found = isSentinel(key) ? key : hasProperty(object, key);
  return isSentinel(found) ? MISS : found;
}

export function reflectOwnKeysEntry(_receiver: Value, object: Value): Value {
  return isOrdinary(object) ? ownKeys(object, KeyFilter.Strings | KeyFilter.Symbols) : MISS;
}

/** A copy of what an `ownKeys` trap gave, if that is a few distinct keys and the target demands none; or undefined. */
export function acceptTrapKeys(list: Value, target: Value): Value {
  if (!isFastArray(list) || shapeOf(elementsOf(list)) !== Shapes.FixedArray) return UNDEFINED;
  if (arrayLength(list) > MAX_COMPARED_KEYS || !hasType(target, Type.JSObject) || !isExtensible(target))
    return UNDEFINED;
  if (testAttributes(target, Attribute.Configurable, Attribute.Configurable) !== TRUE) return UNDEFINED;
  const items = elementsOf(list);
  for (let index = 0; index < arrayLength(list); index++) {
    const key = loadItem(items, index);
    if (!isSymbol(key) && !(isString(key) && isInterned(key))) return UNDEFINED;
    for (let earlier = 0; earlier < index; earlier++) if (loadItem(items, earlier) === key) return UNDEFINED;
    charge(index >> 2);
  }
  return sliceElements(list, 0, arrayLength(list));
}
