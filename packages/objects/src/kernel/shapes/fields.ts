/** Reading and writing the properties of fast objects, and keeping their descriptors true. */

import { setShape, store } from "@flatplane/heap/kernel";
import { type i32, loadF64, loadU8, loadU16, store8, store32, storeF64 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  BOX_BIAS,
  type Field,
  FixedArray,
  HeapNumber,
  JSObject,
  Location,
  ObjectEvent,
  POINTER_BIAS,
  Representation,
  Shape,
  Shapes,
  State,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { initializeItem, isPointer, isSentinel, isSmi, lengthOf, load, shapeOf, smi } from "@flatplane/layout/kernel";
import { assumptionAt, breakAssumptionAt } from "../assumptions.ts";
import { existingIdentityHash } from "../identity.ts";
import { boxNumber, toF64Value } from "../numbers/boxing.ts";
import { allocateFilled, copyWords } from "../storage.ts";
import { trace } from "../trace.ts";
import { fieldKey } from "./access.ts";

/** @inline */
export function fieldLocation(field: Value): i32 {
  return loadU16(field, Shape.location);
}

/** @inline */
export function fieldRepresentation(field: Value): i32 {
  return loadU8(field, Shape.representation);
}

/** @inline */
export function holderAt(object: Value, location: i32): Value {
  return (location & Location.OutOfLine) !== 0 ? load(object, JSObject.properties) : object;
}

/** @inline */
export function offsetAt(location: i32): Field {
  return ((location & Location.Offset) + POINTER_BIAS) as Field;
}

/** The word in a field. The object's own box looks like a sentinel. @inline */
export function peekAt(object: Value, location: i32): Value {
  return load((holderAt(object, location) + (location & Location.Offset)) as Value, POINTER_BIAS as Field);
}

/** @inline */
export function readAt(object: Value, location: i32): Value {
  const word = peekAt(object, location);
  return isSentinel(word) ? toF64Value(loadF64(word, HeapNumber.value + BOX_BIAS)) : word;
}

/** @inline */
export function readField(object: Value, field: Value): Value {
  return readAt(object, fieldLocation(field));
}

/** The Representation bit that lets a value be stored as it is. @inline */
export function plainRepresentation(value: Value): i32 {
  return Representation.Smi << ((value & 1) << 1);
}

/** @inline */
export function accepts(representation: i32, value: Value): boolean {
  if ((representation & plainRepresentation(value)) !== 0) return true;
  return (representation & Representation.Box) !== 0 && shapeOf(value) === Shapes.HeapNumber;
}

/** A new box for a field to own. @inline */
export function ownBox(number: Value): Value {
  return (boxNumber(loadF64(number, HeapNumber.value)) - BOX_BIAS) as Value;
}

/** The representation must accept the value. */
export function writeAt(object: Value, location: i32, representation: i32, value: Value): void {
  let word = value;
  if ((representation & plainRepresentation(value)) === 0) {
    const old = peekAt(object, location);
    if (isSentinel(old)) {
      storeF64(old, HeapNumber.value + BOX_BIAS, loadF64(value, HeapNumber.value));
      return;
    }
    word = ownBox(value);
  }
  store(holderAt(object, location), offsetAt(location), word);
}

export function assumptionOfField(field: Value): Value {
  return assumptionAt(field, Shape.assumption);
}

export function widenRepresentation(field: Value, bits: i32): void {
  const old = fieldRepresentation(field);
  if ((old | bits) === old) return;
  store8(field, Shape.representation, old | bits);
  breakAssumptionAt(field, Shape.assumption);
  if (old !== 0) trace(ObjectEvent.FieldWidened, field, fieldKey(field));
}

/** Makes the field accept the value. @inline */
export function admit(field: Value, value: Value): void {
  if (!accepts(fieldRepresentation(field), value)) widenFor(field, value);
}

function widenFor(field: Value, value: Value): void {
  store32(State.widenedFrom, 0, fieldRepresentation(field));
  store32(State.widenedFor, 0, value);
  store32(State.widenedKey, 0, fieldKey(field));
  const isDouble = isPointer(value) && shapeOf(value) === Shapes.HeapNumber;
  widenRepresentation(field, isDouble ? Representation.Double : plainRepresentation(value));
  store32(State.widenedFrom, 0, 0);
}

export function makeMutable(field: Value): void {
  const attributes = loadU8(field, Shape.attributes);
  if ((attributes & Attribute.Mutable) !== 0) return;
  store8(field, Shape.attributes, attributes | Attribute.Mutable);
  breakAssumptionAt(field, Shape.assumption);
}

export function overwriteField(object: Value, field: Value, value: Value): void {
  admit(field, value);
  makeMutable(field);
  writeAt(object, fieldLocation(field), fieldRepresentation(field), value);
}

/** Sees that an object has room at a location that it is about to use. @inline */
export function reserveLocation(object: Value, location: i32): void {
  if ((location & Location.OutOfLine) === 0) return;
  const properties = load(object, JSObject.properties);
  const index = (location - FixedArray.SIZE) >> 2;
  if (isSmi(properties) || index >= lengthOf(properties)) growProperties(object, index);
}

function growProperties(object: Value, used: i32): void {
  const grown = allocateFilled(Shapes.FixedArray, used + (used >> 1) + 3, UNDEFINED);
  if (used === 1) initializeItem(grown, 0, smi(existingIdentityHash(object)));
  else copyWords(grown + FixedArray.TAIL, load(object, JSObject.properties) + FixedArray.TAIL, used);
  store(object, JSObject.properties, grown);
}

/** `child` is a child of the object's shape. */
export function addField(object: Value, child: Value, value: Value): void {
  admit(child, value);
  const location = fieldLocation(child);
  reserveLocation(object, location);
  writeAt(object, location, fieldRepresentation(child), value);
  setShape(object, child);
}
