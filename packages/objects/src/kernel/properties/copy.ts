/** The common case of spreading and of `Object.assign`. */

import { Attribute, CALL_OUT, FALSE, ShapeFlag, TRUE, Type, type Value } from "@flatplane/layout";
import { charge, isReceiver, isSentinel, shapeOf, typeOf } from "@flatplane/layout/kernel";
import { isPrivateKey } from "../keys.ts";
import { fieldAt, fieldAttributes, fieldKey, hasShapeFlag, isExtensible, propertyCount } from "../shapes/access.ts";
import { readField } from "../shapes/fields.ts";
import { createDataProperty, setProperty } from "./access.ts";
import { addNamed } from "./define.ts";
import { hasIndices } from "./listing.ts";

/**
 * Defines, or assigns, the enumerable properties of `source` on `target`. Gives false on meeting anything that a guest
 * could observe. What was done by then may be done again, so the library starts over.
 */
export function copyFields(target: Value, source: Value, assigns: boolean): Value {
  if (!isReceiver(source) || typeOf(source) !== Type.JSObject || typeOf(target) !== Type.JSObject) return FALSE;
  const shape = shapeOf(source);
  if (hasShapeFlag(shape, ShapeFlag.Dictionary) || hasIndices(source)) return FALSE;
  const start = shapeOf(target);
  const allAreNew =
    !assigns && propertyCount(start) === 0 && !hasShapeFlag(start, ShapeFlag.Dictionary) && isExtensible(target);
  const count = propertyCount(shape);
  charge(count);
  for (let index = 0; index < count; index++) {
    const field = fieldAt(shape, index);
    const name = fieldKey(field);
    if ((fieldAttributes(field) & Attribute.Enumerable) === 0 || isPrivateKey(name)) continue;
    if ((fieldAttributes(field) & Attribute.Accessor) !== 0) return FALSE;
    const value = readField(source, field);
    let result = value;
    if (allAreNew) result = addNamed(target, name, value, Attribute.Default, false);
    else if (assigns) result = setProperty(target, name, value, true, false);
    else result = createDataProperty(target, name, value);
    if (isSentinel(result)) return result === CALL_OUT ? FALSE : result;
  }
  return TRUE;
}
