import { IterationKind, Symbols, Type } from "@flatplane/layout";
import {
  setAddEntry,
  setDeleteEntry,
  setHasEntry,
  setSizeEntry,
  setValuesEntry,
} from "../../kernel/collections/entries.ts";
import { IteratorPrototype, ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { fastEntry, type GuestValue, hasType, kernel } from "../macros.ts";
import {
  defineClass,
  defineGetters,
  defineHidden,
  defineMethods,
  defineSpecies,
  defineToStringTag,
} from "../operations/define.ts";
import { incompatibleReceiver } from "../operations/errors.ts";
import { GetPrototypeFromConstructor, requireNew } from "../operations/functions.ts";
import { resultOfStep } from "../operations/iterators.ts";
import { addAll, createCollection, forEachEntry } from "./operations.ts";

export const SetPrototype = OrdinaryObjectCreate(ObjectPrototype);
const SetIteratorPrototype = OrdinaryObjectCreate(IteratorPrototype);
export const SetIteratorShape = kernel.createShape(SetIteratorPrototype, Type.JSSetIterator, 0, 0);

/** https://tc39.es/ecma262/#sec-set-iterable */
function SetConstructor(iterable: unknown = undefined): unknown {
  requireNew(new.target, "Set");
  const collection = createCollection(GetPrototypeFromConstructor(new.target, SetPrototype), Type.JSSet);
  return addAll(collection, iterable, "add", add);
}

export function createSet(): GuestValue {
  return createCollection(SetPrototype, Type.JSSet);
}

export function requireSet(value: unknown, method: string): void {
  if (!hasType(value, Type.JSSet)) throw incompatibleReceiver(`Set.prototype.${method}`, value);
}

/** https://tc39.es/ecma262/#sec-set.prototype.add */
function add(this: unknown, value: unknown): unknown {
  fastEntry(setAddEntry);
  requireSet(this, "add");
  return kernel.setAdd(this, value);
}

/** https://tc39.es/ecma262/#sec-set.prototype.has */
export function setHas(this: unknown, key: unknown): boolean {
  fastEntry(setHasEntry);
  requireSet(this, "has");
  return kernel.collectionHas(this, key);
}

/** https://tc39.es/ecma262/#sec-set.prototype.delete */
function remove(this: unknown, key: unknown): boolean {
  fastEntry(setDeleteEntry);
  requireSet(this, "delete");
  return kernel.collectionDelete(this, key);
}

/** https://tc39.es/ecma262/#sec-set.prototype.clear */
function clear(this: unknown): void {
  requireSet(this, "clear");
  kernel.clearCollection(this);
}

/** https://tc39.es/ecma262/#sec-get-set.prototype.size */
function size(this: unknown): number {
  fastEntry(setSizeEntry);
  if (!hasType(this, Type.JSSet)) throw incompatibleReceiver("get Set.prototype.size", this);
  return kernel.collectionSize(this);
}

/** https://tc39.es/ecma262/#sec-set.prototype.foreach */
function forEach(this: unknown, callback: unknown, thisArg: unknown = undefined): void {
  requireSet(this, "forEach");
  forEachEntry(this, callback, thisArg);
}

/** https://tc39.es/ecma262/#sec-set.prototype.entries */
function entries(this: unknown): unknown {
  requireSet(this, "entries");
  return kernel.createCollectionIterator(this, IterationKind.Entries);
}

/** https://tc39.es/ecma262/#sec-set.prototype.values */
function values(this: unknown): unknown {
  fastEntry(setValuesEntry);
  requireSet(this, "values");
  return kernel.createCollectionIterator(this, IterationKind.Keys);
}

/** https://tc39.es/ecma262/#sec-%setiteratorprototype%.next */
export function SetIteratorNext(this: unknown): unknown {
  if (!hasType(this, Type.JSSetIterator)) throw incompatibleReceiver("Set Iterator.prototype.next", this);
  return resultOfStep(kernel.stepCollectionIterator(this));
}

defineClass(SetConstructor, "Set", SetPrototype);
defineSpecies(SetConstructor);
defineMethods(SetPrototype, { has: setHas, add, delete: remove, clear, entries, forEach, values });
defineHidden(SetPrototype, "keys", values);
defineHidden(SetPrototype, Symbols.iterator, values);
defineGetters(SetPrototype, { size });
defineMethods(SetIteratorPrototype, { next: SetIteratorNext });
defineToStringTag(SetIteratorPrototype, "Set Iterator");
