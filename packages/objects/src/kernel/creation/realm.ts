/** What a realm needs before its library can run. */

import { store, tryAllocateFixed } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { NULL, Realm, Roots, ShapeFlag, Shapes, State, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { isSentinel, shapeOf } from "@flatplane/layout/kernel";
import { createDictionary } from "../dictionary.ts";
import { makeUnique } from "../properties/reshape.ts";
import { addShapeFlags } from "../shapes/access.ts";
import { createShape, MAX_IN_OBJECT } from "../shapes/roots.ts";
import { allocateFilled, fillWords, NONE } from "../storage.ts";
import { CONSTRUCTOR_FLAGS, METHOD_FLAGS } from "./functions.ts";
import { createObject, createObjectOfType } from "./objects.ts";

/** It becomes the running realm. The library gives Function.prototype its Executable. May be RETRY. */
export function createRealm(librarySlots: i32): Value {
  const realm = tryAllocateFixed(Shapes.Realm, Realm.SIZE + (librarySlots << 2));
  if (isSentinel(realm)) return realm;
  store32(realm, Realm.length, librarySlots);
  fillWords(realm + Realm.TAIL, librarySlots, UNDEFINED);
  store32(State.realmCount, 0, load32(State.realmCount) + 1);
  store32(Roots.realm, 0, realm);

  const objectPrototype = createObject(createShape(NULL, Type.JSObject));
  const functionPrototype = createObjectOfType(objectPrototype, Type.JSFunction);
  const arrayPrototype = createObjectOfType(objectPrototype, Type.JSArray);
  const globalObject = createObjectOfType(objectPrototype, Type.JSGlobalObject);
  makeUnique(globalObject);
  addShapeFlags(shapeOf(objectPrototype), ShapeFlag.ImmutablePrototype);
  store(realm, Realm.objectPrototype, objectPrototype);
  store(realm, Realm.functionPrototype, functionPrototype);
  store(realm, Realm.arrayPrototype, arrayPrototype);
  store(realm, Realm.globalObject, globalObject);
  store(realm, Realm.globalThis, globalObject);
  store(realm, Realm.globalLexicals, createDictionary(Shapes.NameDictionary, 0));
  store(realm, Realm.arrayShape, createShape(arrayPrototype, Type.JSArray));
  store(realm, Realm.methodShape, createShape(functionPrototype, Type.JSFunction, METHOD_FLAGS));
  store(realm, Realm.constructorShape, createShape(functionPrototype, Type.JSFunction, CONSTRUCTOR_FLAGS));
  store(realm, Realm.literalShapes, allocateFilled(Shapes.FixedArray, MAX_IN_OBJECT + 1, NONE));
  return realm;
}

export function hasOtherRealms(): boolean {
  return load32(State.realmCount) > 1;
}
