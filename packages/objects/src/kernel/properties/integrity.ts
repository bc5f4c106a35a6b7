/** Preventing extensions, sealing and freezing. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  ENTRY_WORDS,
  FALSE,
  HOLE,
  JSObject,
  ShapeFlag,
  TRUE,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { charge, isSentinel, load, shapeOf, typeOf } from "@flatplane/layout/kernel";
import { endOfEntries, entryAttributes, entryKey, firstEntry } from "../dictionary.ts";
import { restrictElements } from "../elements/changes.ts";
import { hasElements } from "../elements/stores.ts";
import { isPrivateKey } from "../keys.ts";
import {
  fieldAt,
  fieldAttributes,
  fieldKey,
  hasShapeFlag,
  propertyCount,
  prototypeOf,
  shapeFlags,
  shapeType,
} from "../shapes/access.ts";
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

/** Whether, of these Attribute bits, every property has just the `expected` ones. Undefined if that is not quick to tell. */
export function testAttributes(object: Value, bits: i32, expected: i32): Value {
  const shape = shapeOf(object);
  if (shapeType(shape) !== Type.JSObject || hasElements(object)) return UNDEFINED;
  if (hasShapeFlag(shape, ShapeFlag.Dictionary)) {
    const dictionary = load(object, JSObject.properties);
    const end = endOfEntries(dictionary);
    charge(end >> 2);
    for (let entry = firstEntry(dictionary); entry < end; entry += ENTRY_WORDS) {
      const name = entryKey(dictionary, entry);
      if (name !== HOLE && (entryAttributes(dictionary, entry) & bits) !== expected && !isPrivateKey(name))
        return FALSE;
    }
    return TRUE;
  }
  for (let index = 0; index < propertyCount(shape); index++) {
    const field = fieldAt(shape, index);
    if ((fieldAttributes(field) & bits) !== expected && !isPrivateKey(fieldKey(field))) return FALSE;
  }
  charge(propertyCount(shape) >> 2);
  return TRUE;
}
