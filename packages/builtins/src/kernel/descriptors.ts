/** Frameless entries that take or give a property descriptor. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import {
  Accessor,
  Attribute,
  MISS,
  Names,
  NULL,
  Protectors,
  Realm,
  ShapeFlag,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  charge,
  currentRealm,
  hasType,
  holds,
  isCallable,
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
  hasIndices,
  hasShapeFlag,
  isSymbol,
  isTypedArrayShape,
  type Key,
  keyOfOperand,
  mayAdd,
  ownAttributes,
  propertyCount,
  prototypeOf,
  readField,
  toBoolean,
} from "@flatplane/objects/kernel";
import { isOrdinary } from "./objects.ts";

/** What a descriptor says. `present` has the Attribute bits that it gives, and these. */
const HAS_VALUE = 16;
const HAS_GET = 32;
const HAS_SET = 64;

interface Wanted {
  present: i32;
  attributes: i32;
  value: Value;
  getter: Value;
  setter: Value;
}

/** @inline */
function attributeNamed(name: Key): i32 {
  if (name === Names.enumerable) return Attribute.Enumerable;
  if (name === Names.configurable) return Attribute.Configurable;
  return name === Names.writable ? Attribute.Writable : 0;
}

/** @inline */
function isAccessorHalf(value: Value): boolean {
  return value === UNDEFINED || isCallable(value);
}

/** Reads a valid descriptor that is as plain as a literal. False for any other. @inline */
function readDescriptor(descriptor: Value, wanted: Wanted): boolean {
  if (!hasType(descriptor, Type.JSObject) || hasShapeFlag(shapeOf(descriptor), ShapeFlag.Dictionary)) return false;
  const inheritsNone =
    prototypeOf(descriptor) === load(currentRealm(), Realm.objectPrototype) && holds(Protectors.plainDescriptors);
  if (!inheritsNone && prototypeOf(descriptor) !== NULL) return false;
  charge(propertyCount(shapeOf(descriptor)));
  for (let index = 0; index < propertyCount(shapeOf(descriptor)); index++) {
    const field = fieldAt(shapeOf(descriptor), index);
    if ((fieldAttributes(field) & Attribute.Accessor) !== 0) return false;
    const name = fieldKey(field);
    const value = readField(descriptor, field);
    if (name === Names.value) {
      wanted.present |= HAS_VALUE;
      wanted.value = value;
    } else if (name === Names.get) {
      wanted.present |= HAS_GET;
      wanted.getter = value;
    } else if (name === Names.set) {
      wanted.present |= HAS_SET;
      wanted.setter = value;
    } else {
      wanted.present |= attributeNamed(name);
      if (toBoolean(value)) wanted.attributes |= attributeNamed(name);
    }
  }
  if ((wanted.present & (HAS_GET | HAS_SET)) === 0) return true;
  return (
    (wanted.present & (HAS_VALUE | Attribute.Writable)) === 0 &&
    isAccessorHalf(wanted.getter) &&
    isAccessorHalf(wanted.setter)
  );
}

/** @inline */
function isDefinable(object: Value): boolean {
  return isOrdinary(object) && !isTypedArrayShape(shapeOf(object));
}

/**
 * Adds a property, or replaces a configurable data property's value, by a plain descriptor. Says whether it did or,
 * unless it `acts`, whether it would have.
 */
function definePlainly(object: Value, key: Key, descriptor: Value, acts: boolean): boolean {
  const wanted: Wanted = { present: 0, attributes: 0, value: UNDEFINED, getter: UNDEFINED, setter: UNDEFINED };
  if (!readDescriptor(descriptor, wanted)) return false;
  const isAccessor = (wanted.present & (HAS_GET | HAS_SET)) !== 0;
  const current = ownAttributes(object, key);
  if (current === ABSENT) {
    if (!mayAdd(object, key)) return false;
  } else {
    if ((current & (Attribute.Configurable | Attribute.Accessor)) !== Attribute.Configurable) return false;
    if (!isAccessor && (wanted.present & HAS_VALUE) === 0) return false;
    wanted.attributes |= current & ~wanted.present;
  }
  if (!acts) return true;
  if (isAccessor) return !isSentinel(defineOwnAccessor(object, key, wanted.getter, wanted.setter, wanted.attributes));
  return !isSentinel(defineOwn(object, key, wanted.value, wanted.attributes));
}

export function definePropertyEntry(_receiver: Value, object: Value, operand: Value, descriptor: Value): Value {
  const key = isDefinable(object) ? keyOfOperand(operand) : MISS;
  return !isSentinel(key) && definePlainly(object, key, descriptor, true) ? object : MISS;
}

export function reflectDefinePropertyEntry(receiver: Value, object: Value, operand: Value, descriptor: Value): Value {
  return definePropertyEntry(receiver, object, operand, descriptor) === MISS ? MISS : TRUE;
}

/** Nothing is added until all descriptors are known to be plain. After a miss, the library adds the same again. */
export function definePropertiesEntry(_receiver: Value, object: Value, source: Value): Value {
  if (!isDefinable(object) || !hasType(source, Type.JSObject) || hasIndices(source) || source === object) return MISS;
  const shape = shapeOf(source);
  const count = propertyCount(shape);
  // What is added must not show in a descriptor.
  if (hasShapeFlag(shape, ShapeFlag.Dictionary) || object === load(currentRealm(), Realm.objectPrototype)) return MISS;
  for (let index = 0; index < count; index++) {
    const field = fieldAt(shape, index);
    if (fieldAttributes(field) !== Attribute.Default || isSymbol(fieldKey(field))) return MISS;
    const descriptor = readField(source, field);
    if (descriptor === object || !definePlainly(object, fieldKey(field), descriptor, false)) return MISS;
  }
  for (let index = 0; index < count; index++) {
    const field = fieldAt(shape, index);
    if (!definePlainly(object, fieldKey(field), readField(source, field), true)) return MISS;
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
  if (isSentinel(value)) return MISS;
  const descriptor = createPlainObject();
  if ((attributes & Attribute.Accessor) !== 0) {
    addNamed(descriptor, Names.get, load(value, Accessor.getter), Attribute.Default, false);
    addNamed(descriptor, Names.set, load(value, Accessor.setter), Attribute.Default, false);
  } else {
    addNamed(descriptor, Names.value, value, Attribute.Default, false);
    describeAttribute(descriptor, Names.writable, attributes & Attribute.Writable);
  }
  describeAttribute(descriptor, Names.enumerable, attributes & Attribute.Enumerable);
  describeAttribute(descriptor, Names.configurable, attributes & Attribute.Configurable);
  return descriptor;
}
