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

/** `filter` is zero for all properties. */
export function getOwnNonIndexProperties(value: object, filter: number): PropertyKey[] {
  const keys =
    engine.typeName(value) === "JSProxy"
      ? ownKeys(value).filter((key) => !/^\d+$/.test(String(key)))
      : engine.namedKeys(value);
  return keys.filter((key) => filter === 0 || isEnumerable(value, key));
}
