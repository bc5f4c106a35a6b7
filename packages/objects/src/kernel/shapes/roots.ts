/** The shapes that objects start with. */

import { store } from "@flatplane/heap/kernel";
import { type i32, loadU8, store8, store16, store32 } from "@flatplane/kernel-compiler/machine";
import { LAST_TYPED_ARRAY_TYPE, NULL, Roots, Shape, ShapeFlag, Type, UNDEFINED, type Value } from "@flatplane/layout";
import { initialize, load, loadAt, shapeOf, smi } from "@flatplane/layout/kernel";
import { makePrototype } from "../properties/prototypes.ts";
import { NONE } from "../storage.ts";
import { hasShapeFlag, headerSize, instanceSize, propertyCount } from "./access.ts";
import { addTransition, allocateShape, findTransition } from "./transitions.ts";

/** The flags that tell one root from another. The rest follow from them, or belong to unique shapes. */
export const ROOT_FLAGS = ShapeFlag.Unique - 1;
export const MAX_IN_OBJECT = 255;
/** A constructor's first instances have this much room, and show how much the others need. */
const GENEROUS_ROOM = 32;
const TRACKED_INSTANCES = 16;

/** HiddenElements, if an object of this type and prototype needs it. */
export function hiddenElementsFlag(prototype: Value, type: i32): i32 {
  if (type <= LAST_TYPED_ARRAY_TYPE || type === Type.JSStringWrapper) return ShapeFlag.HiddenElements;
  const inherits = prototype !== NULL && hasShapeFlag(shapeOf(prototype), ShapeFlag.LendsElements);
  return inherits ? ShapeFlag.HiddenElements : 0;
}

function createRoot(prototype: Value, type: i32, flags: i32, inObject: i32): Value {
  const allFlags = flags | hiddenElementsFlag(prototype, type);
  return allocateShape(prototype, type, allFlags, headerSize(type) + (inObject << 2));
}

/** The shape whose transitions are the roots with this prototype. @inline */
function rootsHolder(prototype: Value): Value {
  if (prototype !== NULL) {
    if (!hasShapeFlag(shapeOf(prototype), ShapeFlag.Prototype)) makePrototype(prototype);
    return shapeOf(prototype);
  }
  if (loadAt(Roots.orphanShapes) === UNDEFINED) store32(Roots.orphanShapes, 0, createRoot(NULL, Type.JSObject, 0, 0));
  return loadAt(Roots.orphanShapes);
}

/** The one shape, without properties, that has these traits. */
export function createShape(prototype: Value, type: i32, flags: i32 = 0, inObject: i32 = 0): Value {
  const holder = rootsHolder(prototype);
  const key = smi(type | (inObject << 8) | (flags << 16));
  const existing = findTransition(holder, key, 0);
  if (existing !== NONE) return existing;
  const shape = createRoot(prototype, type, flags, inObject);
  initialize(shape, Shape.key, key);
  addTransition(holder, shape);
  return shape;
}

/** A root for one constructor's instances alone, with slack. */
export function createInstanceShape(prototype: Value): Value {
  makePrototype(prototype);
  const shape = createRoot(prototype, Type.JSObject, 0, GENEROUS_ROOM);
  store8(shape, Shape.slackCountdown, TRACKED_INSTANCES);
  store(shape, Shape.nextWithSlack, shape);
  return shape;
}

function mostProperties(root: Value): i32 {
  let most = 0;
  let shape = root;
  do {
    most = Math.max(most, propertyCount(shape));
    shape = load(shape, Shape.nextWithSlack);
  } while (shape !== root);
  return most;
}

/** Counts an instance of a root that has slack. */
export function countInstance(root: Value): void {
  const left = loadU8(root, Shape.slackCountdown) - 1;
  store8(root, Shape.slackCountdown, left);
  if (left === 0) finishSlackTracking(root);
}

/** Shrinks every shape of a constructor's tree to what the fullest uses. The words given up already read as fillers. */
export function finishSlackTracking(member: Value): void {
  if (load(member, Shape.nextWithSlack) === NONE) return;
  // A recursive constructor may not have stored anything yet.
  const most = mostProperties(member);
  const room = most === 0 ? 4 : most;
  const size = Math.min(instanceSize(member), headerSize(Type.JSObject) + (room << 2));
  let shape = member;
  do {
    const next = load(shape, Shape.nextWithSlack);
    store16(shape, Shape.instanceSize, size);
    store8(shape, Shape.slackCountdown, 0);
    initialize(shape, Shape.nextWithSlack, NONE);
    shape = next;
  } while (shape !== member);
}
