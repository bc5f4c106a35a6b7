/** Makes bound functions. */

import { store } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  Attribute,
  JSBoundFunction,
  JSFunction,
  Library,
  MISS,
  Names,
  SCRATCH,
  ShapeFlag,
  Type,
  type Value,
} from "@flatplane/layout";
import {
  hasType,
  isConstructor,
  isSentinel,
  libraryValue,
  load,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  addNamed,
  concatenate,
  createArrayFrom,
  createObjectOfType,
  functionLengthOf,
  functionNameOf,
  hasShapeFlag,
  prototypeOf,
} from "@flatplane/objects/kernel";

/** With no `length` or `name` yet. `values` is a list. */
export function createBoundFunction(target: Value, prototype: Value, receiver: Value, values: Value): Value {
  const bound = createObjectOfType(prototype, Type.JSBoundFunction, isConstructor(target) ? ShapeFlag.Constructor : 0);
  const code = libraryValue(Library.callBound);
  store(bound, JSBoundFunction.executable, load(code, JSFunction.executable));
  store(bound, JSBoundFunction.environment, load(code, JSFunction.environment));
  store(bound, JSBoundFunction.target, target);
  store(bound, JSBoundFunction.boundThis, receiver);
  store(bound, JSBoundFunction.boundArguments, values);
  return bound;
}

export function bindEntry(target: Value, receiver: Value, first: Value, second: Value, count: i32): Value {
  if (!hasType(target, Type.JSFunction) || !hasShapeFlag(shapeOf(target), ShapeFlag.LazyNames)) return MISS;
  const given = Math.max(count - 1, 0);
  const length = smi(Math.max(smiValue(functionLengthOf(target)) - given, 0));
  const name = concatenate(libraryValue(Library.boundNamePrefix), functionNameOf(target));
  if (isSentinel(name)) return MISS;
  store32(SCRATCH, 0, first);
  store32(SCRATCH, 4, second);
  const bound = createBoundFunction(target, prototypeOf(target), receiver, createArrayFrom(SCRATCH, given));
  addNamed(bound, Names.length, length, Attribute.Configurable, false);
  addNamed(bound, Names.name, name, Attribute.Configurable, false);
  return bound;
}
