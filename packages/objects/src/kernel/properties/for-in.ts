/** The keys of an object and of its prototypes, as `for…in` visits them. */

import { EMPTY_ARRAY, NULL, ShapeFlag, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf, loadItem, shapeOf } from "@flatplane/layout/kernel";
import { append, createArrayWith } from "../elements/arrays.ts";
import type { Key } from "../keys.ts";
import { hasShapeFlag, isExoticShape, prototypeOf } from "../shapes/access.ts";
import { ENUMERABLE_STRINGS, enumerableNames, hasIndices, ownKeys } from "./listing.ts";
import { ABSENT, lookupName } from "./lookup.ts";
import { MAX_WATCHED_DEPTH } from "./prototypes.ts";

function isShadowed(object: Value, holder: Value, name: Key): boolean {
  for (let link = object; link !== holder; link = prototypeOf(link)) {
    if (lookupName(link, shapeOf(link), name) !== ABSENT) return true;
    charge(1);
  }
  return false;
}

/** What `for…in` visits, as an array that nobody may change; or undefined when the library must list them. */
export function forInKeys(object: Value): Value {
  if (isExoticShape(shapeOf(object))) return UNDEFINED;
  let inherits = false;
  let depth = 0;
  for (let link = prototypeOf(object); link !== NULL; link = prototypeOf(link)) {
    if (hasShapeFlag(shapeOf(link), ShapeFlag.LendsElements) || depth++ === MAX_WATCHED_DEPTH) return UNDEFINED;
    const names = enumerableNames(link);
    if (isSentinel(names)) return names;
    if (names !== EMPTY_ARRAY) inherits = true;
  }
  if (!inherits && !hasIndices(object)) {
    const names = enumerableNames(object);
    return isSentinel(names) ? names : createArrayWith(names, lengthOf(names));
  }
  const keys = ownKeys(object, ENUMERABLE_STRINGS);
  if (isSentinel(keys)) return keys;
  for (let link = prototypeOf(object); link !== NULL; link = prototypeOf(link)) {
    const names = enumerableNames(link);
    for (let index = 0; index < lengthOf(names); index++) {
      if (isShadowed(object, link, loadItem(names, index))) continue;
      const result = append(keys, loadItem(names, index));
      if (isSentinel(result)) return result;
    }
  }
  return keys;
}
