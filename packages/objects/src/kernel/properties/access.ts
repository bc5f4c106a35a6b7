/** Get, Set, HasProperty and CreateDataProperty, without caches. Whatever is unusual, or fails, goes to the library. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import {
  Accessor,
  Attribute,
  FALSE,
  JSArray,
  JSProxy,
  Library,
  MISS,
  Names,
  NULL,
  RETRY,
  ShapeFlag,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  booleanValue,
  callFunction,
  callLibrary,
  charge,
  isReceiver,
  isSentinel,
  isSmi,
  load,
  shapeOf,
  typeOf,
} from "@flatplane/layout/kernel";
import { holesAreAbsent, isFastArray } from "../elements/stores.ts";
import { isNumericKey, suitsTypedArray } from "../elements/typed.ts";
import { isIndexKey, isPrivateKey, isPrivateName, type Key, keyOfOperand } from "../keys.ts";
import { numberValue } from "../numbers/boxing.ts";
import { hasShapeFlag, isExoticShape, isExtensible, isTypedArrayShape, prototypeOf } from "../shapes/access.ts";
import { addOwn, redefineFound } from "./define.ts";
import { ABSENT, foundPlace, foundValue, ownAttributes, Place } from "./lookup.ts";
import { MAX_SKIPPED_PROXIES, peekTrap, skipProxies, spellKey } from "./proxies.ts";

/** @inline */
function isExoticFor(object: Value, key: Key): boolean {
  return isExoticShape(shapeOf(object)) && !isPrivateKey(key);
}

/** Where to look next for a key that the object lacks, or null. @inline */
function nextToSearch(object: Value, key: Key): Value {
  charge(1);
  if (isIndexKey(key) ? holesAreAbsent(object) : isPrivateKey(key)) return NULL;
  return isTypedArrayShape(shapeOf(object)) && isNumericKey(key) ? NULL : prototypeOf(object);
}

/** @inline */
export function callGetter(accessor: Value, receiver: Value): Value {
  const getter = load(accessor, Accessor.getter);
  return getter === UNDEFINED ? UNDEFINED : callFunction(getter, receiver);
}

function callTrap(slot: i32, trap: Value, proxy: Value, key: Key, receiver: Value): Value {
  return callLibrary(slot, trap, load(proxy, JSProxy.handler), load(proxy, JSProxy.target), spellKey(key), receiver);
}

/** https://tc39.es/ecma262/#sec-ordinaryget `start` is an object or null. */
export function getProperty(start: Value, key: Key, receiver: Value): Value {
  let skipped = 0;
  for (let object = start; object !== NULL; object = nextToSearch(object, key)) {
    for (; isExoticFor(object, key); object = load(object, JSProxy.target)) {
      const trap = skipped++ < MAX_SKIPPED_PROXIES ? peekTrap(object, Names.get) : MISS;
      if (trap === MISS) return callLibrary(Library.GetExotic, object, key, receiver);
      if (trap !== UNDEFINED) return callTrap(Library.CallGetTrap, trap, object, key, receiver);
    }
    const attributes = ownAttributes(object, key);
    if (attributes === ABSENT) continue;
    const value = foundValue(object);
    return (attributes & Attribute.Accessor) !== 0 ? callGetter(value, receiver) : value;
  }
  return isPrivateName(key) ? callLibrary(Library.GetSlow, receiver, key) : UNDEFINED;
}

/** Whether reading it gives undefined and runs no guest code. A proxy's `get` trap may answer for what it has not. */
export function isPlainlyAbsent(start: Value, key: Key): boolean {
  for (let object = start; object !== NULL; object = nextToSearch(object, key)) {
    if (isExoticFor(object, key) || ownAttributes(object, key) !== ABSENT) return false;
  }
  return true;
}

/** https://tc39.es/ecma262/#sec-ordinaryhasproperty */
export function hasProperty(start: Value, key: Key): Value {
  let skipped = 0;
  for (let object = start; object !== NULL; object = nextToSearch(object, key)) {
    for (; isExoticFor(object, key); object = load(object, JSProxy.target)) {
      const trap = skipped++ < MAX_SKIPPED_PROXIES ? peekTrap(object, Names.has) : MISS;
      if (trap === MISS) return callLibrary(Library.HasExotic, object, key);
      if (trap !== UNDEFINED) return callTrap(Library.CallHasTrap, trap, object, key, UNDEFINED);
    }
    if (ownAttributes(object, key) !== ABSENT) return TRUE;
  }
  return FALSE;
}

/** Whether an object may gain a property that it lacks. */
export function mayAdd(object: Value, key: Key): boolean {
  if (!isExtensible(object)) return isPrivateKey(key);
  if (!isIndexKey(key) || typeOf(object) !== Type.JSArray) return true;
  if (!hasShapeFlag(shapeOf(object), ShapeFlag.ReadOnlyIntrinsic)) return true;
  return numberValue(key) < numberValue(load(object, JSArray.length));
}

