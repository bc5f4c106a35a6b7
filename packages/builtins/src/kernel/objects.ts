/** Frameless entries for Object's hottest functions. */

import { KeyFilter, MISS, NULL, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { booleanValue, isReceiver, isSentinel, shapeOf } from "@flatplane/layout/kernel";
import {
  ABSENT,
  createObjectOfType,
  isExoticShape,
  keyOfOperand,
  ownAttributes,
  ownKeys,
  prototypeOf,
} from "@flatplane/objects/kernel";

/** @inline */
function isOrdinary(value: Value): boolean {
  return isReceiver(value) && !isExoticShape(shapeOf(value));
}

export function hasOwnPropertyEntry(receiver: Value, operand: Value): Value {
  if (!isOrdinary(receiver)) return MISS;
  const key = keyOfOperand(operand);
  return isSentinel(key) ? MISS : booleanValue(ownAttributes(receiver, key) !== ABSENT);
}

export function objectHasOwnEntry(_receiver: Value, object: Value, operand: Value): Value {
  return hasOwnPropertyEntry(object, operand);
}

export function objectKeysEntry(_receiver: Value, object: Value): Value {
  if (!isOrdinary(object)) return MISS;
  const keys = ownKeys(object, KeyFilter.Strings | KeyFilter.OnlyEnumerable);
  return isSentinel(keys) ? MISS : keys;
}

export function getPrototypeOfEntry(_receiver: Value, object: Value): Value {
  return isOrdinary(object) ? prototypeOf(object) : MISS;
}

export function objectCreateEntry(_receiver: Value, prototype: Value, properties: Value): Value {
  if (properties !== UNDEFINED || (prototype !== NULL && !isReceiver(prototype))) return MISS;
  return createObjectOfType(prototype, Type.JSObject);
}
