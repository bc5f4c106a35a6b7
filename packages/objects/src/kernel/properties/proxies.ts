/** What the kernel can tell of a proxy without running guest code. The traps' rules are all in the library. */

import { Attribute, JSProxy, MISS, NULL, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { isCallable, load, shapeOf, typeOf } from "@flatplane/layout/kernel";
import { isIndexKey, type Key } from "../keys.ts";
import { numberToString } from "../numbers/text.ts";
import { isExoticShape, prototypeOf } from "../shapes/access.ts";
import { ABSENT, foundValue, lookupName, ownAttributes } from "./lookup.ts";
import { MAX_WATCHED_DEPTH } from "./prototypes.ts";

/** A chain of proxies may be a circle, which only the library's stack will show. */
export const MAX_SKIPPED_PROXIES = 8;

/** A callable; undefined if there is none; or MISS when the library must find out, or this is no proxy. */
export function peekTrap(object: Value, name: Key): Value {
  if (typeOf(object) !== Type.JSProxy) return MISS;
  let holder = load(object, JSProxy.handler);
  for (let depth = 0; holder !== NULL && depth < MAX_WATCHED_DEPTH && !isExoticShape(shapeOf(holder)); depth++) {
    const attributes = lookupName(holder, shapeOf(holder), name);
    if (attributes !== ABSENT) {
      const trap = foundValue(holder);
      return isCallable(trap) ? trap : MISS;
    }
    holder = prototypeOf(holder);
    if (holder === NULL) return UNDEFINED;
  }
  return MISS;
}

/** The object that answers in place of proxies that lack this trap. It may be the one given, or another proxy. */
export function skipProxies(object: Value, trap: Key): Value {
  let target = object;
  for (let depth = 0; depth < MAX_SKIPPED_PROXIES && peekTrap(target, trap) === UNDEFINED; depth++) {
    target = load(target, JSProxy.target);
  }
  return target;
}

/** A trap is given an index as a string. @inline */
export function spellKey(key: Key): Value {
  return isIndexKey(key) ? numberToString(key) : key;
}

/** False if the target surely has no such property that is neither configurable nor writable. */
export function mayBindTraps(target: Value, key: Key): boolean {
  if (isExoticShape(shapeOf(target))) return true;
  return (ownAttributes(target, key) & (Attribute.Configurable | Attribute.Writable)) === 0;
}
