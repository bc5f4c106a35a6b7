/** Where an object and its Values lie, as its shape says. */

import { type i32, loadU8, loadU16 } from "@flatplane/kernel-compiler/machine";
import { POINTER_BIAS, Shape, type Value } from "@flatplane/layout";
import { lengthOf } from "@flatplane/layout/kernel";

/** @inline */
export function addressOf(object: Value): i32 {
  return object + POINTER_BIAS;
}

/** @inline */
export function objectAt(address: i32): Value {
  return (address - POINTER_BIAS) as Value;
}

/** The object that a pointer, or the reference of a field to its own number box, leads to. @inline */
export function referent(pointer: Value): Value {
  return (pointer | 2) as Value;
}

/** `pointer`, with its tag, after its referent has moved. @inline */
export function retarget(pointer: Value, moved: Value): Value {
  return (moved & (pointer | ~2)) as Value;
}

/** @inline */
export function sizeOf(object: Value, shape: Value): i32 {
  const itemBytes = loadU8(shape, Shape.tailItemBytes);
  const fixedBytes = loadU16(shape, Shape.instanceSize);
  return itemBytes === 0 ? fixedBytes : (fixedBytes + lengthOf(object) * itemBytes + 3) & ~3;
}

/** The bytes from an instance's start to its first Value; 0 when it holds none. @inline */
export function firstValueOffset(shape: Value): i32 {
  return loadU16(shape, Shape.firstValue);
}
