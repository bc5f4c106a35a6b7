/** Preventing extensions, sealing and freezing. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { Attribute, ENTRY_WORDS, HOLE, JSObject, ShapeFlag, Type, type Value } from "@flatplane/layout";
import { charge, isSentinel, load, shapeOf, typeOf } from "@flatplane/layout/kernel";
import { endOfEntries, entryAttributes, entryKey, firstEntry } from "../dictionary.ts";
import { restrictElements } from "../elements/changes.ts";
import { hasShapeFlag, prototypeOf, shapeFlags } from "../shapes/access.ts";
import { NONE } from "../storage.ts";
import { restrictEntry } from "./cells.ts";
import { materializeNames } from "./define.ts";
import { changeFlags, reshape, withoutAttributes } from "./reshape.ts";

/** Prevents extensions, and takes the `removed` Attribute bits from every property. Gives the object, or RETRY. */
export function restrictObject(object: Value, removed: i32): Value {
  if (removed !== 0 && hasShapeFlag(shapeOf(object), ShapeFlag.LazyNames)) {
    const names = materializeNames(object);
    if (isSentinel(names)) return names;
  }
  const elements = restrictElements(object, removed);
  if (isSentinel(elements)) return elements;
  const shape = shapeOf(object);
  let flags = shapeFlags(shape) | ShapeFlag.NonExtensible;
  const hasIntrinsic = typeOf(object) === Type.JSArray || (flags & ShapeFlag.HasPrototype) !== 0;
  if (hasIntrinsic && (removed & Attribute.Writable) !== 0) flags |= ShapeFlag.ReadOnlyIntrinsic;
  if ((flags & ShapeFlag.Dictionary) === 0) {
    reshape(object, prototypeOf(object), flags, NONE, removed);
    return object;
  }
  changeFlags(object, flags);
  const dictionary = load(object, JSObject.properties);
  const end = endOfEntries(dictionary);
  for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
    const name = entryKey(dictionary, entry);
    const attributes = entryAttributes(dictionary, entry);
    if (name !== HOLE) restrictEntry(object, entry, withoutAttributes(attributes, name, removed));
  }
  charge(end >> 2);
  return object;
}
