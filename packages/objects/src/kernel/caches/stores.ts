/** The inline caches that write a name. */

import { setShape, store } from "@flatplane/heap/kernel";
import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import {
  Access,
  Accessor,
  Attribute,
  Handler,
  HandlerKind,
  JSObject,
  Location,
  MISS,
  PropertySite,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { callFunction, isReceiver, isSmi, load, shapeOf } from "@flatplane/layout/kernel";
import { entryAttributes, findName } from "../dictionary.ts";
import type { Key } from "../keys.ts";
import { createDataProperty, setInLibrary, setProperty } from "../properties/access.ts";
import { writeCell, writeEntry } from "../properties/cells.ts";
import {
  accepts,
  holderAt,
  offsetAt,
  peekAt,
  plainRepresentation,
  reserveLocation,
  writeAt,
} from "../shapes/fields.ts";
import { NONE } from "../storage.ts";
import { handlerKind, isValid, storeHandlerFor } from "./handlers.ts";
import { findHandler, isTooSoonToShare, keepHandler, siteAt, siteWord } from "./sites.ts";

/** Overwrites a field, or adds one in the object, for the one shape that the site has seen. @inline */
export function trySetNamed(object: Value, value: Value, site: i32): boolean {
  if (isSmi(object) || shapeOf(object) !== siteWord(site, PropertySite.shape)) return false;
  const handler = siteWord(site, PropertySite.handler);
  const needed = plainRepresentation(value) << Location.RepresentationShift;
  let location: i32 = handler;
  if (isSmi(handler)) {
    if ((location & needed) === 0) return false;
  } else {
    // Only a handler that adds has a representation.
    location = load32(handler, Handler.location);
    if ((location & (needed | Location.OutOfLine)) !== needed || !isValid(handler)) return false;
    setShape(object, load(handler, Handler.target));
  }
  store(holderAt(object, location), offsetAt(location), value);
  return true;
}

/** Overwrites a plain own property of a dictionary object, if there is one. @inline */
export function tryOverwriteEntry(object: Value, name: Key, value: Value): boolean {
  const dictionary = load(object, JSObject.properties);
  const entry = findName(dictionary, name);
  if (entry === 0 || (entryAttributes(dictionary, entry) & Attribute.Visible) !== Attribute.Default) return false;
  writeEntry(dictionary, entry, value);
  return true;
}

/** @inline */
function locationOf(handler: Value): i32 {
  return isSmi(handler) ? handler : load32(handler, Handler.location);
}

/** Whether a handler, or NONE, is good for storing this value now. @inline */
function applies(handler: Value, value: Value): boolean {
  if (!isSmi(handler)) {
    if (!isValid(handler)) return false;
    if (handlerKind(handler) !== HandlerKind.Add) return true;
  }
  return accepts(locationOf(handler) >> Location.RepresentationShift, value);
}

function callSetter(accessor: Value, object: Value, value: Value): Value {
  const setter = load(accessor, Accessor.setter);
  return setter === UNDEFINED ? MISS : callFunction(setter, object, 1, value);
}

/** MISS when the store is left to the operation that has no cache. */
function storeCached(
  object: Value,
  name: Key,
  value: Value,
  feedback: Value,
  slot: i32,
  access: i32,
  isComputed: boolean,
): Value {
  const shape = shapeOf(object);
  let handler = findHandler(siteAt(feedback, slot), shape, name, access);
  if (!applies(handler, value)) {
    if (isTooSoonToShare(siteAt(feedback, slot), shape)) return MISS;
    handler = storeHandlerFor(shape, name, value, access, isComputed);
    if (handler === NONE) return MISS;
    keepHandler(feedback, slot, shape, name, access, handler);
  }
  const location = locationOf(handler);
  if (!isSmi(handler)) {
    switch (handlerKind(handler)) {
      case HandlerKind.Add:
        reserveLocation(object, location & 0xffff);
        setShape(object, load(handler, Handler.target));
        break;
      case HandlerKind.Cell:
        writeCell(load(handler, Handler.target), value);
        return value;
      case HandlerKind.Accessor:
        return callSetter(load(handler, Handler.target), object, value);
      case HandlerKind.FieldAccessor:
        return callSetter(peekAt(object, location), object, value);
      case HandlerKind.Dictionary:
        return tryOverwriteEntry(object, name, value) ? value : MISS;
      default:
        return MISS;
    }
  }
  writeAt(object, location, location >> Location.RepresentationShift, value);
  return value;
}

/** @inline */
export function assignName(
  object: Value,
  name: Key,
  value: Value,
  feedback: Value,
  slot: i32,
  strict: boolean,
  isComputed: boolean,
): Value {
  if (!isReceiver(object)) return setInLibrary(object, name, value, strict);
  const result = storeCached(object, name, value, feedback, slot, Access.Set, isComputed);
  return result !== MISS ? result : setProperty(object, name, value, strict, isComputed);
}

export function setNamed(object: Value, name: Value, value: Value, feedback: Value, slot: i32, strict: boolean): Value {
  return assignName(object, name, value, feedback, slot, strict, false);
}

/** @inline */
export function defineName(
  object: Value,
  name: Key,
  value: Value,
  feedback: Value,
  slot: i32,
  isComputed: boolean,
): Value {
  const result = storeCached(object, name, value, feedback, slot, Access.Define, isComputed);
  return result !== MISS ? result : createDataProperty(object, name, value, isComputed);
}

export function defineNamed(object: Value, name: Value, value: Value, feedback: Value, slot: i32): Value {
  return defineName(object, name, value, feedback, slot, false);
}
