import { type i32, lessUnsigned, load32, loadU8, loadU16, store32 } from "@flatplane/kernel-compiler/machine";
import { type Field, POINTER_BIAS } from "../define.ts";
import { Executable } from "../layouts/functions.ts";
import { JSFunction } from "../layouts/receivers.ts";
import { Shape, ShapeFlag } from "../layouts/shapes.ts";
import { FixedArray } from "../layouts/storage.ts";
import {
  FALSE,
  FIRST_FIXED_SHAPE,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  NULL,
  ODDBALL_BIT,
  Shapes,
  TRUE,
} from "../static-memory.ts";
import { MIN_SMI, type Value } from "../values.ts";

/** @inline */
export function isSmi(value: Value): boolean {
  return (value & 1) === 0;
}

/** @inline */
export function isPointer(value: Value): boolean {
  return (value & 1) !== 0;
}

/** @inline */
export function isSentinel(result: Value): boolean {
  return (result & 3) === 1;
}

/** @inline */
export function smi(integer: i32): Value {
  return (integer << 1) as Value;
}

/** @inline */
export function smiValue(value: Value): i32 {
  return value >> 1;
}

/** @inline */
export function fitsSmi(integer: i32): boolean {
  return ((integer - MIN_SMI) | 0) >= 0;
}

/** @inline */
export function booleanValue(condition: boolean): Value {
  return condition ? TRUE : FALSE;
}

/** @inline */
export function isNullish(value: Value): boolean {
  return (value | ODDBALL_BIT) === NULL;
}

/** @inline */
export function isBoolean(value: Value): boolean {
  return (value | ODDBALL_BIT) === TRUE;
}

/** @inline */
export function load(object: Value, field: Field): Value {
  return load32(object, field) as Value;
}

/** A Value in a root or a frame. @inline */
export function loadAt(address: i32, offset: i32 = 0): Value {
  return load32(address, offset) as Value;
}

/** An item of a FixedArray or, given its TAIL, of another layout. @inline */
export function loadItem(array: Value, index: i32, tail: Field = FixedArray.TAIL): Value {
  return load32(array + (index << 2), tail) as Value;
}

/** The length of a string, or of anything with a tail. @inline */
export function lengthOf(object: Value): i32 {
  return load32(object, FixedArray.length);
}

/** A store without a barrier: into an object that `allocate` just made, or of a small integer or static object. @inline */
export function initialize(object: Value, field: Field, value: Value): void {
  store32(object, field, value);
}

/** @inline */
export function initializeItem(array: Value, index: i32, value: Value, tail: Field = FixedArray.TAIL): void {
  store32(array + (index << 2), tail, value);
}

/** @inline */
export function shapeOf(object: Value): Value {
  return load32(object, POINTER_BIAS) as Value;
}

/** @inline */
export function fixedShape(type: i32): Value {
  return (FIRST_FIXED_SHAPE + type * Shape.SIZE) as Value;
}

/** @inline */
export function typeOf(object: Value): i32 {
  return loadU8(shapeOf(object), Shape.type);
}

/** @inline */
export function hasShape(value: Value, shape: Value): boolean {
  return isPointer(value) && shapeOf(value) === shape;
}

/** @inline */
export function hasType(value: Value, type: i32): boolean {
  return isPointer(value) && typeOf(value) === type;
}

/** @inline */
export function hasTypeIn(value: Value, first: i32, last: i32): boolean {
  return isPointer(value) && lessUnsigned(typeOf(value) - first, last - first + 1);
}

/** @inline */
export function isString(value: Value): boolean {
  return isPointer(value) && shapeOf(value) <= LAST_STRING_SHAPE;
}

/** @inline */
export function isNumber(value: Value): boolean {
  return isSmi(value) || shapeOf(value) === Shapes.HeapNumber;
}

/** Whether it is a guest object. @inline */
export function isReceiver(value: Value): boolean {
  return isPointer(value) && shapeOf(value) > LAST_FIXED_SHAPE;
}

/** @inline */
export function isCallable(value: Value): boolean {
  return isPointer(value) && (loadU16(shapeOf(value), Shape.flags) & ShapeFlag.Callable) !== 0;
}

/** @inline */
export function isConstructor(value: Value): boolean {
  return isPointer(value) && (loadU16(shapeOf(value), Shape.flags) & ShapeFlag.Constructor) !== 0;
}

/** @inline */
export function infoOfFunction(callee: Value): Value {
  return load(load(callee, JSFunction.executable), Executable.info);
}
