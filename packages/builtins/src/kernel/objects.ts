/** Frameless entries for the hottest operations on objects. A call that the kernel asks for is just a reason to miss. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  FALSE,
  JSProxy,
  KeyFilter,
  MISS,
  Names,
  NULL,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { booleanValue, hasType, isCallable, isReceiver, isSentinel, load, shapeOf } from "@flatplane/layout/kernel";
import {
  ABSENT,
  addNamed,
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
  isTruthy,
  isTypedArrayShape,
  keyOfOperand,
  mayAdd,
  ownAttributes,
  ownKeys,
  prototypeOf,
} from "@flatplane/objects/kernel";

const MAX_SKIPPED_PROXIES = 4;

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

/** The object that looking up and defining a property of this one comes down to, with no trap run; or MISS. */
function transparentTarget(object: Value): Value {
  let target = object;
  for (let depth = 0; depth < MAX_SKIPPED_PROXIES && hasType(target, Type.JSProxy); depth++) {
    const handler = load(target, JSProxy.handler);
    if (handler === NULL || hasProperty(handler, Names.getOwnPropertyDescriptor) !== FALSE) return MISS;
    if (hasProperty(handler, Names.defineProperty) !== FALSE) return MISS;
    target = load(target, JSProxy.target);
  }
  return isOrdinary(target) ? target : MISS;
}

/** Overwrites a plain property, also through proxies that have nothing to say about it. */
export function setOnReceiverEntry(_receiver: Value, receiver: Value, operand: Value, value: Value): Value {
  const target = transparentTarget(receiver);
  const key = target === MISS || isTypedArrayShape(shapeOf(target)) ? MISS : keyOfOperand(operand);
  if (isSentinel(key) || ownAttributes(target, key) !== Attribute.Default) return MISS;
  return isSentinel(defineOwn(target, key, value, Attribute.Default)) ? MISS : TRUE;
}

export function createDataPropertyEntry(_receiver: Value, object: Value, operand: Value, value: Value): Value {
  const key = keyOfOperand(operand);
  return isSentinel(key) || isSentinel(createDataProperty(object, key, value, true)) ? MISS : TRUE;
}
