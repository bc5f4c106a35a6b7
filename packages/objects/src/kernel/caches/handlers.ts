/** Works out what an access to a name does for every object of one shape. */

import { allocate } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Access,
  Accessor,
  Attribute,
  Handler,
  HandlerKind,
  JSArray,
  JSObject,
  LAST_FIXED_SHAPE,
  LAST_STRING_SHAPE,
  Location,
  MISS,
  Names,
  NULL,
  POINTER_BIAS,
  Protectors,
  Realm,
  Shape,
  ShapeFlag,
  Shapes,
  UNDEFINED,
  UniqueShape,
  type Value,
} from "@flatplane/layout";
import { currentRealm, holds, initialize, load, shapeOf } from "@flatplane/layout/kernel";
import { entryAttributes, entryValue } from "../dictionary.ts";
import { mayHideElements } from "../elements/stores.ts";
import { isNumericKey } from "../elements/typed.ts";
import { isPrivateKey, isPrivateName, type Key } from "../keys.ts";
import { cellOfEntry } from "../properties/cells.ts";
import { shapeAfterAdding } from "../properties/define.ts";
import {
  ABSENT,
  foundPlace,
  foundPosition,
  lookupIntrinsic,
  lookupName,
  mayBeIntrinsic,
  Place,
} from "../properties/lookup.ts";
import { isProtectedBy, makePrototype, prototypeOfPrimitive, validityOf } from "../properties/prototypes.ts";
import {
  fieldAttributes,
  findField,
  hasShapeFlag,
  isExoticShape,
  isSharedDictionary,
  isTypedArrayShape,
  prototypeOf,
} from "../shapes/access.ts";
import { admit, fieldLocation, fieldRepresentation, makeMutable } from "../shapes/fields.ts";
import { NONE } from "../storage.ts";

/** @inline */
export function handlerKind(handler: Value): i32 {
  return load32(handler, Handler.kind);
}

/** @inline */
export function isValid(handler: Value): boolean {
  return holds(load(handler, Handler.validity));
}

function createHandler(kind: i32, validity: Value = Protectors.always, target: Value = NONE, location: i32 = 0): Value {
  const handler = allocate(Shapes.Handler, Handler.SIZE);
  store32(handler, Handler.kind, kind);
  store32(handler, Handler.location, location);
  initialize(handler, Handler.validity, validity);
  initialize(handler, Handler.target, target);
  return handler;
}

/** Whether neither the shape nor the name tells enough. */
function defiesCaching(shape: Value, name: Key): boolean {
  if (isPrivateKey(name)) return hasShapeFlag(shape, ShapeFlag.Dictionary);
  return isExoticShape(shape) || (mayHideElements(shape) && isNumericKey(name));
}

/** The first of the unique objects that are searched once the shape's own fields have been. @inline */
function firstUnique(shape: Value): Value {
  return load(shape, hasShapeFlag(shape, ShapeFlag.Unique) ? UniqueShape.object : Shape.prototype);
}

/** The first object from `start` that has the name, which is then Found; or null. */
function findHolder(start: Value, name: Key): Value {
  let holder = start;
  while (holder !== NULL && lookupName(holder, shapeOf(holder), name) === ABSENT) holder = prototypeOf(holder);
  return holder;
}

function inheritedLoadHandler(shape: Value, start: Value, name: Key, access: i32): Value {
  const validity = validityOf(start);
  if (validity === NONE) return createHandler(HandlerKind.Generic);
  const holder = findHolder(start, name);
  if (holder === NULL) return createHandler(HandlerKind.Absent, validity);
  if (access === Access.Has) return createHandler(HandlerKind.Present, validity);
  if (access === Access.InstanceOf) {
    const isOrdinary = holder === load(currentRealm(), Realm.functionPrototype);
    return createHandler(isOrdinary ? HandlerKind.Present : HandlerKind.Generic, validity);
  }
  if (foundPlace() !== Place.NameEntry) return createHandler(HandlerKind.Generic, validity);
  const dictionary = load(holder, JSObject.properties);
  const entry = foundPosition();
  if ((entryAttributes(dictionary, entry) & Attribute.Accessor) === 0) {
    return createHandler(HandlerKind.Cell, validity, cellOfEntry(dictionary, entry));
  }
  const isLength =
    name === Names.length &&
    isTypedArrayShape(shape) &&
    isProtectedBy(shapeOf(holder), name, Protectors.typedArrayLength);
  return createHandler(
    isLength ? HandlerKind.TypedArrayLength : HandlerKind.Accessor,
    validity,
    entryValue(dictionary, entry),
  );
}

function intrinsicLoadHandler(shape: Value, access: i32): Value {
  const place = foundPlace();
  if (access === Access.Get && place === Place.ArrayLength) return (JSArray.length - POINTER_BIAS) as Value;
  if (access === Access.Get && place === Place.FunctionPrototype) return createHandler(HandlerKind.FunctionPrototype);
  // A unique function can lose its `name` and keep its shape.
  const isSettled = access === Access.Has && !hasShapeFlag(shape, ShapeFlag.Unique);
  return createHandler(isSettled ? HandlerKind.Present : HandlerKind.Generic);
}

