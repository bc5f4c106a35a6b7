/** `arguments` objects. */

import { allocate, setShape, store, storeItem } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Accessor,
  Alias,
  Attribute,
  FixedArray,
  JSObject,
  Library,
  Names,
  Realm,
  Representation,
  Shapes,
  Symbols,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  currentRealm,
  initialize,
  initializeItem,
  isSentinel,
  lengthOf,
  libraryValue,
  load,
  loadItem,
  shapeOf,
  smi,
} from "@flatplane/layout/kernel";
import { allocateRawElements } from "../elements/stores.ts";
import { widenRepresentation } from "../shapes/fields.ts";
import { createShape } from "../shapes/roots.ts";
import { childShape } from "../shapes/transitions.ts";
import { copyWords, NONE } from "../storage.ts";
import { allocateObject } from "./objects.ts";

/** The in-object properties, in order. */
export const ArgumentsField = { length: 0, callee: 1, iterator: 2, COUNT: 3 } as const;
const HIDDEN = Attribute.Writable | Attribute.Configurable;

function createArgumentsShape(strict: boolean): Value {
  const realm = currentRealm();
  let shape = createShape(load(realm, Realm.objectPrototype), Type.JSArguments, 0, ArgumentsField.COUNT);
  shape = childShape(shape, Names.length, HIDDEN);
  widenRepresentation(shape, Representation.Smi);
  shape = childShape(shape, Names.callee, strict ? Attribute.Accessor : HIDDEN);
  widenRepresentation(shape, Representation.HeapObject);
  shape = childShape(shape, Symbols.iterator, HIDDEN);
  widenRepresentation(shape, Representation.HeapObject);
  store(realm, strict ? Realm.strictArgumentsShape : Realm.sloppyArgumentsShape, shape);
  return shape;
}

/** @inline */
function createPoison(): Value {
  const accessor = allocate(Shapes.Accessor, Accessor.SIZE);
  initialize(accessor, Accessor.getter, libraryValue(Library.ThrowTypeErrorIntrinsic));
  initialize(accessor, Accessor.setter, libraryValue(Library.ThrowTypeErrorIntrinsic));
  return accessor;
}

/** An unmapped one, of the Values at an address. May be RETRY. */
export function createArguments(values: i32, count: i32, callee: Value, strict: boolean): Value {
  const elements = allocateRawElements(Shapes.FixedArray, count);
  if (isSentinel(elements)) return elements;
  copyWords(elements + FixedArray.TAIL, values, count);
  const known = load(currentRealm(), strict ? Realm.strictArgumentsShape : Realm.sloppyArgumentsShape);
  const shape = known !== NONE ? known : createArgumentsShape(strict);
  const object = allocateObject(shape, JSObject.SIZE + 4 * ArgumentsField.COUNT);
  initialize(object, JSObject.elements, elements);
  initializeItem(object, ArgumentsField.length, smi(count), JSObject.TAIL);
  initializeItem(object, ArgumentsField.callee, strict ? createPoison() : callee, JSObject.TAIL);
  initializeItem(object, ArgumentsField.iterator, libraryValue(Library.ArrayPrototypeValues), JSObject.TAIL);
  return object;
}

/** The `length` of an `arguments` object that has gained and lost no name; otherwise undefined. @inline */
export function argumentsLength(object: Value): Value {
  const realm = currentRealm();
  const isUnchanged =
    shapeOf(object) === load(realm, Realm.sloppyArgumentsShape) ||
    shapeOf(object) === load(realm, Realm.strictArgumentsShape);
  return isUnchanged ? loadItem(object, ArgumentsField.length, JSObject.TAIL) : UNDEFINED;
}

/** Makes an element of a new `arguments` object, if it has that many, stand for a slot of an environment. */
export function mapArgument(object: Value, index: i32, environment: Value, slot: i32): void {
  const elements = load(object, JSObject.elements);
  if (index >= lengthOf(elements)) return;
  const alias = allocate(Shapes.Alias, Alias.SIZE);
  store32(alias, Alias.slot, slot);
  initialize(alias, Alias.environment, environment);
  setShape(elements, Shapes.AliasedElements);
  storeItem(elements, index, alias);
}
