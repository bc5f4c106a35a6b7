/** The state of a `for…in` loop is a FixedArray of the items below. */

import { storeItem } from "@flatplane/heap/kernel";
import { JSArray, JSObject, MISS, NULL, Shape, ShapeFlag, Shapes, UNDEFINED, type Value } from "@flatplane/layout";
import {
  charge,
  initializeItem,
  isReceiver,
  isSentinel,
  load,
  loadItem,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  ABSENT,
  allocateFilled,
  forInKeys,
  hasShapeFlag,
  isExoticShape,
  type Key,
  ownAttributes,
  prototypeOf,
  toKey,
} from "@flatplane/objects/kernel";

const OBJECT = 0;
const KEYS = 1;
const POSITION = 2;
/** While the object has this shape, it still has every key. */
const SHAPE = 3;
const STATE_LENGTH = 4;

/** `keys` is a fast array of strings. */
export function createForInState(object: Value, keys: Value): Value {
  const state = allocateFilled(Shapes.FixedArray, STATE_LENGTH, UNDEFINED);
  const shape = shapeOf(object);
  initializeItem(state, OBJECT, object);
  initializeItem(state, KEYS, keys);
  initializeItem(state, POSITION, smi(0));
  const areFields = !hasShapeFlag(shape, ShapeFlag.Dictionary | ShapeFlag.Unique);
  if (areFields && load(keys, JSObject.elements) === load(shape, Shape.enumerableKeys)) storeItem(state, SHAPE, shape);
  return state;
}

export function forInObject(state: Value): Value {
  return loadItem(state, OBJECT);
}

/** @inline */
function peekKey(state: Value): Value {
  const keys = loadItem(state, KEYS);
  const position = smiValue(loadItem(state, POSITION));
  return position < smiValue(load(keys, JSArray.length))
    ? loadItem(load(keys, JSObject.elements), position)
    : UNDEFINED;
}

/** The next key, whether or not the object still has it; undefined at the end. */
export function takeForInKey(state: Value): Value {
  const key = peekKey(state);
  initializeItem(state, POSITION, smi(smiValue(loadItem(state, POSITION)) + 1));
  return key;
}

export function forInPrepareEntry(_receiver: Value, object: Value): Value {
  if (!isReceiver(object)) return MISS;
  const keys = forInKeys(object);
  return keys === UNDEFINED || isSentinel(keys) ? MISS : createForInState(object, keys);
}

/** Whether the object or a prototype has the key, before any that is exotic. @inline */
function hasWithoutTraps(object: Value, key: Key): boolean {
  for (let link = object; link !== NULL && !isExoticShape(shapeOf(link)); link = prototypeOf(link)) {
    if (ownAttributes(link, key) !== ABSENT) return true;
    charge(1);
  }
  return false;
}

export function forInNextEntry(_receiver: Value, state: Value): Value {
  const object = loadItem(state, OBJECT);
  const text = peekKey(state);
  if (text === UNDEFINED) return text;
  if (shapeOf(object) !== loadItem(state, SHAPE)) {
    const key = toKey(text);
    if (isSentinel(key) || !hasWithoutTraps(object, key)) return MISS;
  }
  return takeForInKey(state);
}
