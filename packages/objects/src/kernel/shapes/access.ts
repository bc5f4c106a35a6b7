/** Reading shapes. */

import { type i32, load32, loadU8, loadU16, store16 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  FIRST_TYPED_ARRAY_TYPE,
  FixedArray,
  LAST_LIBRARY_EXOTIC_TYPE,
  LAST_TYPED_ARRAY_TYPE,
  Shape,
  ShapeFlag,
  TYPE_SIZES,
  type Value,
} from "@flatplane/layout";
import { load, loadItem, shapeOf } from "@flatplane/layout/kernel";
import type { Key } from "../keys.ts";
import { NONE } from "../storage.ts";

/** @inline */
export function shapeType(shape: Value): i32 {
  return loadU8(shape, Shape.type);
}

/** @inline */
export function shapeFlags(shape: Value): i32 {
  return loadU16(shape, Shape.flags);
}

/** Whether it has any of them. @inline */
export function hasShapeFlag(shape: Value, flags: i32): boolean {
  return (shapeFlags(shape) & flags) !== 0;
}

/** Whether it says nothing of the names that its objects have. @inline */
export function isSharedDictionary(shape: Value): boolean {
  return (shapeFlags(shape) & (ShapeFlag.Dictionary | ShapeFlag.Unique)) === ShapeFlag.Dictionary;
}

/** Only for a shape that is new or unique. @inline */
export function addShapeFlags(shape: Value, flags: i32): void {
  store16(shape, Shape.flags, shapeFlags(shape) | flags);
}

/** @inline */
export function instanceSize(shape: Value): i32 {
  return loadU16(shape, Shape.instanceSize);
}

/** The bytes of an instance before its in-object properties. @inline */
export function headerSize(type: i32): i32 {
  return loadU16(type << 1, TYPE_SIZES);
}

/** @inline */
export function inObjectRoom(shape: Value): i32 {
  return (instanceSize(shape) - headerSize(shapeType(shape))) >> 2;
}

/** Zero for a dictionary's shape. @inline */
export function propertyCount(shape: Value): i32 {
  return loadU16(shape, Shape.propertyCount);
}

/** @inline */
export function fieldAt(shape: Value, index: i32): Value {
  return loadItem(load(shape, Shape.descriptors), 2 * index + 1);
}

/** @inline */
export function fieldKey(field: Value): Key {
  return load(field, Shape.key);
}

/** @inline */
export function fieldAttributes(field: Value): i32 {
  return loadU8(field, Shape.attributes) & Attribute.Visible;
}

/** The field with this name, or NONE. @inline */
export function findField(shape: Value, name: Key): Value {
  let at: i32 = load(shape, Shape.descriptors);
  for (const end = at + (propertyCount(shape) << 3); at < end; at += 8) {
    if (load32(at, FixedArray.TAIL) === name) return loadItem(at as Value, 1);
  }
  return NONE;
}

/** Whether the library implements the internal methods of the objects with this shape. @inline */
export function isExoticShape(shape: Value): boolean {
  return shapeType(shape) <= LAST_LIBRARY_EXOTIC_TYPE;
}

/** @inline */
export function isTypedArrayShape(shape: Value): boolean {
  return shapeType(shape) >= FIRST_TYPED_ARRAY_TYPE && shapeType(shape) <= LAST_TYPED_ARRAY_TYPE;
}

/** @inline */
export function prototypeOf(object: Value): Value {
  return load(shapeOf(object), Shape.prototype);
}

/** @inline */
export function isExtensible(object: Value): boolean {
  return !hasShapeFlag(shapeOf(object), ShapeFlag.NonExtensible);
}

export function hasImmutablePrototype(object: Value): boolean {
  return hasShapeFlag(shapeOf(object), ShapeFlag.ImmutablePrototype);
}