/** Whether the property that was just found takes the value with no conversion, and no chance of refusal. @inline */
function foundTakes(object: Value, value: Value): boolean {
  if (foundPlace() === Place.ArrayLength) return isSmi(value) && value >= 0 && isFastArray(object);
  return foundPlace() !== Place.TypedElement || suitsTypedArray(typeOf(object), value);
}

/** @inline */
export function setInLibrary(receiver: Value, key: Value, value: Value, strict: boolean): Value {
  return callLibrary(Library.SetSlow, receiver, key, value, booleanValue(strict));
}

/** An assignment to a property of any value. */
export function setProperty(receiver: Value, key: Key, value: Value, strict: boolean, isComputed: boolean): Value {
  if (!isReceiver(receiver)) return setInLibrary(receiver, key, value, strict);
  for (let object = receiver; object !== NULL; object = nextToSearch(object, key)) {
    if (isExoticFor(object, key)) {
      return object === receiver
        ? assignToExotic(object, key, value, strict)
        : setInLibrary(receiver, key, value, strict);
    }
    const attributes: i32 = ownAttributes(object, key);
    if (attributes === ABSENT) {
      if (!isTypedArrayShape(shapeOf(object)) || !isNumericKey(key)) continue;
      if (object === receiver && suitsTypedArray(typeOf(object), value)) return value;
      return setInLibrary(receiver, key, value, strict);
    }
    if ((attributes & Attribute.Accessor) !== 0) {
      const setter = load(foundValue(object), Accessor.setter);
      return setter === UNDEFINED
        ? setInLibrary(receiver, key, value, strict)
        : callFunction(setter, receiver, 1, value);
    }
    if ((attributes & Attribute.Writable) === 0) return setInLibrary(receiver, key, value, strict);
    if (object !== receiver) break;
    if (!foundTakes(object, value)) return setInLibrary(receiver, key, value, strict);
    return redefineFound(object, key, value, attributes);
  }
  if (isPrivateName(key) || !mayAdd(receiver, key)) return setInLibrary(receiver, key, value, strict);
  return addOwn(receiver, key, value, Attribute.Default, isComputed);
}

function assignToExotic(object: Value, key: Key, value: Value, strict: boolean): Value {
  const trap = peekTrap(object, Names.set);
  if (trap === UNDEFINED) {
    const done = trySet(load(object, JSProxy.target), key, value, object);
    if (done !== FALSE) return done === TRUE ? value : done;
  } else if (trap !== MISS) {
    return callLibrary(Library.AssignThroughTrap, trap, object, spellKey(key), value, booleanValue(strict));
  }
  return setInLibrary(object, key, value, strict);
}

/**
 * [[Set]], where the receiver is the object or a proxy that only passes it on, and no guest code runs.
 * TRUE, RETRY, or FALSE when nothing was done.
 */
export function trySet(object: Value, operand: Value, value: Value, receiver: Value): Value {
  if (!isReceiver(object) || isExoticShape(shapeOf(object)) || !isReceiver(receiver)) return FALSE;
  if (receiver !== object) {
    if (isTypedArrayShape(shapeOf(object)) || skipProxies(receiver, Names.defineProperty) !== object) return FALSE;
    if (skipProxies(receiver, Names.getOwnPropertyDescriptor) !== object) return FALSE;
  }
  const key = keyOfOperand(operand);
  const result = isSentinel(key) ? key : setProperty(object, key, value, true, true);
  if (result === RETRY) return result;
  return booleanValue(!isSentinel(result));
}

/** https://tc39.es/ecma262/#sec-createdatapropertyorthrow, and the adding of a private field. */
export function createDataProperty(object: Value, key: Key, value: Value, isComputed: boolean = false): Value {
  if (!isExoticFor(object, key) && !(isTypedArrayShape(shapeOf(object)) && isNumericKey(key))) {
    const attributes = ownAttributes(object, key);
    if (attributes === ABSENT) {
      if (mayAdd(object, key)) return addOwn(object, key, value, Attribute.Default, isComputed);
    } else if ((attributes & Attribute.Configurable) !== 0 && !isPrivateName(key)) {
      return redefineFound(object, key, value, Attribute.Default);
    }
  }
  return callLibrary(Library.DefineSlow, object, key, value);
}

/** TRUE or FALSE; or, on meeting a proxy, the proxy, for the library to carry on from. */
export function searchPrototypes(value: Value, prototype: Value): Value {
  if (!isReceiver(value)) return FALSE;
  for (let object = value; !isExoticShape(shapeOf(object)); charge(1)) {
    object = prototypeOf(object);
    if (object === prototype) return TRUE;
    if (object === NULL) return FALSE;
    if (isExoticShape(shapeOf(object))) return object;
  }
  return value;
}
