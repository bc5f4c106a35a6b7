/** Moves an object out of its lineage of shapes: into another, or into a dictionary. */

import { setShape, store } from "@flatplane/heap/kernel";
import { type i32, store16 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  Dictionary,
  JSObject,
  ObjectEvent,
  POINTER_BIAS,
  Shape,
  ShapeFlag,
  Shapes,
  UniqueShape,
  type Value,
} from "@flatplane/layout";
import { charge, initialize, load, shapeOf, smi } from "@flatplane/layout/kernel";
import { breakAssumptionAt } from "../assumptions.ts";
import { createDictionary, insertEntry } from "../dictionary.ts";
import { existingIdentityHash } from "../identity.ts";
import { isPrivateKey, type Key } from "../keys.ts";
import {
  fieldAt,
  fieldAttributes,
  fieldKey,
  hasShapeFlag,
  headerSize,
  inObjectRoom,
  instanceSize,
  propertyCount,
  prototypeOf,
  shapeFlags,
  shapeType,
} from "../shapes/access.ts";
import { fieldRepresentation, makeMutable, readField, widenRepresentation } from "../shapes/fields.ts";
import { createShape, ROOT_FLAGS } from "../shapes/roots.ts";
import { allocateShape, childShape } from "../shapes/transitions.ts";
import { fillWords, NONE } from "../storage.ts";
import { trace } from "../trace.ts";

/** @inline */
export function withoutAttributes(attributes: i32, name: Key, removed: i32): i32 {
  return isPrivateKey(name) ? attributes : attributes & ~removed;
}

/**
 * Gives an object that is not unique the same fields, in the same places, under another root. The field `name` gets
 * `attributes`; or, with NONE for a name, every field that is not private loses them.
 */
export function reshape(object: Value, prototype: Value, flags: i32, name: Key, attributes: i32): void {
  const old = shapeOf(object);
  const count = propertyCount(old);
  let shape = createShape(prototype, shapeType(old), flags & ROOT_FLAGS, inObjectRoom(old));
  for (let index = 0; index < count; index++) {
    const field = fieldAt(old, index);
    const key = fieldKey(field);
    let next = fieldAttributes(field);
    if (name === NONE) next = withoutAttributes(next, key, attributes);
    else if (key === name) next = attributes;
    shape = childShape(shape, key, next);
    if (shape === field) continue;
    widenRepresentation(shape, fieldRepresentation(field));
    // The old descriptor would not hear of later stores.
    if ((next & (Attribute.Writable | Attribute.Configurable)) !== 0) makeMutable(field);
  }
  charge(4 * count);
  setShape(object, shape);
}

export function changeFlags(object: Value, flags: i32): void {
  const shape = shapeOf(object);
  if (flags === shapeFlags(shape)) return;
  if (hasShapeFlag(shape, ShapeFlag.Unique)) {
    store16(shape, Shape.flags, flags);
    breakAssumptionAt(shape, UniqueShape.validity);
  } else reshape(object, prototypeOf(object), flags, NONE, 0);
}

/** The caller changes the shape next. */
function moveFieldsToDictionary(object: Value): void {
  const shape = shapeOf(object);
  const count = propertyCount(shape);
  const dictionary = createDictionary(Shapes.NameDictionary, count + 1);
  initialize(dictionary, Dictionary.hash, smi(existingIdentityHash(object)));
  for (let index = 0; index < count; index++) {
    const field = fieldAt(shape, index);
    insertEntry(dictionary, fieldKey(field), readField(object, field), fieldAttributes(field));
    makeMutable(field);
  }
  fillWords(object + POINTER_BIAS + headerSize(shapeType(shape)), inObjectRoom(shape), Shapes.WordFiller);
  store(object, JSObject.properties, dictionary);
}

/** `cause` is the name whose coming or going asks for it. */
export function makeDictionary(object: Value, cause: Key): void {
  const shape = shapeOf(object);
  if (hasShapeFlag(shape, ShapeFlag.Dictionary)) return;
  trace(ObjectEvent.MadeDictionary, shape, cause);
  moveFieldsToDictionary(object);
  const flags = (shapeFlags(shape) & ROOT_FLAGS) | ShapeFlag.Dictionary;
  setShape(object, createShape(load(shape, Shape.prototype), shapeType(shape), flags, inObjectRoom(shape)));
}

/** Makes it a dictionary with a shape of its own, so that caches can remember its properties one by one. */
export function makeUnique(object: Value): void {
  const old = shapeOf(object);
  if (hasShapeFlag(old, ShapeFlag.Unique)) return;
  if (!hasShapeFlag(old, ShapeFlag.Dictionary)) moveFieldsToDictionary(object);
  const flags = shapeFlags(old) | ShapeFlag.Dictionary | ShapeFlag.Unique;
  const shape = allocateShape(load(old, Shape.prototype), shapeType(old), flags, instanceSize(old));
  store(shape, UniqueShape.object, object);
  setShape(object, shape);
}
