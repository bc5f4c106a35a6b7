/** The named properties of dictionary objects, and the cells that caches see those of unique ones through. */

import { allocateFixed, store } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  HOLE,
  JSObject,
  PropertyCell,
  ShapeFlag,
  Shapes,
  UNDEFINED,
  UniqueShape,
  type Value,
} from "@flatplane/layout";
import { initialize, isSentinel, load, shapeOf } from "@flatplane/layout/kernel";
import { assumptionAt, breakAssumptionAt } from "../assumptions.ts";
import {
  compacted,
  entryAttributes,
  entryKey,
  entryValue,
  insertEntry,
  removeEntry,
  setEntryAttributes,
  setEntryValue,
  withRoom,
} from "../dictionary.ts";
import type { Key } from "../keys.ts";
import { hasShapeFlag } from "../shapes/access.ts";
import { noteChange } from "./prototypes.ts";

export function createCell(value: Value, attributes: i32): Value {
  const cell = allocateFixed(Shapes.PropertyCell, PropertyCell.SIZE);
  store32(cell, PropertyCell.attributes, attributes);
  store(cell, PropertyCell.value, value);
  return cell;
}

export function assumptionOfCell(cell: Value): Value {
  return assumptionAt(cell, PropertyCell.assumption);
}

export function writeCell(cell: Value, value: Value): void {
  const attributes = load32(cell, PropertyCell.attributes);
  if ((attributes & Attribute.Mutable) === 0) {
    const old = load(cell, PropertyCell.value);
    if (old === value) return;
    breakAssumptionAt(cell, PropertyCell.assumption);
    // A variable that is declared first and given its value later may still be a constant.
    if (old !== UNDEFINED && old !== HOLE) store32(cell, PropertyCell.attributes, attributes | Attribute.Mutable);
  }
  store(cell, PropertyCell.value, value);
}

/** The cell of a data property of a unique object. */
export function cellOfEntry(dictionary: Value, entry: i32): Value {
  const attributes = entryAttributes(dictionary, entry);
  if ((attributes & Attribute.InCell) === 0) {
    setEntryValue(dictionary, entry, createCell(entryValue(dictionary, entry), attributes));
    setEntryAttributes(dictionary, entry, attributes | Attribute.InCell);
  }
  return entryValue(dictionary, entry);
}

/** Takes the value back out of the entry's cell, if it has one, and makes every cache of that cell miss. */
export function retireCell(dictionary: Value, entry: i32): void {
  const attributes = entryAttributes(dictionary, entry);
  if ((attributes & Attribute.InCell) === 0) return;
  const cell = entryValue(dictionary, entry);
  setEntryValue(dictionary, entry, load(cell, PropertyCell.value));
  setEntryAttributes(dictionary, entry, attributes & Attribute.Visible);
  initialize(cell, PropertyCell.value, HOLE);
  store32(cell, PropertyCell.attributes, 0);
  breakAssumptionAt(cell, PropertyCell.assumption);
}

/** @inline */
export function readEntry(dictionary: Value, entry: i32): Value {
  const value = entryValue(dictionary, entry);
  return (entryAttributes(dictionary, entry) & Attribute.InCell) !== 0 ? load(value, PropertyCell.value) : value;
}

/** @inline */
export function writeEntry(dictionary: Value, entry: i32, value: Value): void {
  if ((entryAttributes(dictionary, entry) & Attribute.InCell) !== 0) writeCell(entryValue(dictionary, entry), value);
  else setEntryValue(dictionary, entry, value);
}

/** @inline */
function noteChangeIfUnique(object: Value, name: Key): void {
  if (hasShapeFlag(shapeOf(object), ShapeFlag.Unique)) noteChange(shapeOf(object), name);
}

/** Gives the value, or RETRY. */
export function addEntry(object: Value, name: Key, value: Value, attributes: i32): Value {
  const dictionary = withRoom(load(object, JSObject.properties));
  if (isSentinel(dictionary)) return dictionary;
  store(object, JSObject.properties, dictionary);
  insertEntry(dictionary, name, value, attributes);
  noteChangeIfUnique(object, name);
  return value;
}

export function redefineEntry(object: Value, entry: i32, value: Value, attributes: i32): void {
  const dictionary = load(object, JSObject.properties);
  const isSame = (entryAttributes(dictionary, entry) & Attribute.Visible) === attributes;
  if (isSame && (attributes & Attribute.Accessor) === 0) {
    writeEntry(dictionary, entry, value);
    return;
  }
  retireCell(dictionary, entry);
  setEntryValue(dictionary, entry, value);
  setEntryAttributes(dictionary, entry, attributes);
  noteChangeIfUnique(object, entryKey(dictionary, entry));
}

export function deleteEntry(object: Value, entry: i32): void {
  const dictionary = load(object, JSObject.properties);
  retireCell(dictionary, entry);
  noteChangeIfUnique(object, entryKey(dictionary, entry));
  removeEntry(dictionary, entry);
  store(object, JSObject.properties, compacted(dictionary));
}

/** Narrows the attributes of a property whose value stays, and so breaks no protector. */
export function restrictEntry(object: Value, entry: i32, attributes: i32): void {
  const dictionary = load(object, JSObject.properties);
  if (attributes === entryAttributes(dictionary, entry)) return;
  setEntryAttributes(dictionary, entry, attributes);
  if (hasShapeFlag(shapeOf(object), ShapeFlag.Unique)) breakAssumptionAt(shapeOf(object), UniqueShape.validity);
  if ((attributes & Attribute.InCell) === 0) return;
  const cell = entryValue(dictionary, entry);
  const mutable = load32(cell, PropertyCell.attributes) & Attribute.Mutable;
  store32(cell, PropertyCell.attributes, (attributes & Attribute.Visible) | mutable);
  // Compiled code may be storing to it.
  if (mutable !== 0) breakAssumptionAt(cell, PropertyCell.assumption);
}
