/** What the host's structured clone can read without running guest code. */

import { load32 } from "@flatplane/kernel-compiler/machine";
import { Attribute, JSSymbol, ShapeFlag, Shapes, SymbolFlag, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, initializeItem, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import {
  allocateElements,
  createArrayWith,
  enumerableNames,
  fieldAt,
  fieldAttributes,
  fieldKey,
  hasShapeFlag,
  isFastArray,
  isSymbol,
  propertyCount,
} from "@flatplane/objects/kernel";

/** Whether its elements are all that it has. */
export function isCopyableArray(object: Value): boolean {
  if (!isFastArray(object)) return false;
  const names = enumerableNames(object);
  return !isSentinel(names) && lengthOf(names) === 0;
}

/** An array of a shape's enumerable fields that have names; undefined if it has a getter, or a dictionary instead. */
export function listCopyableFields(shape: Value): Value {
  if (hasShapeFlag(shape, ShapeFlag.Dictionary)) return UNDEFINED;
  const fields = allocateElements(Shapes.FixedArray, propertyCount(shape));
  if (isSentinel(fields)) return UNDEFINED;
  charge(propertyCount(shape));
  let count = 0;
  for (let index = 0; index < propertyCount(shape); index++) {
    const field = fieldAt(shape, index);
    if ((fieldAttributes(field) & Attribute.Enumerable) === 0 || isSymbol(fieldKey(field))) continue;
    if ((fieldAttributes(field) & Attribute.Accessor) !== 0) return UNDEFINED;
    initializeItem(fields, count++, field);
  }
  return createArrayWith(fields, count);
}

export function isRegisteredSymbol(symbol: Value): boolean {
  return (load32(symbol, JSSymbol.flags) & SymbolFlag.Registered) !== 0;
}
