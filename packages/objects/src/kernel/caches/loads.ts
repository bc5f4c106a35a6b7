/** The inline caches that read a name. */

import { type i32, load32 } from "@flatplane/kernel-compiler/machine";
import {
  Access,
  Attribute,
  FALSE,
  Handler,
  HandlerKind,
  JSObject,
  Library,
  MISS,
  Names,
  NULL,
  PropertyCell,
  PropertySite,
  ShapeFlag,
  Symbols,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  callLibrary,
  isBoolean,
  isNullish,
  isReceiver,
  isSmi,
  isString,
  lengthOf,
  load,
  shapeOf,
  smi,
  typeOf,
} from "@flatplane/layout/kernel";
import { functionPrototypeOf } from "../creation/functions.ts";
import { entryAttributes, findName } from "../dictionary.ts";
import { typedLength } from "../elements/typed.ts";
import type { Key } from "../keys.ts";
import { callGetter, getProperty, hasProperty, searchPrototypes } from "../properties/access.ts";
import { readEntry } from "../properties/cells.ts";
import { ABSENT, foundValue, lookupName } from "../properties/lookup.ts";
import { prototypeOfPrimitive } from "../properties/prototypes.ts";
import { hasShapeFlag, prototypeOf } from "../shapes/access.ts";
import { peekAt, readAt } from "../shapes/fields.ts";
import { NONE } from "../storage.ts";
import { handlerKind, isValid, loadHandlerFor } from "./handlers.ts";
import {
  cacheShapeOf,
  cacheShapeOfValue,
  findHandler,
  isTooSoonToShare,
  keepHandler,
  siteAt,
  siteWord,
} from "./sites.ts";

/** A field or a cell of the one shape that the site has seen. Any sentinel means that `getNamed` must be asked. @inline */
export function tryGetNamed(object: Value, site: i32): Value {
  if (isSmi(object) || cacheShapeOf(object) !== siteWord(site, PropertySite.shape)) return MISS;
  const handler = siteWord(site, PropertySite.handler);
  if (isSmi(handler)) return peekAt(object, handler);
  if (handlerKind(handler) === HandlerKind.Cell && isValid(handler)) {
    return load(load(handler, Handler.target), PropertyCell.value);
  }
  return handlerKind(handler) === HandlerKind.StringLength ? smi(lengthOf(object)) : MISS;
}

function renewHandler(shape: Value, name: Key, access: i32, feedback: Value, slot: i32): Value {
  const handler = loadHandlerFor(shape, name, access);
  keepHandler(feedback, slot, shape, name, access, handler);
  return handler;
}

/** @inline */
function isUsable(handler: Value): boolean {
  return isSmi(handler) ? handler !== NONE : isValid(handler);
}

/** A handler that applies now, from the site if it has one. @inline */
function currentHandler(shape: Value, name: Key, access: i32, feedback: Value, slot: i32): Value {
  const handler = findHandler(siteAt(feedback, slot), shape, name, access);
  return isUsable(handler) ? handler : renewHandler(shape, name, access, feedback, slot);
}

/** The name is neither private nor intrinsic to the object. @inline */
export function getFromDictionary(object: Value, name: Key, receiver: Value): Value {
  const dictionary = load(object, JSObject.properties);
  const entry = findName(dictionary, name);
  if (entry === 0) return getProperty(prototypeOf(object), name, receiver);
  const value = readEntry(dictionary, entry);
  return (entryAttributes(dictionary, entry) & Attribute.Accessor) !== 0 ? callGetter(value, receiver) : value;
}

/** Of any value but null and undefined. */
export function getUncached(start: Value, key: Key, receiver: Value): Value {
  if (key === Names.length && isString(start)) return smi(lengthOf(start));
  return getProperty(isReceiver(start) ? start : prototypeOfPrimitive(cacheShapeOfValue(start)), key, receiver);
}

function runLoadHandler(handler: Value, start: Value, name: Key, receiver: Value): Value {
  switch (handlerKind(handler)) {
    case HandlerKind.Absent:
      return UNDEFINED;
    case HandlerKind.Accessor:
      return callGetter(load(handler, Handler.target), receiver);
    case HandlerKind.FieldAccessor:
      return callGetter(peekAt(start, load32(handler, Handler.location)), receiver);
    case HandlerKind.StringLength:
      return smi(lengthOf(start));
    case HandlerKind.TypedArrayLength:
      if (start !== receiver) return callGetter(load(handler, Handler.target), receiver);
      return smi(Math.max(0, typedLength(start)));
    case HandlerKind.FunctionPrototype:
      return functionPrototypeOf(start);
    case HandlerKind.Dictionary:
      return getFromDictionary(start, name, receiver);
    default:
      return getUncached(start, name, receiver);
  }
}

/** @inline */
function loadNamed(start: Value, name: Key, receiver: Value, feedback: Value, slot: i32): Value {
  if (isNullish(start)) return callLibrary(Library.GetSlow, start, name);
  const shape = cacheShapeOfValue(start);
  let handler = findHandler(siteAt(feedback, slot), shape, name, Access.Get);
  if (!isUsable(handler)) {
    if (isTooSoonToShare(siteAt(feedback, slot), shape)) return getUncached(start, name, receiver);
    handler = renewHandler(shape, name, Access.Get, feedback, slot);
  }
  if (isSmi(handler)) return readAt(start, handler);
  if (handlerKind(handler) === HandlerKind.Cell) return load(load(handler, Handler.target), PropertyCell.value);
  return runLoadHandler(handler, start, name, receiver);
}

export function getNamed(object: Value, name: Value, feedback: Value, slot: i32): Value {
  return loadNamed(object, name, object, feedback, slot);
}

export function getNamedFromSuper(receiver: Value, start: Value, name: Value, feedback: Value, slot: i32): Value {
  return loadNamed(start, name, receiver, feedback, slot);
}

export function hasNamed(object: Value, name: Key, feedback: Value, slot: i32): Value {
  const kind = handlerKind(currentHandler(shapeOf(object), name, Access.Has, feedback, slot));
  if (kind === HandlerKind.Present) return TRUE;
  return kind === HandlerKind.Absent ? FALSE : hasProperty(object, name);
}

export function testInstanceOf(value: Value, target: Value, feedback: Value, slot: i32): Value {
  if (isReceiver(target)) {
    const shape = shapeOf(target);
    const kind = handlerKind(currentHandler(shape, Symbols.hasInstance, Access.InstanceOf, feedback, slot));
    if (kind === HandlerKind.Present && hasShapeFlag(shape, ShapeFlag.Callable)) {
      const prototype = hasShapeFlag(shape, ShapeFlag.HasPrototype)
        ? functionPrototypeOf(target)
        : nativePrototype(target);
      const result = isReceiver(prototype) ? searchPrototypes(value, prototype) : NULL;
      if (isBoolean(result)) return result;
    }
  }
  return callLibrary(Library.InstanceofOperator, value, target);
}

/** The own data property `prototype` of one of the library's functions; otherwise something that is no object. */
function nativePrototype(target: Value): Value {
  if (typeOf(target) !== Type.JSFunction) return UNDEFINED;
  const attributes = lookupName(target, shapeOf(target), Names.prototype);
  return attributes === ABSENT ? UNDEFINED : foundValue(target);
}
