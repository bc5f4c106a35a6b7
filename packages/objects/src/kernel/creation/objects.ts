/** Making ordinary objects, and what literals make. */

import { allocateAt, NO_SITE, storeItem } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  ElementFeedback,
  EMPTY_ARRAY,
  EMPTY_ELEMENTS,
  Feedback,
  FixedArray,
  JSArray,
  JSObject,
  POINTER_BIAS,
  Realm,
  ShapeFlag,
  Shapes,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  currentRealm,
  initialize,
  initializeItem,
  lengthOf,
  load,
  loadAt,
  loadItem,
  smi,
} from "@flatplane/layout/kernel";
import { createDictionary } from "../dictionary.ts";
import { createArrayOfKind, elementsShapeOfValues } from "../elements/arrays.ts";
import { closeElements } from "../elements/stores.ts";
import { fieldAt, hasShapeFlag, headerSize, instanceSize, propertyCount, shapeType } from "../shapes/access.ts";
import { admit, fieldRepresentation, ownBox, plainRepresentation } from "../shapes/fields.ts";
import { createShape, MAX_IN_OBJECT } from "../shapes/roots.ts";
import { childShape } from "../shapes/transitions.ts";
import { fillWords, NONE } from "../storage.ts";

/** The in-object room of an object of which nothing is known. */
const DEFAULT_ROOM = 4;

/** Everything from byte `filled` on is left unused. @inline */
export function allocateObject(shape: Value, filled: i32, site: i32 = NO_SITE): Value {
  const size = instanceSize(shape);
  const object = allocateAt(site, shape, size);
  initialize(object, JSObject.properties, EMPTY_ARRAY);
  initialize(object, JSObject.elements, EMPTY_ELEMENTS);
  for (let offset = filled; offset < size; offset += 4) store32(object + offset, POINTER_BIAS, Shapes.WordFiller);
  return object;
}

/** The shape has no properties. The fields of the type's layout start as undefined, but an array's length as zero. */
export function createObject(shape: Value): Value {
  const type = shapeType(shape);
  const object = allocateObject(shape, headerSize(type));
  fillWords(object + JSObject.TAIL, (headerSize(type) - JSObject.SIZE) >> 2, UNDEFINED);
  if (type === Type.JSArray) initialize(object, JSArray.length, smi(0));
  if (hasShapeFlag(shape, ShapeFlag.Dictionary)) {
    initialize(object, JSObject.properties, createDictionary(Shapes.NameDictionary, 0));
  }
  if (hasShapeFlag(shape, ShapeFlag.NonExtensible)) closeElements(object);
  return object;
}

/** `flags` are of ShapeFlag. Functions and bound functions are callable without being asked. */
export function createObjectOfType(prototype: Value, type: i32, flags: i32 = 0): Value {
  const isFunction = type === Type.JSFunction || type === Type.JSBoundFunction;
  const room = type === Type.JSObject ? DEFAULT_ROOM : 0;
  return createObject(createShape(prototype, type, isFunction ? flags | ShapeFlag.Callable : flags, room));
}

/** The root that the running realm's plain objects with about this many properties start from. */
export function plainShape(expected: i32): Value {
  const room = expected === 0 ? DEFAULT_ROOM : Math.min(expected, MAX_IN_OBJECT);
  const shapes = load(currentRealm(), Realm.literalShapes);
  if (loadItem(shapes, room) === NONE) {
    storeItem(shapes, room, createShape(load(currentRealm(), Realm.objectPrototype), Type.JSObject, 0, room));
  }
  return loadItem(shapes, room);
}

export function createPlainObject(expected: i32 = 0): Value {
  return allocateObject(plainShape(expected), JSObject.SIZE);
}

/** A plain object whose fields, all in-object, are the Values that lie `stride` bytes apart from an address. */
export function createObjectFrom(shape: Value, values: i32, stride: i32 = 4, site: i32 = NO_SITE): Value {
  const count = propertyCount(shape);
  const object = allocateObject(shape, JSObject.SIZE + (count << 2), site);
  for (let index = 0; index < count; index++) {
    let value = loadAt(values + index * stride);
    const field = fieldAt(shape, index);
    if ((fieldRepresentation(field) & plainRepresentation(value)) === 0) {
      admit(field, value);
      if ((fieldRepresentation(field) & plainRepresentation(value)) === 0) value = ownBox(value);
    }
    initializeItem(object, index, value, JSObject.TAIL);
  }
  return object;
}

/** @inline */
function allocationSiteOf(feedback: Value, slot: i32): i32 {
  return feedback + Feedback.TAIL + ((slot + 1) << 2);
}

function createLiteralShape(keys: Value, spare: i32, feedback: Value, slot: i32): Value {
  let shape = plainShape(lengthOf(keys) + spare);
  for (let index = 0; index < lengthOf(keys); index++)
    shape = childShape(shape, loadItem(keys, index), Attribute.Default);
  storeItem(feedback, slot, shape, Feedback.TAIL);
  return shape;
}

/** `keys` is a FixedArray of distinct names. @inline */
export function createObjectLiteral(keys: Value, spare: i32, values: i32, feedback: Value, slot: i32): Value {
  const shape = loadItem(feedback, slot, Feedback.TAIL);
  const site = allocationSiteOf(feedback, slot);
  return createObjectFrom(shape !== NONE ? shape : createLiteralShape(keys, spare, feedback, slot), values, 4, site);
}

/** @inline */
export function elementFeedbackOf(shape: Value): i32 {
  if (shape === Shapes.SmiElements) return ElementFeedback.Smi;
  return shape === Shapes.FixedArray ? ElementFeedback.Tagged : ElementFeedback.Double;
}

/** A site's arrays are as wide as the widest that it has made, so that their users meet one kind. May be RETRY. */
export function createArrayLiteral(values: i32, count: i32, feedback: Value, slot: i32): Value {
  const seen = loadItem(feedback, slot, Feedback.TAIL);
  let shape = Shapes.SmiElements;
  if ((seen & ElementFeedback.Tagged) !== 0) shape = Shapes.FixedArray;
  else if ((seen & ElementFeedback.Double) !== 0) shape = Shapes.DoubleArray;
  shape = elementsShapeOfValues(shape, values, count);
  initializeItem(feedback, slot, (seen | elementFeedbackOf(shape)) as Value, Feedback.TAIL);
  return createArrayOfKind(shape, values, count, allocationSiteOf(feedback, slot));
}

/** `elements` is a FixedArray. May be RETRY. */
export function createConstantArray(elements: Value, feedback: Value, slot: i32): Value {
  return createArrayLiteral(elements + FixedArray.TAIL, lengthOf(elements), feedback, slot);
}
