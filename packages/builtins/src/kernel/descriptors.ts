/** Frameless entries that take or give a property descriptor. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { Attribute, FALSE, MISS, Names, Realm, ShapeFlag, Type, UNDEFINED, type Value } from "@flatplane/layout";
import {
  booleanValue,
  charge,
  currentRealm,
  hasType,
  isCallable,
  isReceiver,
  isSentinel,
  load,
  shapeOf,
} from "@flatplane/layout/kernel";
import {
  ABSENT,
  addNamed,
  createPlainObject,
  defineOwn,
  defineOwnAccessor,
  fieldAt,
  fieldAttributes,
  fieldKey,
  foundValue,
  getProperty,
  hasIndices,
  hasProperty,
  hasShapeFlag,
  isSymbol,
  isTruthy,
  isTypedArrayShape,
  type Key,
  keyOfOperand,
  mayAdd,
  ownAttributes,
  propertyCount,
  prototypeOf,
  readField,
} from "@flatplane/objects/kernel";
import { isOrdinary } from "./objects.ts";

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

/** The attributes that a descriptor gives a new property; -1 if reading it would run guest code, or throw. */
function plainAttributes(descriptor: Value): i32 {
  if (!isReceiver(descriptor)) return -1;
  const attributes =
    attributeIn(descriptor, Names.enumerable, Attribute.Enumerable) |
    attributeIn(descriptor, Names.configurable, Attribute.Configurable) |
    attributeIn(descriptor, Names.writable, Attribute.Writable);
  if (attributes < 0) return -1;
  if (hasProperty(descriptor, Names.get) === FALSE && hasProperty(descriptor, Names.set) === FALSE) {
    return isSentinel(getProperty(descriptor, Names.value, descriptor)) ? -1 : attributes;
  }
  if (hasProperty(descriptor, Names.value) !== FALSE || hasProperty(descriptor, Names.writable) !== FALSE) return -1;
  if (!isAccessorHalf(getProperty(descriptor, Names.get, descriptor))) return -1;
  return isAccessorHalf(getProperty(descriptor, Names.set, descriptor)) ? attributes | Attribute.Accessor : -1;
}

/** @inline */
function takesNewKey(object: Value, key: Key): boolean {
  return (
    isOrdinary(object) &&
    !isTypedArrayShape(shapeOf(object)) &&
    ownAttributes(object, key) === ABSENT &&
    mayAdd(object, key)
  );
}

/** Says whether there was room. */
function addDescribed(object: Value, key: Key, descriptor: Value, attributes: i32): boolean {
  if ((attributes & Attribute.Accessor) === 0) {
    return !isSentinel(defineOwn(object, key, getProperty(descriptor, Names.value, descriptor), attributes));
  }
  const getter = getProperty(descriptor, Names.get, descriptor);
  const setter = getProperty(descriptor, Names.set, descriptor);
  return !isSentinel(defineOwnAccessor(object, key, getter, setter, attributes & ~Attribute.Accessor));
}

export function definePropertyEntry(_receiver: Value, object: Value, operand: Value, descriptor: Value): Value {
  const key = keyOfOperand(operand);
  const attributes = isSentinel(key) || !takesNewKey(object, key) ? -1 : plainAttributes(descriptor);
  return attributes >= 0 && addDescribed(object, key, descriptor, attributes) ? object : MISS;
}

/** Nothing is added until all descriptors are known to be plain. After a miss, the library adds the same again. */
export function definePropertiesEntry(_receiver: Value, object: Value, source: Value): Value {
  if (!isOrdinary(object) || !hasType(source, Type.JSObject) || hasIndices(source) || source === object) return MISS;
  const shape = shapeOf(source);
  const count = propertyCount(shape);
  const objectPrototype = load(currentRealm(), Realm.objectPrototype);
  // What is added must not show in a descriptor.
  if (hasShapeFlag(shape, ShapeFlag.Dictionary) || object === objectPrototype) return MISS;
  charge(count << 2);
  for (let index = 0; index < count; index++) {
    const field = fieldAt(shape, index);
    if (
      fieldAttributes(field) !== Attribute.Default ||
      isSymbol(fieldKey(field)) ||
      !takesNewKey(object, fieldKey(field))
    )
      return MISS;
    const descriptor = readField(source, field);
    if (descriptor === object || !isOrdinary(descriptor) || prototypeOf(descriptor) !== objectPrototype) return MISS;
    if (plainAttributes(descriptor) < 0) return MISS;
  }
  for (let index = 0; index < count; index++) {
    const field = fieldAt(shape, index);
    const descriptor = readField(source, field);
    if (!addDescribed(object, fieldKey(field), descriptor, plainAttributes(descriptor))) return MISS;
  }
  return object;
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
