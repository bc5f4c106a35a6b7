/** Changes own properties. Nothing here asks whether the change is allowed. */

import { allocate, setShape, store } from "@flatplane/heap/kernel";
import type { i32 } from "@flatplane/kernel-compiler/machine";
import {
  Accessor,
  Attribute,
  JSArray,
  JSObject,
  Names,
  NULL,
  Protectors,
  Shape,
  ShapeFlag,
  Shapes,
  Symbols,
  TRUE,
  Type,
  type Value,
} from "@flatplane/layout";
import { initialize, isSentinel, load, shapeOf, typeOf } from "@flatplane/layout/kernel";
import { breakAssumption } from "../assumptions.ts";
import { functionLengthOf, functionNameOf, setFunctionPrototype } from "../creation/functions.ts";
import { copyEntries, createDictionary, entryCount, insertEntry } from "../dictionary.ts";
import { setLength } from "../elements/arrays.ts";
import { addElement, deleteElement, redefineElement, restrictElements } from "../elements/changes.ts";
import { storeTypedElement } from "../elements/typed.ts";
import { isIndexKey, isSymbol, type Key } from "../keys.ts";
import { numberValue } from "../numbers/boxing.ts";
import {
  addShapeFlags,
  fieldAttributes,
  fieldKey,
  hasShapeFlag,
  isTypedArrayShape,
  propertyCount,
  prototypeOf,
  shapeFlags,
  shapeType,
} from "../shapes/access.ts";
import { addField, fieldLocation, holderAt, makeMutable, offsetAt, overwriteField } from "../shapes/fields.ts";
import { tryChildShape } from "../shapes/transitions.ts";
import { NONE } from "../storage.ts";
import { addEntry, deleteEntry, redefineEntry } from "./cells.ts";
import { ABSENT, foundPlace, foundPosition, mayBeIntrinsic, ownAttributes, Place } from "./lookup.ts";
import { changeFlags, makeDictionary, makeUnique, reshape } from "./reshape.ts";

/** Redefining one property copies the whole lineage, so a longer one is given up instead. */
const MAX_RESHAPED_PROPERTIES = 16;

/** The shape that adding a name leads to, or NONE if it leads to a dictionary. @inline */
export function shapeAfterAdding(shape: Value, name: Key, attributes: i32, isComputed: boolean): Value {
  if (name === Symbols.isConcatSpreadable) breakAssumption(Protectors.concatSpreadable);
  if (hasShapeFlag(shape, ShapeFlag.Dictionary)) return NONE;
  const isTableKey = isComputed && !isSymbol(name);
  if (isTableKey && load(shape, Shape.prototype) === NULL) return NONE;
  return tryChildShape(shape, name, attributes, isTableKey);
}

/** The name must be absent. Gives the value, or RETRY. */
export function addNamed(object: Value, name: Key, value: Value, attributes: i32, isComputed: boolean): Value {
  const shape = shapeOf(object);
  const child = shapeAfterAdding(shape, name, attributes, isComputed);
  if (child !== NONE) {
    addField(object, child, value);
    return value;
  }
  if (!hasShapeFlag(shape, ShapeFlag.Dictionary)) {
    // What outgrows its shapes without being a hash table is a namespace, and there is seldom a second like it.
    if (isComputed && shapeType(shape) !== Type.JSFunction) makeDictionary(object, name);
    else makeUnique(object);
  }
  return addEntry(object, name, value, attributes);
}

/** The key must be absent. Gives the value, or RETRY. @inline */
export function addOwn(object: Value, key: Key, value: Value, attributes: i32, isComputed: boolean): Value {
  if (isIndexKey(key)) return addElement(object, key, value, attributes);
  return addNamed(object, key, value, attributes, isComputed);
}

/** Turns a function's `length` and `name` into ordinary properties, ahead of any others. May be RETRY. */
export function materializeNames(callee: Value): Value {
  const shape = shapeOf(callee);
  const flags = shapeFlags(shape);
  if ((flags & ShapeFlag.Dictionary) === 0 && propertyCount(shape) === 0) {
    changeFlags(callee, flags & ~ShapeFlag.LazyNames);
    addNamed(callee, Names.length, functionLengthOf(callee), Attribute.Configurable, false);
    return addNamed(callee, Names.name, functionNameOf(callee), Attribute.Configurable, false);
  }
  makeUnique(callee);
  const old = load(callee, JSObject.properties);
  const dictionary = createDictionary(Shapes.NameDictionary, entryCount(old) + 2);
  if (isSentinel(dictionary)) return dictionary;
  insertEntry(dictionary, Names.length, functionLengthOf(callee), Attribute.Configurable);
  insertEntry(dictionary, Names.name, functionNameOf(callee), Attribute.Configurable);
  copyEntries(dictionary, old);
  store(callee, JSObject.properties, dictionary);
  changeFlags(callee, shapeFlags(shapeOf(callee)) & ~ShapeFlag.LazyNames);
  return TRUE;
}

