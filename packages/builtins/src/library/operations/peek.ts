import { Attribute, Type } from "@flatplane/layout";
import { hasType, kernel } from "../macros.ts";

/** The value of an own or inherited data property, or undefined where finding it would run guest code. */
export function peekProperty(object: object, key: PropertyKey): unknown {
  for (let holder = object; holder !== null; holder = kernel.prototypeOf(holder)) {
    if (hasType(holder, Type.JSProxy, Type.JSInterceptedObject)) return undefined;
    const attributes = kernel.ownAttributes(holder, key);
    if (attributes >= 0) return attributes & Attribute.Accessor ? undefined : kernel.ownValue(holder, key);
  }
  return undefined;
}
