/** Frameless entries for the hottest operations on objects. A call that the kernel asks for is just a reason to miss. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  FALSE,
  KeyFilter,
  MISS,
  Names,
  NULL,
  Shapes,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  charge,
  hasType,
  isCallable,
  isNullish,
  isReceiver,
  isSentinel,
  isString,
  loadItem,
  shapeOf,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  ABSENT,
  addNamed,
  copyFields,
  createDataProperty,
  createObjectOfType,
  createPlainObject,
  defineOwn,
  defineOwnAccessor,
  deleteOwn,
  foundValue,
  getProperty,
  hasProperty,
  isExoticShape,
  isExtensible,
  isFastArray,
  isInterned,
  isSymbol,
  isTruthy,
  isTypedArrayShape,
  keyOfOperand,
  mayAdd,
  ownAttributes,
  ownKeys,
  prototypeOf,
  skipProxies,
  testAttributes,
} from "@flatplane/objects/kernel";
import { sliceElements } from "./arrays/copies.ts";
import { arrayLength, elementsOf } from "./arrays/elements.ts";

/** Each is compared with all the others. */
const MAX_COMPARED_KEYS = 100;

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

export function isOwnEnumerableEntry(_receiver: Value, object: Value, operand: Value): Value {
  const holder = isOrdinary(object) ? object : skipProxies(object, Names.getOwnPropertyDescriptor);
  const key = isOrdinary(holder) ? keyOfOperand(operand) : MISS;
  if (isSentinel(key)) return MISS;
  const attributes = ownAttributes(holder, key);
  return booleanValue(attributes !== ABSENT && (attributes & Attribute.Enumerable) !== 0);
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

/** The attribute, if the descriptor's field is truthy; a negative number if reading it would run guest code. */
function attributeIn(descriptor: Value, name: Value, attribute: i32): i32 {
  const value = getProperty(descriptor, name, descriptor);
  if (isSentinel(value)) return -1;
  return isTruthy(value) ? attribute : 0;
}

/** @inline */
function isAccessorHalf(value: Value): boolean {
  return value === UNDEFINED || (!isSentinel(value) && isCallable(value));
}

/** Adds a name to an ordinary object. */
export function definePropertyEntry(_receiver: Value, object: Value, operand: Value, descriptor: Value): Value {
  if (!isOrdinary(object) || isTypedArrayShape(shapeOf(object)) || !isReceiver(descriptor)) return MISS;
  const key = keyOfOperand(operand);
  if (isSentinel(key) || ownAttributes(object, key) !== ABSENT || !mayAdd(object, key)) return MISS;
  const attributes =
    attributeIn(descriptor, Names.enumerable, Attribute.Enumerable) |
    attributeIn(descriptor, Names.configurable, Attribute.Configurable) |
    attributeIn(descriptor, Names.writable, Attribute.Writable);
  if (attributes < 0) return MISS;
  let result = MISS;
  if (hasProperty(descriptor, Names.get) === FALSE && hasProperty(descriptor, Names.set) === FALSE) {
    const value = getProperty(descriptor, Names.value, descriptor);
    if (!isSentinel(value)) result = defineOwn(object, key, value, attributes);
  } else if (hasProperty(descriptor, Names.value) === FALSE && hasProperty(descriptor, Names.writable) === FALSE) {
    const getter = getProperty(descriptor, Names.get, descriptor);
    const setter = getProperty(descriptor, Names.set, descriptor);
    if (isAccessorHalf(getter) && isAccessorHalf(setter))
      result = defineOwnAccessor(object, key, getter, setter, attributes);
  }
  return isSentinel(result) ? MISS : object;
}

/** @inline */
function describeAttribute(descriptor: Value, name: Value, bit: i32): void {
  addNamed(descriptor, name, booleanValue(bit !== 0), Attribute.Default, false);
}

export function getOwnPropertyDescriptorEntry(_receiver: Value, object: Value, operand: Value): Value {
  const key = isOrdinary(object) ? keyOfOperand(operand) : MISS;
  if (isSentinel(key)) return MISS;
  const attributes = ownAttributes(object, key);
  if (attributes === ABSENT) return UNDEFINED;
  const value = foundValue(object);
  if (isSentinel(value) || (attributes & Attribute.Accessor) !== 0) return MISS;
  const descriptor = createPlainObject();
  addNamed(descriptor, Names.value, value, Attribute.Default, false);
  describeAttribute(descriptor, Names.writable, attributes & Attribute.Writable);
  describeAttribute(descriptor, Names.enumerable, attributes & Attribute.Enumerable);
  describeAttribute(descriptor, Names.configurable, attributes & Attribute.Configurable);
  return descriptor;
}

export function deleteOperatorEntry(_receiver: Value, object: Value, operand: Value): Value {
  const key = isOrdinary(object) && !isTypedArrayShape(shapeOf(object)) ? keyOfOperand(operand) : MISS;
  if (isSentinel(key) || (ownAttributes(object, key) & Attribute.Configurable) === 0) return MISS;
  return isSentinel(deleteOwn(object, key)) ? MISS : TRUE;
}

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