function redefineField(object: Value, field: Value, value: Value, attributes: i32): Value {
  if (fieldAttributes(field) === attributes) {
    overwriteField(object, field, value);
    return value;
  }
  const shape = shapeOf(object);
  makeMutable(field);
  if (propertyCount(shape) > MAX_RESHAPED_PROPERTIES) makeUnique(object);
  else reshape(object, prototypeOf(object), shapeFlags(shape), fieldKey(field), attributes);
  return defineOwn(object, fieldKey(field), value, attributes);
}

function redefineArrayLength(array: Value, length: Value, attributes: i32): Value {
  if (length !== load(array, JSArray.length)) {
    const result = setLength(array, numberValue(length));
    if (isSentinel(result)) return result;
  }
  if ((attributes & Attribute.Writable) !== 0) return length;
  const result = restrictElements(array, 0);
  if (isSentinel(result)) return result;
  changeFlags(array, shapeFlags(shapeOf(array)) | ShapeFlag.ReadOnlyIntrinsic);
  return length;
}

/** Gives the property that was just found a value and attributes. Gives the value, or RETRY. */
export function redefineFound(object: Value, key: Key, value: Value, attributes: i32): Value {
  const position = foundPosition();
  switch (foundPlace()) {
    case Place.Field:
      return redefineField(object, position as Value, value, attributes);
    case Place.NameEntry:
      redefineEntry(object, position, value, attributes);
      return value;
    case Place.Element:
    case Place.IndexEntry:
      return redefineElement(object, key, value, attributes);
    case Place.TypedElement:
      storeTypedElement(object, position, value);
      return value;
    case Place.ArrayLength:
      return redefineArrayLength(object, value, attributes);
    case Place.FunctionPrototype:
      setFunctionPrototype(object, value);
      if ((attributes & Attribute.Writable) === 0) {
        changeFlags(object, shapeFlags(shapeOf(object)) | ShapeFlag.ReadOnlyIntrinsic);
      }
      return value;
    case Place.FunctionLength:
    case Place.FunctionName: {
      const result = materializeNames(object);
      return isSentinel(result) ? result : defineOwn(object, key, value, attributes);
    }
    default:
      return value;
  }
}

/** An array's `length`, and a typed array's element, must be given a value that suits. Gives the value, or RETRY. */
export function defineOwn(object: Value, key: Key, value: Value, attributes: i32): Value {
  if (ownAttributes(object, key) !== ABSENT) return redefineFound(object, key, value, attributes);
  if (isIndexKey(key) && isTypedArrayShape(shapeOf(object))) return value;
  return addOwn(object, key, value, attributes, false);
}

/** Gives the object, or RETRY. */
export function defineOwnAccessor(object: Value, key: Key, getter: Value, setter: Value, attributes: i32): Value {
  const accessor = allocate(Shapes.Accessor, Accessor.SIZE);
  initialize(accessor, Accessor.getter, getter);
  initialize(accessor, Accessor.setter, setter);
  const result = defineOwn(object, key, accessor, (attributes & ~Attribute.Writable) | Attribute.Accessor);
  return isSentinel(result) ? result : object;
}

function deleteField(object: Value, field: Value): Value {
  if (field !== shapeOf(object)) {
    makeDictionary(object, fieldKey(field));
    return deleteOwn(object, fieldKey(field));
  }
  // The last to come can go by stepping back. It may come again with another value.
  makeMutable(field);
  const location = fieldLocation(field);
  initialize(holderAt(object, location), offsetAt(location), Shapes.WordFiller);
  setShape(object, load(field, Shape.parent));
  return TRUE;
}

/** `prototype` has no place among the other names, so listing must know which of them came before it. */
function noteLostName(callee: Value, name: Key): void {
  makeUnique(callee);
  addShapeFlags(shapeOf(callee), name === Names.length ? ShapeFlag.LostLength : ShapeFlag.LostName);
}

/** Removes a property that is configurable or absent. Gives true, or RETRY. */
export function deleteOwn(object: Value, key: Key): Value {
  if (mayBeIntrinsic(key) && hasShapeFlag(shapeOf(object), ShapeFlag.HasPrototype)) noteLostName(object, key);
  if (ownAttributes(object, key) === ABSENT) return TRUE;
  const place = foundPlace();
  if (place === Place.Field) return deleteField(object, foundPosition() as Value);
  if (place === Place.NameEntry) deleteEntry(object, foundPosition());
  else if (place === Place.Element || place === Place.IndexEntry) deleteElement(object, foundPosition());
  else if (typeOf(object) === Type.JSFunction) {
    const result = materializeNames(object);
    return isSentinel(result) ? result : deleteOwn(object, key);
  }
  return TRUE;
}
