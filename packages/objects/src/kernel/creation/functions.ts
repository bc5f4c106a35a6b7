/** Closures, their intrinsic properties, and the objects that they construct. */

import { FunctionFlag, RESUMABLE } from "@flatplane/bytecode";
import { allocate, store } from "@flatplane/heap/kernel";
import { type i32, load32, loadU8, loadU16, store8 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  EMPTY_ARRAY,
  EMPTY_ELEMENTS,
  Executable,
  FunctionInfo,
  HOLE,
  JSFunction,
  JSObject,
  Library,
  MISS,
  Names,
  Realm,
  Shape,
  ShapeFlag,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { infoOfFunction, initialize, isReceiver, load, loadItem, shapeOf, smi, typeOf } from "@flatplane/layout/kernel";
import { addEntry } from "../properties/cells.ts";
import { changeFlags } from "../properties/reshape.ts";
import { hasShapeFlag, shapeFlags } from "../shapes/access.ts";
import { countInstance, createInstanceShape, createShape } from "../shapes/roots.ts";
import { allocateObject, createObject } from "./objects.ts";

export const METHOD_FLAGS = ShapeFlag.Callable | ShapeFlag.LazyNames;
export const CONSTRUCTOR_FLAGS = METHOD_FLAGS | ShapeFlag.Constructor | ShapeFlag.HasPrototype;

/** @inline */
function realmOf(callee: Value): Value {
  return load(load(callee, JSFunction.executable), Executable.realm);
}

export function functionLengthOf(callee: Value): Value {
  return smi(loadU16(infoOfFunction(callee), FunctionInfo.length));
}

export function functionNameOf(callee: Value): Value {
  return load(infoOfFunction(callee), FunctionInfo.name);
}

function resumableShape(realm: Value, flags: i32): Value {
  const isGenerator = (flags & FunctionFlag.Generator) !== 0;
  let slot: i32 = Library.AsyncFunctionPrototype;
  if (isGenerator) {
    slot =
      (flags & FunctionFlag.Async) !== 0 ? Library.AsyncGeneratorFunctionPrototype : Library.GeneratorFunctionPrototype;
  }
  const prototype = loadItem(realm, slot, Realm.TAIL);
  return createShape(prototype, Type.JSFunction, isGenerator ? METHOD_FLAGS | ShapeFlag.HasPrototype : METHOD_FLAGS);
}

/** The shape that closures of this Executable start with. @inline */
export function closureShape(executable: Value): Value {
  const realm = load(executable, Executable.realm);
  const flags = load32(load(executable, Executable.info), FunctionInfo.flags);
  const special = flags & (FunctionFlag.Native | FunctionFlag.Constructor | FunctionFlag.ClassConstructor | RESUMABLE);
  if (special === FunctionFlag.Constructor) return load(realm, Realm.constructorShape);
  if (special === 0 || (special & FunctionFlag.Native) !== 0) return load(realm, Realm.methodShape);
  if ((special & RESUMABLE) !== 0) return resumableShape(realm, flags);
  const prototype = load(realm, Realm.functionPrototype);
  return createShape(prototype, Type.JSFunction, CONSTRUCTOR_FLAGS | ShapeFlag.ReadOnlyIntrinsic);
}

export function createClosure(executable: Value, environment: Value): Value {
  store8(executable, Executable.closures, Math.min(2, loadU8(executable, Executable.closures) + 1));
  const closure = allocate(closureShape(executable), JSFunction.SIZE);
  initialize(closure, JSFunction.properties, EMPTY_ARRAY);
  initialize(closure, JSFunction.elements, EMPTY_ELEMENTS);
  initialize(closure, JSFunction.executable, executable);
  initialize(closure, JSFunction.environment, environment);
  initialize(closure, JSFunction.prototype, HOLE);
  initialize(closure, JSFunction.instanceShape, UNDEFINED);
  return closure;
}

/** Lets `new` call one of the library's functions. */
export function makeConstructor(callee: Value): void {
  changeFlags(callee, shapeFlags(shapeOf(callee)) | ShapeFlag.Constructor);
}

/** Of a function whose shape has HasPrototype. @inline */
export function functionPrototypeOf(callee: Value): Value {
  const prototype = load(callee, JSFunction.prototype);
  return prototype !== HOLE ? prototype : createFunctionPrototype(callee);
}

function createFunctionPrototype(callee: Value): Value {
  const realm = realmOf(callee);
  const flags = load32(infoOfFunction(callee), FunctionInfo.flags);
  const isGenerator = (flags & FunctionFlag.Generator) !== 0;
  const slot = (flags & FunctionFlag.Async) !== 0 ? Library.AsyncGeneratorPrototype : Library.GeneratorPrototype;
  const parent = isGenerator ? loadItem(realm, slot, Realm.TAIL) : load(realm, Realm.objectPrototype);
  const prototype = createObject(createShape(parent, Type.JSObject, ShapeFlag.Dictionary));
  if (!isGenerator) addEntry(prototype, Names.constructor, callee, Attribute.Writable | Attribute.Configurable);
  store(callee, JSFunction.prototype, prototype);
  return prototype;
}

/** Whether it is writable or not. */
export function setFunctionPrototype(callee: Value, prototype: Value): void {
  if (prototype === load(callee, JSFunction.prototype)) return;
  store(callee, JSFunction.prototype, prototype);
  initialize(callee, JSFunction.instanceShape, UNDEFINED);
}

function createFirstShape(target: Value): Value {
  const prototype = functionPrototypeOf(target);
  const shape = createInstanceShape(isReceiver(prototype) ? prototype : load(realmOf(target), Realm.objectPrototype));
  store(target, JSFunction.instanceShape, shape);
  return shape;
}

/** The `this` of a base constructor, or MISS when finding its prototype could run guest code. */
export function createReceiver(_callee: Value, newTarget: Value): Value {
  if (typeOf(newTarget) !== Type.JSFunction || !hasShapeFlag(shapeOf(newTarget), ShapeFlag.HasPrototype)) return MISS;
  let shape = load(newTarget, JSFunction.instanceShape);
  if (shape === UNDEFINED) shape = createFirstShape(newTarget);
  if (loadU8(shape, Shape.slackCountdown) !== 0) countInstance(shape);
  return allocateObject(shape, JSObject.SIZE, shape + Shape.allocationSite);
}
