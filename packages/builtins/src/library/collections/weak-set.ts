import { Type } from "@flatplane/layout";
import { weakSetAddEntry, weakSetHasEntry } from "../../kernel/collections/entries.ts";
import { ObjectPrototype, OrdinaryObjectCreate } from "../intrinsics.ts";
import { fastEntry, hasType, hole, kernel } from "../macros.ts";
import { defineClass, defineMethods } from "../operations/define.ts";
import { incompatibleReceiver, typeError } from "../operations/errors.ts";
import { OrdinaryCreateFromConstructor, requireNew } from "../operations/functions.ts";
import { addAll } from "./operations.ts";

const WeakSetPrototype = OrdinaryObjectCreate(ObjectPrototype);

/** https://tc39.es/ecma262/#sec-weakset-iterable */
function WeakSetConstructor(iterable: unknown = undefined): unknown {
  requireNew(new.target, "WeakSet");
  const collection = OrdinaryCreateFromConstructor(new.target, WeakSetPrototype, Type.JSWeakSet);
  return addAll(collection, iterable, "add");
}

function requireWeakSet(value: unknown, method: string): void {
  if (!hasType(value, Type.JSWeakSet)) throw incompatibleReceiver(`WeakSet.prototype.${method}`, value);
}

/** https://tc39.es/ecma262/#sec-weakset.prototype.add */
function add(this: unknown, value: unknown): unknown {
  fastEntry(weakSetAddEntry);
  requireWeakSet(this, "add");
  if (!kernel.canBeHeldWeakly(value)) throw typeError("Invalid value used in weak set");
  return kernel.weakSet(this, value, true);
}

/** https://tc39.es/ecma262/#sec-weakset.prototype.has */
function has(this: unknown, key: unknown): boolean {
  fastEntry(weakSetHasEntry);
  requireWeakSet(this, "has");
  return kernel.weakGet(this, key, hole()) !== hole();
}

/** https://tc39.es/ecma262/#sec-weakset.prototype.delete */
function remove(this: unknown, key: unknown): boolean {
  requireWeakSet(this, "delete");
  return kernel.weakDelete(this, key);
}

defineClass(WeakSetConstructor, "WeakSet", WeakSetPrototype);
defineMethods(WeakSetPrototype, { delete: remove, has, add });
