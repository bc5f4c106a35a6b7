/** Frameless entries for the hottest operations on objects. A call that the kernel asks for is just a reason to miss. */

import { Attribute, KeyFilter, MISS, Names, NULL, TRUE, Type, UNDEFINED, type Value } from "@flatplane/layout";
import {
  booleanValue,
  hasType,
  isBoolean,
  isNullish,
  isReceiver,
  isSentinel,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  ABSENT,
  copyFields,
  createDataProperty,
  createObjectOfType,
  deleteOwn,
  isExoticShape,
  isTypedArrayShape,
  keyOfOperand,
  listFields,
  ownAttributes,
  ownKeys,
  prototypeOf,
  restrictObject,
  searchPrototypes,
  skipProxies,
} from "@flatplane/objects/kernel";

/** @inline */
export function isOrdinary(value: Value): boolean {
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

/** Of the library's own `attributesOf`. */
export function attributesOfEntry(_receiver: Value, object: Value, operand: Value): Value {
  const holder = isOrdinary(object) ? object : skipProxies(object, Names.getOwnPropertyDescriptor);
  const key = isOrdinary(holder) ? keyOfOperand(operand) : MISS;
  return isSentinel(key) ? MISS : smi(ownAttributes(holder, key));
}

export function isOwnEnumerableEntry(receiver: Value, object: Value, operand: Value): Value {
  const attributes = attributesOfEntry(receiver, object, operand);
  return attributes === MISS
    ? MISS
    : booleanValue(attributes >= 0 && (smiValue(attributes) & Attribute.Enumerable) !== 0);
}

export function isPrototypeOfEntry(receiver: Value, value: Value): Value {
  const found = isReceiver(receiver) ? searchPrototypes(value, receiver) : MISS;
  return isBoolean(found) ? found : MISS;
}

export function objectValueOfEntry(receiver: Value): Value {
  return isReceiver(receiver) ? receiver : MISS;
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

export function deleteOperatorEntry(_receiver: Value, object: Value, operand: Value): Value {
  const key = isOrdinary(object) && !isTypedArrayShape(shapeOf(object)) ? keyOfOperand(operand) : MISS;
  if (isSentinel(key) || (ownAttributes(object, key) & Attribute.Configurable) === 0) return MISS;
  return isSentinel(deleteOwn(object, key)) ? MISS : TRUE;
}

export function createDataPropertyEntry(_receiver: Value, object: Value, operand: Value, value: Value): Value {
  const key = keyOfOperand(operand);
  return isSentinel(key) || isSentinel(createDataProperty(object, key, value, true)) ? MISS : TRUE;
}

/** Of the library's own `CopyDataProperties`. */
export function copyDataPropertiesEntry(_receiver: Value, target: Value, source: Value, excluded: Value): Value {
  return copyFields(target, source, false, excluded) === TRUE ? UNDEFINED : MISS;
}

/** Of the library's own `assignFrom`. */
export function assignFromEntry(_receiver: Value, target: Value, source: Value): Value {
  return isNullish(source) || copyFields(target, source, true, UNDEFINED) === TRUE ? UNDEFINED : MISS;
}

export function objectAssignEntry(receiver: Value, target: Value, first: Value, second: Value): Value {
  return isReceiver(target) && isNullish(second) && assignFromEntry(receiver, target, first) !== MISS ? target : MISS;
}

/** Of the library's own `ownKeysOf`. */
export function ownKeysEntry(_receiver: Value, object: Value, filter: Value): Value {
  return isOrdinary(object) ? ownKeys(object, smiValue(filter)) : MISS;
}

export function objectFreezeEntry(_receiver: Value, object: Value): Value {
  if (!hasType(object, Type.JSObject) && !hasType(object, Type.JSArray)) return MISS;
  return isSentinel(restrictObject(object, Attribute.Configurable | Attribute.Writable)) ? MISS : object;
}

export function objectValuesEntry(_receiver: Value, object: Value): Value {
  const values = listFields(object, false);
  return values === UNDEFINED ? MISS : values;
}

export function objectEntriesEntry(_receiver: Value, object: Value): Value {
  const entries = listFields(object, true);
  return entries === UNDEFINED ? MISS : entries;
}
