/** What Node's `inspect` asks of V8. */

import { engine } from "./host.ts";

const { ownKeys } = Reflect;
const isEnumerable = Function.prototype.call.bind(Object.prototype.propertyIsEnumerable);

export const kPending = 0;
export const kRejected = 2;
export const getPromiseDetails = engine.promiseDetails;

export function getProxyDetails(value: unknown, withHandler = true): unknown {
  if (engine.typeName(value) !== "JSProxy") return undefined;
  const details = engine.proxyDetails(value as object);
  return withHandler ? details : details[0];
}

export function previewEntries(value: object, isIterator = false): unknown {
  const preview = engine.previewEntries(value);
  return isIterator ? preview : preview[0];
}

/** `filter` is zero for all properties. Indices come first, so the search can start from the end. */
export function getOwnNonIndexProperties(value: object, filter: number): PropertyKey[] {
  const keys = ownKeys(value);
  let start = keys.length;
  for (; start > 0; start--) {
    const key = keys[start - 1];
    if (typeof key === "string" && `${Number(key) >>> 0}` === key && key !== "4294967295") break;
  }
  return keys.slice(start).filter((key) => filter === 0 || isEnumerable(value, key));
}
