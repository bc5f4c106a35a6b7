/** Global variables: the lexical bindings of scripts, then the properties of the global object. */

import { store, storeItem } from "@flatplane/heap/kernel";
import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  FALSE,
  Feedback,
  HOLE,
  JSObject,
  Library,
  MEGAMORPHIC,
  MISS,
  PropertyCell,
  Realm,
  TRUE,
  UNDEFINED,
  UniqueShape,
  type Value,
} from "@flatplane/layout";
import { booleanValue, callLibrary, currentRealm, isSentinel, isSmi, load, shapeOf } from "@flatplane/layout/kernel";
import { breakAssumptionAt } from "../assumptions.ts";
import { entryAttributes, entryValue, findName, insertEntry, withRoom } from "../dictionary.ts";
import type { Key } from "../keys.ts";
import { getProperty, hasProperty, setProperty } from "../properties/access.ts";
import { cellOfEntry, createCell, retireCell, writeCell } from "../properties/cells.ts";
import { NONE } from "../storage.ts";
import { siteWord } from "./sites.ts";

const PLAIN_VARIABLE = Attribute.Writable | Attribute.Mutable;

/** @inline */
export function globalObject(): Value {
  return load(currentRealm(), Realm.globalObject);
}

function findLexical(name: Key): Value {
  const lexicals = load(currentRealm(), Realm.globalLexicals);
  const entry = findName(lexicals, name);
  return entry === 0 ? NONE : entryValue(lexicals, entry);
}

export function hasLexical(name: Key): boolean {
  return findLexical(name) !== NONE;
}

/** The name must be new among them. Gives undefined, or RETRY. */
export function declareLexical(name: Key, isConstant: boolean): Value {
  const lexicals = withRoom(load(currentRealm(), Realm.globalLexicals));
  if (isSentinel(lexicals)) return lexicals;
  store(currentRealm(), Realm.globalLexicals, lexicals);
  insertEntry(lexicals, name, createCell(HOLE, isConstant ? 0 : Attribute.Writable), Attribute.InCell);
  const properties = load(globalObject(), JSObject.properties);
  const shadowed = findName(properties, name);
  if (shadowed !== 0) {
    retireCell(properties, shadowed);
    breakAssumptionAt(shapeOf(globalObject()), UniqueShape.validity);
  }
  return UNDEFINED;
}

export function initializeLexical(name: Key, value: Value): void {
  writeCell(findLexical(name), value);
}

/** The cell of a lexical binding, or else of the global object's own data property; or NONE. */
export function findGlobalCell(name: Key): Value {
  const lexical = findLexical(name);
  if (lexical !== NONE) return lexical;
  const properties = load(globalObject(), JSObject.properties);
  const entry = findName(properties, name);
  if (entry === 0 || (entryAttributes(properties, entry) & Attribute.Accessor) !== 0) return NONE;
  return cellOfEntry(properties, entry);
}

function resolveSite(name: Key, feedback: Value, slot: i32): Value {
  const cell = findGlobalCell(name);
  storeItem(feedback, slot, cell === NONE ? (MEGAMORPHIC as Value) : cell, Feedback.TAIL);
  return cell;
}

/** Any sentinel means that `getGlobal` must be asked. @inline */
export function tryGetGlobal(site: i32): Value {
  const cell = siteWord(site, 0);
  if (isSmi(cell)) return MISS;
  const value = load(cell, PropertyCell.value);
  return value === HOLE ? MISS : value;
}

export function getGlobal(name: Value, feedback: Value, slot: i32, orUndefined: boolean): Value {
  const cell = resolveSite(name, feedback, slot);
  if (cell !== NONE) {
    const value = load(cell, PropertyCell.value);
    return value === HOLE ? callLibrary(Library.ThrowUninitialized, name) : value;
  }
  const exists = hasProperty(globalObject(), name);
  if (exists === TRUE) return getProperty(globalObject(), name, globalObject());
  return exists === FALSE && orUndefined
    ? UNDEFINED
    : callLibrary(Library.GetGlobalSlow, name, booleanValue(orUndefined));
}

/** @inline */
export function trySetGlobal(value: Value, site: i32): boolean {
  const cell = siteWord(site, 0);
  if (isSmi(cell) || (load32(cell, PropertyCell.attributes) & PLAIN_VARIABLE) !== PLAIN_VARIABLE) return false;
  store(cell, PropertyCell.value, value);
  return true;
}

export function setGlobal(name: Value, value: Value, feedback: Value, slot: i32, strict: boolean): Value {
  const cell = resolveSite(name, feedback, slot);
  if (cell !== NONE) {
    if (load(cell, PropertyCell.value) === HOLE) return callLibrary(Library.ThrowUninitialized, name);
    if ((load32(cell, PropertyCell.attributes) & Attribute.Writable) !== 0) {
      writeCell(cell, value);
      return value;
    }
    if (hasLexical(name)) return callLibrary(Library.ThrowConstAssignment);
  }
  const exists = hasProperty(globalObject(), name);
  if (exists === TRUE || (exists === FALSE && !strict)) return setProperty(globalObject(), name, value, strict, false);
  return callLibrary(Library.SetGlobalSlow, name, value, booleanValue(strict));
}
