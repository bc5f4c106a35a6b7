/** The common case of spreading, `Object.assign`, `Object.values` and `Object.entries`: a source with only fields. */

import {
  Attribute,
  CALL_OUT,
  FALSE,
  HOLE,
  JSArray,
  JSObject,
  ShapeFlag,
  Shapes,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  hasType,
  initializeItem,
  isSentinel,
  isString,
  lengthOf,
  load,
  loadItem,
  shapeOf,
  smiValue,
} from "@flatplane/layout/kernel";
import { createArrayWith } from "../elements/arrays.ts";
import { isPrivateKey, isSymbol, type Key } from "../keys.ts";
import { fieldAt, fieldAttributes, fieldKey, hasShapeFlag, isExtensible, propertyCount } from "../shapes/access.ts";
import { readField } from "../shapes/fields.ts";
import { allocateFilled } from "../storage.ts";
import { isInterned } from "../strings/access.ts";
import { createDataProperty, setProperty } from "./access.ts";
import { addNamed } from "./define.ts";
import { enumerableNames, hasIndices } from "./listing.ts";

/** @inline */
function hasOnlyFields(value: Value): boolean {
  return hasType(value, Type.JSObject) && !hasShapeFlag(shapeOf(value), ShapeFlag.Dictionary) && !hasIndices(value);
}

/** Whether the items of an array are all names as they stand. */
function holdsOnlyNames(array: Value): boolean {
  const items = load(array, JSObject.elements);
  const count = smiValue(load(array, JSArray.length));
  if (count !== 0 && shapeOf(items) !== Shapes.FixedArray) return false;
  for (let index = 0; index < count; index++) {
    const item = loadItem(items, index);
    if (!isSymbol(item) && !(isString(item) && isInterned(item))) return false;
  }
  return true;
}

function isListed(array: Value, name: Key): boolean {
  const count = smiValue(load(array, JSArray.length));
  charge(count >> 2);
  for (let index = 0; index < count; index++) if (loadItem(load(array, JSObject.elements), index) === name) return true;
  return false;
}

/**
 * Defines, or assigns, the enumerable properties of `source` on `target`, but for those in the array `excluded`.
 * Gives false on meeting anything that a guest could observe. What was done by then may be done again, so the
 * library starts over.
 */
export function copyFields(target: Value, source: Value, assigns: boolean, excluded: Value): Value {
  if (!hasOnlyFields(source) || !hasType(target, Type.JSObject)) return FALSE;
  if (excluded !== UNDEFINED && !holdsOnlyNames(excluded)) return FALSE;
  const shape = shapeOf(source);
  const start = shapeOf(target);
  const allAreNew =
    !assigns && propertyCount(start) === 0 && !hasShapeFlag(start, ShapeFlag.Dictionary) && isExtensible(target);
  const count = propertyCount(shape);
  charge(count);
  for (let index = 0; index < count; index++) {
    const field = fieldAt(shape, index);
    const name = fieldKey(field);
    if ((fieldAttributes(field) & Attribute.Enumerable) === 0 || isPrivateKey(name)) continue;
    if (excluded !== UNDEFINED && isListed(excluded, name)) continue;
    if ((fieldAttributes(field) & Attribute.Accessor) !== 0) return FALSE;
    const value = readField(source, field);
    let result = value;
    if (allAreNew) result = addNamed(target, name, value, Attribute.Default, false);
    else if (assigns) result = setProperty(target, name, value, true, false);
    else result = createDataProperty(target, name, value);
    if (isSentinel(result)) return result === CALL_OUT ? FALSE : result;
  }
  return TRUE;
}

function createPair(name: Key, value: Value): Value {
  const pair = allocateFilled(Shapes.FixedArray, 2, name);
  initializeItem(pair, 1, value);
  return createArrayWith(pair, 2);
}

/** The array that `Object.values` or `Object.entries` gives; or undefined when the library must make it. */
export function listFields(object: Value, asEntries: boolean): Value {
  if (!hasOnlyFields(object)) return UNDEFINED;
  const shape = shapeOf(object);
  const items = allocateFilled(Shapes.FixedArray, lengthOf(enumerableNames(object)), HOLE);
  let count = 0;
  for (let index = 0; index < propertyCount(shape); index++) {
    const field = fieldAt(shape, index);
    if ((fieldAttributes(field) & Attribute.Enumerable) === 0 || isSymbol(fieldKey(field))) continue;
    if ((fieldAttributes(field) & Attribute.Accessor) !== 0) return UNDEFINED;
    const value = readField(object, field);
    initializeItem(items, count++, asEntries ? createPair(fieldKey(field), value) : value);
  }
  charge(count);
  return createArrayWith(items, count);
}
