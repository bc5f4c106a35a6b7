/** Finds an own property, wherever it is kept. `Found` then says where, until the next lookup or change. */

import { type i32, lessUnsigned, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  Found,
  JSArray,
  JSObject,
  JSWrapper,
  Names,
  ShapeFlag,
  Shapes,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { lengthOf, load, shapeOf, smi, typeOf } from "@flatplane/layout/kernel";
import { functionLengthOf, functionNameOf, functionPrototypeOf } from "../creation/functions.ts";
import { entryAttributes, entryValue, findIndex, findName } from "../dictionary.ts";
import { isHoleAt, loadElement, resolveAlias } from "../elements/stores.ts";
import { loadTypedElement, typedLength } from "../elements/typed.ts";
import { indexOfKey, isIndexKey, type Key } from "../keys.ts";
import { fieldAttributes, findField, hasShapeFlag, isTypedArrayShape, shapeType } from "../shapes/access.ts";
import { readField } from "../shapes/fields.ts";
import { NONE } from "../storage.ts";
import { characterAt } from "../strings/parts.ts";
import { readEntry } from "./cells.ts";

/** The attributes of a property that is not there. */
export const ABSENT = -1;

/** `position` is the field, the dictionary's entry or the index. */
export const Place = {
  Field: 0,
  NameEntry: 1,
  Element: 2,
  IndexEntry: 3,
  TypedElement: 4,
  Character: 5,
  ArrayLength: 6,
  StringLength: 7,
  FunctionPrototype: 8,
  FunctionLength: 9,
  FunctionName: 10,
} as const;

/** @inline */
export function foundPlace(): i32 {
  return load32(Found.place);
}

/** @inline */
export function foundPosition(): i32 {
  return load32(Found.position);
}

/** @inline */
function found(place: i32, position: i32, attributes: i32): i32 {
  store32(Found.place, 0, place);
  store32(Found.position, 0, position);
  return attributes;
}

/** @inline */
export function mayBeIntrinsic(name: Key): boolean {
  return name === Names.length || name === Names.prototype || name === Names.name;
}

/** Of the properties that have no descriptor. */
export function lookupIntrinsic(shape: Value, name: Key): i32 {
  const writable = hasShapeFlag(shape, ShapeFlag.ReadOnlyIntrinsic) ? 0 : Attribute.Writable;
  if (name === Names.prototype) {
    return hasShapeFlag(shape, ShapeFlag.HasPrototype) ? found(Place.FunctionPrototype, 0, writable) : ABSENT;
  }
  if (hasShapeFlag(shape, ShapeFlag.LazyNames)) {
    return found(name === Names.length ? Place.FunctionLength : Place.FunctionName, 0, Attribute.Configurable);
  }
  if (name !== Names.length) return ABSENT;
  if (shapeType(shape) === Type.JSArray) return found(Place.ArrayLength, 0, writable);
  return shapeType(shape) === Type.JSStringWrapper ? found(Place.StringLength, 0, 0) : ABSENT;
}

/** By the shape alone, unless it is a dictionary's. */
export function lookupName(object: Value, shape: Value, name: Key): i32 {
  if (mayBeIntrinsic(name)) {
    const attributes = lookupIntrinsic(shape, name);
    if (attributes !== ABSENT) return attributes;
  }
  if (hasShapeFlag(shape, ShapeFlag.Dictionary)) {
    const dictionary = load(object, JSObject.properties);
    const entry = findName(dictionary, name);
    return entry === 0 ? ABSENT : found(Place.NameEntry, entry, entryAttributes(dictionary, entry) & Attribute.Visible);
  }
  const field = findField(shape, name);
  return field === NONE ? ABSENT : found(Place.Field, field, fieldAttributes(field));
}

function lookupIndex(object: Value, index: i32): i32 {
  if (isTypedArrayShape(shapeOf(object))) {
    return index >= 0 && index < typedLength(object) ? found(Place.TypedElement, index, Attribute.Default) : ABSENT;
  }
  if (typeOf(object) === Type.JSStringWrapper && lessUnsigned(index, lengthOf(load(object, JSWrapper.value)))) {
    return found(Place.Character, index, Attribute.Enumerable);
  }
  const elements = load(object, JSObject.elements);
  if (shapeOf(elements) === Shapes.IndexDictionary) {
    const entry = findIndex(elements, index);
    return entry === 0 ? ABSENT : found(Place.IndexEntry, entry, entryAttributes(elements, entry));
  }
  if (!lessUnsigned(index, lengthOf(elements)) || isHoleAt(elements, index)) return ABSENT;
  return found(
    Place.Element,
    index,
    shapeOf(elements) === Shapes.FrozenElements ? Attribute.Enumerable : Attribute.Default,
  );
}

/** Its Attribute bits, or -1 when it is absent. @inline */
export function ownAttributes(object: Value, key: Key): i32 {
  return isIndexKey(key) ? lookupIndex(object, indexOfKey(key)) : lookupName(object, shapeOf(object), key);
}

/** The value, or the Accessor, of the property that was just found. May be RETRY. */
export function foundValue(object: Value): Value {
  const position = foundPosition();
  switch (foundPlace()) {
    case Place.Field:
      return readField(object, position as Value);
    case Place.NameEntry:
      return readEntry(load(object, JSObject.properties), position);
    case Place.Element:
      return loadElement(load(object, JSObject.elements), position);
    case Place.IndexEntry:
      return resolveAlias(entryValue(load(object, JSObject.elements), position));
    case Place.TypedElement:
      return loadTypedElement(object, position);
    case Place.Character:
      return characterAt(load(object, JSWrapper.value), position);
    case Place.ArrayLength:
      return load(object, JSArray.length);
    case Place.StringLength:
      return smi(lengthOf(load(object, JSWrapper.value)));
    case Place.FunctionPrototype:
      return functionPrototypeOf(object);
    case Place.FunctionLength:
      return functionLengthOf(object);
    default:
      return functionNameOf(object);
  }
}

/** Its value or its Accessor; undefined when it is absent. */
export function ownValue(object: Value, key: Key): Value {
  return ownAttributes(object, key) === ABSENT ? UNDEFINED : foundValue(object);
}
