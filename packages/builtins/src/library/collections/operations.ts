/** What the four collections share. */

import { IterationKind, Type } from "@flatplane/layout";
import { stepAddingEntry } from "../../kernel/collections/entries.ts";
import { Call, fastEntry, type GuestValue, hasType, hole, IsObject, kernel } from "../macros.ts";
import { describe, rangeError, typeError } from "../operations/errors.ts";
import { requireCallable } from "../operations/functions.ts";
import { closeOnThrow, GetIterator, IteratorStepValue } from "../operations/iterators.ts";

export function ThrowCollectionFull(collection: unknown): never {
  throw rangeError(`${hasType(collection, Type.JSMap) ? "Map" : "Set"} maximum size exceeded`);
}

/** An empty Map or Set. */
export function createCollection(prototype: object, type: number): GuestValue {
  return kernel.clearCollection(kernel.createObjectOfType(prototype, type, 0));
}

/** IteratorStepValue, but it may first add any number of values to the Map or Set. */
function stepAdding(_collection: unknown, iterator: unknown, next: unknown): GuestValue {
  fastEntry(stepAddingEntry);
  return IteratorStepValue(iterator, next);
}

/**
 * The end of each constructor. `bulkAdder` is the method whose work the kernel can do by itself.
 * https://tc39.es/ecma262/#sec-add-entries-from-iterable
 */
export function addAll(
  collection: GuestValue,
  iterable: unknown,
  name: "set" | "add",
  bulkAdder: unknown = undefined,
): unknown {
  if (iterable === undefined || iterable === null) return collection;
  const adder = collection[name];
  if (typeof adder !== "function") {
    throw typeError(
      `'${describe(adder)}' returned for property '${name}' of object '${describe(collection)}' is not a function`,
    );
  }
  const { iterator, next } = GetIterator(iterable);
  for (;;) {
    const value = adder === bulkAdder ? stepAdding(collection, iterator, next) : IteratorStepValue(iterator, next);
    if (value === hole()) return collection;
    try {
      if (name === "add") Call(adder, collection, value);
      else if (IsObject(value as unknown)) Call(adder, collection, value[0], value[1]);
      else throw typeError(`Iterator value ${describe(value)} is not an entry object`);
    } catch (error) {
      throw closeOnThrow(iterator, error);
    }
  }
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
