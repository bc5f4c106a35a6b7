import { IterationKind, Symbols, Type } from "@flatplane/layout";
import {
  mapDeleteEntry,
  mapEntriesEntry,
  mapGetEntry,
  mapHasEntry,
  mapSetEntry,
  mapSizeEntry,
} from "../../kernel/collections/entries.ts";
import { IteratorPrototype, ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, fastEntry, hasType, hole, kernel } from "../macros.ts";
import {
  defineClass,
  defineGetters,
  defineHidden,
  defineMethods,
  defineSpecies,
  defineToStringTag,
} from "../operations/define.ts";
import { incompatibleReceiver } from "../operations/errors.ts";
import { GetPrototypeFromConstructor, requireCallable, requireNew } from "../operations/functions.ts";
import { resultOfStep } from "../operations/iterators.ts";
import { addAll, createCollection, forEachEntry } from "./operations.ts";

export const MapPrototype = OrdinaryObjectCreate(ObjectPrototype);
const MapIteratorPrototype = OrdinaryObjectCreate(IteratorPrototype);
export const MapIteratorShape = kernel.createShape(MapIteratorPrototype, Type.JSMapIterator, 0, 0);

/** https://tc39.es/ecma262/#sec-map-iterable */
export function MapConstructor(iterable: unknown = undefined): unknown {
  requireNew(new.target, "Map");
  const collection = createCollection(GetPrototypeFromConstructor(new.target, MapPrototype), Type.JSMap);
  return addAll(collection, iterable, "set", set);
}

function requireMap(value: unknown, method: string): void {
  if (!hasType(value, Type.JSMap)) throw incompatibleReceiver(`Map.prototype.${method}`, value);
}

/** https://tc39.es/ecma262/#sec-map.prototype.get */
function get(this: unknown, key: unknown): unknown {
  fastEntry(mapGetEntry);
  requireMap(this, "get");
  return kernel.collectionGet(this, key, undefined);
}

/** https://tc39.es/ecma262/#sec-map.prototype.set */
function set(this: unknown, key: unknown, value: unknown): unknown {
  fastEntry(mapSetEntry);
  requireMap(this, "set");
  return kernel.mapSet(this, key, value);
}

/** https://tc39.es/ecma262/#sec-map.prototype.getorinsert */
function getOrInsert(this: unknown, key: unknown, value: unknown): unknown {
  requireMap(this, "getOrInsert");
  const found = kernel.collectionGet(this, key, hole());
  if (found !== hole()) return found;
  kernel.mapSet(this, key, value);
  return value;
}

/** https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed */
function getOrInsertComputed(this: unknown, key: unknown, callback: unknown): unknown {
  requireMap(this, "getOrInsertComputed");
  requireCallable(callback);
  const found = kernel.collectionGet(this, key, hole());
  if (found !== hole()) return found;
  const value = Call(callback, undefined, key === 0 ? 0 : key);
  kernel.mapSet(this, key, value);
  return value;
}

/** https://tc39.es/ecma262/#sec-map.prototype.has */
function has(this: unknown, key: unknown): boolean {
  fastEntry(mapHasEntry);
  requireMap(this, "has");
  return kernel.collectionHas(this, key);
}

/** https://tc39.es/ecma262/#sec-map.prototype.delete */
function remove(this: unknown, key: unknown): boolean {
  fastEntry(mapDeleteEntry);
  requireMap(this, "delete");
  return kernel.collectionDelete(this, key);
}

/** https://tc39.es/ecma262/#sec-map.prototype.clear */
function clear(this: unknown): void {
  requireMap(this, "clear");
  kernel.clearCollection(this);
}

/** https://tc39.es/ecma262/#sec-get-map.prototype.size */
function size(this: unknown): number {
  fastEntry(mapSizeEntry);
  if (!hasType(this, Type.JSMap)) throw incompatibleReceiver("get Map.prototype.size", this);
  return kernel.collectionSize(this);
}

/** https://tc39.es/ecma262/#sec-map.prototype.foreach */
function forEach(this: unknown, callback: unknown, thisArg: unknown = undefined): void {
  requireMap(this, "forEach");
  forEachEntry(this, callback, thisArg);
}

/** https://tc39.es/ecma262/#sec-map.prototype.entries */
function entries(this: unknown): unknown {
  fastEntry(mapEntriesEntry);
  requireMap(this, "entries");
  return kernel.createCollectionIterator(this, IterationKind.Entries);
}

/** https://tc39.es/ecma262/#sec-map.prototype.keys */
function keys(this: unknown): unknown {
  requireMap(this, "keys");
  return kernel.createCollectionIterator(this, IterationKind.Keys);
}

/** https://tc39.es/ecma262/#sec-map.prototype.values */
function values(this: unknown): unknown {
  requireMap(this, "values");
  return kernel.createCollectionIterator(this, IterationKind.Values);
}

/** https://tc39.es/ecma262/#sec-%mapiteratorprototype%.next */
export function MapIteratorNext(this: unknown): unknown {
  if (!hasType(this, Type.JSMapIterator)) throw incompatibleReceiver("Map Iterator.prototype.next", this);
  return resultOfStep(kernel.stepCollectionIterator(this));
}

defineClass(MapConstructor, "Map", MapPrototype);
defineSpecies(MapConstructor);
defineMethods(MapPrototype, {
  get,
  set,
  has,
  delete: remove,
  clear,
  entries,
  forEach,
  keys,
  values,
  getOrInsert,
  getOrInsertComputed,
});
defineHidden(MapPrototype, Symbols.iterator, entries);
defineGetters(MapPrototype, { size });
defineMethods(MapIteratorPrototype, { next: MapIteratorNext });
defineToStringTag(MapIteratorPrototype, "Map Iterator");