function primitiveLoadHandler(shape: Value, name: Key): Value {
  if (shape === LAST_STRING_SHAPE && name === Names.length) return createHandler(HandlerKind.StringLength);
  if (isPrivateKey(name)) return createHandler(HandlerKind.Generic);
  const prototype = prototypeOfPrimitive(shape);
  makePrototype(prototype);
  return inheritedLoadHandler(shape, prototype, name, Access.Get);
}

/** For Access.Get, Has or InstanceOf. Only the first may have the shape of a primitive, which is not nullish. */
export function loadHandlerFor(shape: Value, name: Key, access: i32): Value {
  if (shape <= LAST_FIXED_SHAPE) return primitiveLoadHandler(shape, name);
  if (defiesCaching(shape, name)) return createHandler(HandlerKind.Generic);
  if (mayBeIntrinsic(name) && lookupIntrinsic(shape, name) !== ABSENT) return intrinsicLoadHandler(shape, access);
  if (isSharedDictionary(shape))
    return createHandler(access === Access.Get ? HandlerKind.Dictionary : HandlerKind.Generic);
  const field = findField(shape, name);
  if (field !== NONE) {
    if (access !== Access.Get) return createHandler(access === Access.Has ? HandlerKind.Present : HandlerKind.Generic);
    if ((fieldAttributes(field) & Attribute.Accessor) === 0) return fieldLocation(field) as Value;
    return createHandler(HandlerKind.FieldAccessor, Protectors.always, NONE, fieldLocation(field));
  }
  if (!isPrivateKey(name)) return inheritedLoadHandler(shape, firstUnique(shape), name, access);
  return createHandler(access === Access.Get && isPrivateName(name) ? HandlerKind.Generic : HandlerKind.Absent);
}

/** Where a field is and what it takes, once it takes `value`, if there is one. */
function storeLocation(field: Value, value: Value): i32 {
  if (value !== MISS) admit(field, value);
  return fieldLocation(field) | (fieldRepresentation(field) << Location.RepresentationShift);
}

function fieldStoreHandler(field: Value, name: Key, value: Value, access: i32): Value {
  const attributes = fieldAttributes(field);
  if (
    access === Access.Set
      ? (attributes & Attribute.Writable) !== 0
      : attributes === Attribute.Default && !isPrivateName(name)
  ) {
    makeMutable(field);
    return storeLocation(field, value) as Value;
  }
  const callsSetter = access === Access.Set && (attributes & Attribute.Accessor) !== 0;
  return createHandler(
    callsSetter ? HandlerKind.FieldAccessor : HandlerKind.Generic,
    Protectors.always,
    NONE,
    fieldLocation(field),
  );
}

/** For an assignment that meets a property of a unique object. NONE when it goes on to add one to the receiver. */
function inheritedStoreHandler(shape: Value, holder: Value, validity: Value): Value {
  if (foundPlace() !== Place.NameEntry) return createHandler(HandlerKind.Generic, validity);
  const dictionary = load(holder, JSObject.properties);
  const entry = foundPosition();
  const attributes = entryAttributes(dictionary, entry);
  if ((attributes & Attribute.Accessor) !== 0) {
    const accessor = entryValue(dictionary, entry);
    const kind = load(accessor, Accessor.setter) === UNDEFINED ? HandlerKind.Generic : HandlerKind.Accessor;
    return createHandler(kind, validity, accessor);
  }
  if ((attributes & Attribute.Writable) === 0) return createHandler(HandlerKind.Generic, validity);
  return shapeOf(holder) === shape ? createHandler(HandlerKind.Cell, validity, cellOfEntry(dictionary, entry)) : NONE;
}

/**
 * For Access.Set or Define, on an object. `value` is MISS when there is none yet. NONE means that this store changes
 * too much for a handler to outlive it.
 */
export function storeHandlerFor(shape: Value, name: Key, value: Value, access: i32, isComputed: boolean): Value {
  if (defiesCaching(shape, name) || (mayBeIntrinsic(name) && lookupIntrinsic(shape, name) !== ABSENT)) {
    return createHandler(HandlerKind.Generic);
  }
  if (isSharedDictionary(shape)) return createHandler(HandlerKind.Dictionary);
  const field = findField(shape, name);
  if (field !== NONE) return fieldStoreHandler(field, name, value, access);
  let validity = Protectors.always;
  if (access === Access.Set && !isPrivateKey(name)) {
    const start = firstUnique(shape);
    if (hasShapeFlag(shape, ShapeFlag.Unique) && lookupName(start, shape, name) === ABSENT) return NONE;
    validity = validityOf(start);
    if (validity === NONE) return createHandler(HandlerKind.Generic);
    const holder = findHolder(start, name);
    const handler = holder === NULL ? NONE : inheritedStoreHandler(shape, holder, validity);
    if (handler !== NONE) return handler;
  }
  const isRefused = isPrivateKey(name)
    ? access === Access.Set && isPrivateName(name)
    : hasShapeFlag(shape, ShapeFlag.NonExtensible);
  if (isRefused) return createHandler(HandlerKind.Generic);
  const child = shapeAfterAdding(shape, name, Attribute.Default, isComputed);
  return child === NONE ? NONE : createHandler(HandlerKind.Add, validity, child, storeLocation(child, value));
}

/** The handler that a site would keep. It may be NONE for a store. */
export function handlerFor(shape: Value, name: Key, access: i32): Value {
  if (access === Access.Set || access === Access.Define) return storeHandlerFor(shape, name, MISS, access, false);
  return loadHandlerFor(shape, name, access);
}
