/** What the four collections share. */

import { Type } from "@flatplane/layout";
import { IterationKind } from "../../kernel/iteration-kind.ts";
import { Call, type GuestValue, hasType, hole, IsObject, kernel } from "../macros.ts";
import { describe, rangeError, typeError } from "../operations/errors.ts";
import { requireCallable } from "../operations/functions.ts";
import { iterate } from "../operations/iterators.ts";

export function ThrowCollectionFull(collection: unknown): never {
  throw rangeError(`${hasType(collection, Type.JSMap) ? "Map" : "Set"} maximum size exceeded`);
}

/** An empty Map or Set. */
export function createCollection(prototype: object, type: number): GuestValue {
  return kernel.clearCollection(kernel.createObjectOfType(prototype, type, 0));
}

function adderOf(collection: GuestValue, name: string): unknown {
  const adder = collection[name];
  if (typeof adder === "function") return adder;
  throw typeError(
    `'${describe(adder)}' returned for property '${name}' of object '${describe(collection)}' is not a function`,
  );
}

/** The end of Map's and WeakMap's constructors. https://tc39.es/ecma262/#sec-add-entries-from-iterable */
export function addEntries(map: object, iterable: unknown): unknown {
  if (iterable === undefined || iterable === null) return map;
  const adder = adderOf(map, "set");
  iterate(iterable, (entry) => {
    if (!IsObject(entry as unknown)) throw typeError(`Iterator value ${describe(entry)} is not an entry object`);
    Call(adder, map, entry[0], entry[1]);
  });
  return map;
}

/** The end of Set's and WeakSet's constructors. */
export function addValues(set: object, iterable: unknown): unknown {
  if (iterable === undefined || iterable === null) return set;
  const adder = adderOf(set, "add");
  iterate(iterable, (value) => Call(adder, set, value));
  return set;
}

export function forEachEntry(collection: unknown, callback: unknown, thisArg: unknown): void {
  requireCallable(callback);
  const iterator = kernel.createCollectionIterator(collection, IterationKind.Keys);
  for (;;) {
    const key = kernel.stepCollectionIterator(iterator);
    if (key === hole()) return;
    Call(callback, thisArg, kernel.steppedValue(iterator), key, collection);
  }
}
