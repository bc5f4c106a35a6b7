import { Type } from "@flatplane/layout";
import { weakMapGetEntry, weakMapHasEntry, weakMapSetEntry } from "../../kernel/collections/entries.ts";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { Call, fastEntry, hasType, hole, kernel } from "../macros.ts";
import { defineClass, defineMethods } from "../operations/define.ts";
import { incompatibleReceiver, typeError } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor, requireCallable, requireNew } from "../operations/functions.ts";
import { addAll } from "./operations.ts";

export const WeakMapPrototype = OrdinaryObjectCreate(ObjectPrototype);

/** https://tc39.es/ecma262/#sec-weakmap-iterable */
function WeakMapConstructor(iterable: unknown = undefined): unknown {
  requireNew(new.target, "WeakMap");
  const collection = OrdinaryCreateFromConstructor(new.target, WeakMapPrototype, Type.JSWeakMap);
  return addAll(collection, iterable, "set");
}

function requireWeakMap(value: unknown, method: string): void {
  if (!hasType(value, Type.JSWeakMap)) throw incompatibleReceiver(`WeakMap.prototype.${method}`, value);
}

function requireWeakKey(key: unknown): void {
  if (!kernel.canBeHeldWeakly(key)) throw typeError("Invalid value used as weak map key");
}

/** https://tc39.es/ecma262/#sec-weakmap.prototype.get */
function get(this: unknown, key: unknown): unknown {
  fastEntry(weakMapGetEntry);
  requireWeakMap(this, "get");
  return kernel.weakGet(this, key, undefined);
}

/** https://tc39.es/ecma262/#sec-weakmap.prototype.set */
function set(this: unknown, key: unknown, value: unknown): unknown {
  fastEntry(weakMapSetEntry);
  requireWeakMap(this, "set");
  requireWeakKey(key);
  return kernel.weakSet(this, key, value);
}

/** https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsert */
function getOrInsert(this: unknown, key: unknown, value: unknown): unknown {
  requireWeakMap(this, "getOrInsert");
  requireWeakKey(key);
  const found = kernel.weakGet(this, key, hole());
  if (found !== hole()) return found;
  kernel.weakSet(this, key, value);
  return value;
}

/** https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsertcomputed */
function getOrInsertComputed(this: unknown, key: unknown, callback: unknown): unknown {
  requireWeakMap(this, "getOrInsertComputed");
  requireWeakKey(key);
  requireCallable(callback);
  const found = kernel.weakGet(this, key, hole());
  if (found !== hole()) return found;
  const value = Call(callback, undefined, key);
  kernel.weakSet(this, key, value);
  return value;
}

/** https://tc39.es/ecma262/#sec-weakmap.prototype.has */
function has(this: unknown, key: unknown): boolean {
  fastEntry(weakMapHasEntry);
  requireWeakMap(this, "has");
  return kernel.weakGet(this, key, hole()) !== hole();
}

/** https://tc39.es/ecma262/#sec-weakmap.prototype.delete */
function remove(this: unknown, key: unknown): boolean {
  requireWeakMap(this, "delete");
  return kernel.weakDelete(this, key);
}

defineClass(WeakMapConstructor, "WeakMap", WeakMapPrototype);
defineMethods(WeakMapPrototype, { delete: remove, get, set, has, getOrInsert, getOrInsertComputed });
