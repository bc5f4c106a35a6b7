/** Making objects prototypes, and watching them for change. */

import { allocate, store } from "@flatplane/heap/kernel";
import { type i32, load32, store16 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  JSObject,
  LAST_STRING_SHAPE,
  Library,
  NULL,
  ObjectEvent,
  PropertyCell,
  Protectors,
  Shape,
  ShapeFlag,
  Shapes,
  UniqueShape,
  type Value,
  Watcher,
} from "@flatplane/layout";
import { charge, holds, initialize, libraryValue, load, shapeOf } from "@flatplane/layout/kernel";
import { assumptionAt, breakAssumption, breakAssumptionAt, dependOn } from "../assumptions.ts";
import { entryAttributes, findName } from "../dictionary.ts";
import { closeElements, hasElements } from "../elements/stores.ts";
import type { Key } from "../keys.ts";
import { addShapeFlags, hasShapeFlag, isExoticShape, prototypeOf, shapeFlags, shapeType } from "../shapes/access.ts";
import { hiddenElementsFlag } from "../shapes/roots.ts";
import { NONE } from "../storage.ts";
import { trace } from "../trace.ts";
import { assumptionOfCell, cellOfEntry, retireCell } from "./cells.ts";
import { makeUnique, reshape } from "./reshape.ts";

/** Lookups through a longer chain are not cached. */
export const MAX_WATCHED_DEPTH = 40;

export function makePrototype(object: Value): void {
  if (hasShapeFlag(shapeOf(object), ShapeFlag.Prototype)) return;
  makeUnique(object);
  const shape = shapeOf(object);
  addShapeFlags(shape, ShapeFlag.Prototype);
  if (hasShapeFlag(shape, ShapeFlag.HiddenElements) || hasElements(object))
    addShapeFlags(shape, ShapeFlag.LendsElements);
  else closeElements(object);
}

/** An object with this shape is about to have, or to inherit, an index. @inline */
export function noteElements(shape: Value): void {
  if ((shapeFlags(shape) & (ShapeFlag.Prototype | ShapeFlag.LendsElements)) !== ShapeFlag.Prototype) return;
  addShapeFlags(shape, ShapeFlag.LendsElements);
  breakAssumption(Protectors.noPrototypeElements);
}

/** Where the properties of primitives with this shape come from. */
export function prototypeOfPrimitive(shape: Value): Value {
  if (shape <= LAST_STRING_SHAPE) return libraryValue(Library.StringPrototype);
  if (shape === Shapes.HeapNumber) return libraryValue(Library.NumberPrototype);
  if (shape === Shapes.Boolean) return libraryValue(Library.BooleanPrototype);
  return libraryValue(shape === Shapes.Symbol ? Library.SymbolPrototype : Library.BigIntPrototype);
}

/** The Assumption that a prototype or unique object, and all that it inherits from, keep their names; or NONE. */
export function validityOf(object: Value): Value {
  return validityAtDepth(object, 0);
}

function validityAtDepth(object: Value, depth: i32): Value {
  if (object === NULL) return Protectors.always;
  const shape = shapeOf(object);
  if (depth === MAX_WATCHED_DEPTH || isExoticShape(shape)) return NONE;
  const inherited = validityAtDepth(prototypeOf(object), depth + 1);
  if (inherited === NONE) return NONE;
  const existing = load(shape, UniqueShape.validity);
  if (existing !== NONE && holds(existing)) return existing;
  const validity = assumptionAt(shape, UniqueShape.validity);
  dependOn(inherited, validity);
  return holds(validity) ? validity : NONE;
}

/** A unique object's property came, went or was redefined. With NONE for a name, any may have. */
export function noteChange(shape: Value, name: Key): void {
  if (load(shape, UniqueShape.validity) !== NONE) trace(ObjectEvent.PrototypeChanged, shape, name);
  breakAssumptionAt(shape, UniqueShape.validity);
  initialize(shape, Shape.enumerableKeys, NONE);
  for (let watcher = load(shape, UniqueShape.watchers); watcher !== NONE; watcher = load(watcher, Watcher.next)) {
    if (name === NONE || load(watcher, Watcher.key) === name) breakAssumption(load(watcher, Watcher.protector));
  }
}

/** Breaks `protector` when the own property `key` appears, changes or goes, or the object's prototype changes. */
export function protect(object: Value, key: Key, protector: Value): void {
  makeUnique(object);
  const shape = shapeOf(object);
  const watcher = allocate(Shapes.Watcher, Watcher.SIZE);
  initialize(watcher, Watcher.key, key);
  initialize(watcher, Watcher.protector, protector);
  initialize(watcher, Watcher.next, load(shape, UniqueShape.watchers));
  store(shape, UniqueShape.watchers, watcher);
  const dictionary = load(object, JSObject.properties);
  const entry = findName(dictionary, key);
  if (entry === 0 || (entryAttributes(dictionary, entry) & Attribute.Accessor) !== 0) return;
  if (isMutableEntry(dictionary, entry)) {
    retireCell(dictionary, entry);
    breakAssumptionAt(shape, UniqueShape.validity);
  }
  dependOn(assumptionOfCell(cellOfEntry(dictionary, entry)), protector);
}

function isMutableEntry(dictionary: Value, entry: i32): boolean {
  return (load32(cellOfEntry(dictionary, entry), PropertyCell.attributes) & Attribute.Mutable) !== 0;
}

export function isProtectedBy(shape: Value, name: Key, protector: Value): boolean {
  for (let watcher = load(shape, UniqueShape.watchers); watcher !== NONE; watcher = load(watcher, Watcher.next)) {
    if (load(watcher, Watcher.key) === name && load(watcher, Watcher.protector) === protector) return holds(protector);
  }
  return false;
}

/** Whether giving the object this prototype would close a circle of ordinary objects. */
export function wouldBeCyclic(object: Value, prototype: Value): boolean {
  if (!hasShapeFlag(shapeOf(object), ShapeFlag.Prototype)) return object === prototype;
  for (let link = prototype; link !== NULL && !isExoticShape(shapeOf(link)); link = prototypeOf(link)) {
    if (link === object) return true;
    charge(1);
  }
  return false;
}

/** Checks nothing. */
export function changePrototype(object: Value, prototype: Value): void {
  const shape = shapeOf(object);
  if (load(shape, Shape.prototype) === prototype) return;
  if (!hasShapeFlag(shape, ShapeFlag.Unique)) {
    reshape(object, prototype, shapeFlags(shape), NONE, 0);
    return;
  }
  if (prototype !== NULL) makePrototype(prototype);
  const hidden = hiddenElementsFlag(prototype, shapeType(shape));
  if (hidden !== 0) noteElements(shape);
  store16(shape, Shape.flags, (shapeFlags(shape) & ~ShapeFlag.HiddenElements) | hidden);
  store(shape, Shape.prototype, prototype);
  noteChange(shape, NONE);
}
