/** The tree of shapes. A parent holds its children weakly, and so does a prototype the roots that inherit from it. */

import { allocateFixed, store, storeItem } from "@flatplane/heap/kernel";
import { type i32, load32, store8, store16, store32 } from "@flatplane/kernel-compiler/machine";
import { FixedArray, HOLE, Location, ObjectEvent, Shape, Shapes, type Value } from "@flatplane/layout";
import { isSentinel, isSmi, lengthOf, load, loadItem } from "@flatplane/layout/kernel";
import { MAX_BOUNDED_ROOM } from "../dictionary.ts";
import type { Key } from "../keys.ts";
import { allocateFilled, copyWords, isLive, NONE } from "../storage.ts";
import { hashOfName } from "../strings/access.ts";
import { trace } from "../trace.ts";
import {
  fieldAttributes,
  fieldKey,
  headerSize,
  inObjectRoom,
  instanceSize,
  propertyCount,
  shapeFlags,
  shapeType,
} from "./access.ts";

/** An object with more names than this keeps them in a dictionary. Moving them into one, with a spare entry, cannot fail. */
const MAX_FAST_PROPERTIES = MAX_BOUNDED_ROOM - 1;
/** Names that were computed suggest a hash table, so they make new shapes only within these bounds. */
const MAX_COMPUTED_PROPERTIES = 24;
const MAX_COMPUTED_TRANSITIONS = 256;
/** A table this small may be filled to the brim. */
const TINY_TABLE = 4;

/** A shape that is in no tree. */
export function allocateShape(prototype: Value, type: i32, flags: i32, size: i32): Value {
  const shape = allocateFixed(Shapes.Shape, Shape.SIZE);
  store8(shape, Shape.type, type);
  store16(shape, Shape.firstValue, 4);
  store16(shape, Shape.instanceSize, size);
  store16(shape, Shape.flags, flags);
  store(shape, Shape.prototype, prototype);
  return shape;
}

/** @inline */
function hashOfTransition(key: Value): i32 {
  return isSmi(key) ? Math.imul(key, 0x2c1b3c6d) >> 16 : hashOfName(key);
}

/** The child with this key and these attributes, or NONE. @inline */
export function findTransition(shape: Value, key: Value, attributes: i32): Value {
  const table = load(shape, Shape.transitions);
  if (table === NONE) return NONE;
  const mask = lengthOf(table) - 1;
  const hash = hashOfTransition(key);
  for (let step = 0; step <= mask; step++) {
    const child = loadItem(table, (hash + step) & mask);
    if (child === NONE) break;
    if (child !== HOLE && fieldKey(child) === key && fieldAttributes(child) === attributes) return child;
  }
  return NONE;
}

function insertTransition(shape: Value, child: Value): void {
  const table = load(shape, Shape.transitions);
  const mask = lengthOf(table) - 1;
  let index = hashOfTransition(fieldKey(child)) & mask;
  while (loadItem(table, index) !== NONE) index = (index + 1) & mask;
  storeItem(table, index, child);
  store32(shape, Shape.transitionCount, load32(shape, Shape.transitionCount) + 1);
}

/** @inline */
function tableRoom(length: i32): i32 {
  return length <= TINY_TABLE ? length : length >> 1;
}

/** When memory is short the child is left out, which only means that it is not shared. */
export function addTransition(shape: Value, child: Value): void {
  const old = load(shape, Shape.transitions);
  const oldLength = old === NONE ? 0 : lengthOf(old);
  if (load32(shape, Shape.transitionCount) >= tableRoom(oldLength)) {
    let live = 0;
    for (let index = 0; index < oldLength; index++) if (isLive(loadItem(old, index))) live++;
    let length = 1;
    while (tableRoom(length) <= live + (live >> 1)) length <<= 1;
    const table = allocateFilled(Shapes.WeakArray, length, NONE);
    if (isSentinel(table)) return;
    store(shape, Shape.transitions, table);
    store32(shape, Shape.transitionCount, 0);
    for (let index = 0; index < oldLength; index++) {
      if (isLive(loadItem(old, index))) insertTransition(shape, loadItem(old, index));
    }
  }
  insertTransition(shape, child);
}

function nextLocation(shape: Value): i32 {
  const index = propertyCount(shape);
  const room = inObjectRoom(shape);
  if (index < room) return headerSize(shapeType(shape)) + (index << 2);
  return FixedArray.SIZE + ((1 + index - room) << 2) + Location.OutOfLine;
}

/** The parent's own array, if no other child has extended it yet. */
function descriptorsForChild(parent: Value): Value {
  const used = 2 * propertyCount(parent);
  const shared = load(parent, Shape.descriptors);
  if (used !== 0 && used < lengthOf(shared) && loadItem(shared, used) === NONE) return shared;
  const copy = allocateFilled(Shapes.FixedArray, used + ((used >> 2) << 1) + 6, NONE);
  copyWords(copy + FixedArray.TAIL, shared + FixedArray.TAIL, used);
  return copy;
}

function createChild(parent: Value, name: Key, attributes: i32): Value {
  const index = propertyCount(parent);
  const prototype = load(parent, Shape.prototype);
  const child = allocateShape(prototype, shapeType(parent), shapeFlags(parent), instanceSize(parent));
  store16(child, Shape.propertyCount, index + 1);
  store16(child, Shape.location, nextLocation(parent));
  store8(child, Shape.attributes, attributes);
  store(child, Shape.parent, parent);
  store(child, Shape.key, name);
  const descriptors = descriptorsForChild(parent);
  storeItem(descriptors, 2 * index, name);
  storeItem(descriptors, 2 * index + 1, child);
  store(child, Shape.descriptors, descriptors);
  const next = load(parent, Shape.nextWithSlack);
  if (next !== NONE) {
    store(child, Shape.nextWithSlack, next);
    store(parent, Shape.nextWithSlack, child);
  }
  addTransition(parent, child);
  trace(ObjectEvent.ShapeAdded, child, name);
  return child;
}

/** The shape that adds a name, which this one must lack and have room for. */
export function childShape(shape: Value, name: Key, attributes: i32): Value {
  const child = findTransition(shape, name, attributes);
  return child !== NONE ? child : createChild(shape, name, attributes);
}

/** As `childShape`, but NONE when the object had better become a dictionary. @inline */
export function tryChildShape(shape: Value, name: Key, attributes: i32, isComputed: boolean): Value {
  const child = findTransition(shape, name, attributes);
  if (child !== NONE) return child;
  return mayBranch(shape, isComputed) ? createChild(shape, name, attributes) : NONE;
}

function mayBranch(shape: Value, isComputed: boolean): boolean {
  const count = propertyCount(shape);
  if (!isComputed) return count < MAX_FAST_PROPERTIES;
  if (count >= MAX_COMPUTED_PROPERTIES && count >= inObjectRoom(shape)) return false;
  return load32(shape, Shape.transitionCount) < MAX_COMPUTED_TRANSITIONS;
}
