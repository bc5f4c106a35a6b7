/** Steps the built-in iterators with no result object. Each step gives the value, or the hole at the end. */

import { allocate, store } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  FIRST_TYPED_ARRAY_TYPE,
  type Field,
  FixedArray,
  HOLE,
  IterationKind,
  JSArray,
  JSIterator,
  JSObject,
  LAST_TYPED_ARRAY_TYPE,
  Library,
  MISS,
  Shapes,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  hasType,
  hasTypeIn,
  initialize,
  initializeItem,
  isPointer,
  isReceiver,
  isSentinel,
  isSmi,
  lengthOf,
  libraryValue,
  load,
  shapeOf,
  smi,
  smiValue,
  typeOf,
} from "@flatplane/layout/kernel";
import {
  argumentsLength,
  codeUnitAt,
  createArrayWith,
  createObject,
  flatten,
  holesAreAbsent,
  loadElement,
  loadFastElement,
  loadTypedElement,
  substring,
  typedLength,
} from "@flatplane/objects/kernel";
import { arrayLength } from "./arrays/elements.ts";
import { appendEntry } from "./arrays/ends.ts";
import { isTypedArray, listOfTyped } from "./buffers/typed-arrays.ts";
import { Entry, keyAt, positionInSuccessor, skipDeleted, Table, valueAt } from "./collections/ordered-table.ts";

/** A step may allocate, so one call takes only this many. */
export const MAX_STEPS = 256;

/** @inline */
export function createIterator(shape: Value, subject: Value, kind: i32): Value {
  const iterator = createObject(shape);
  initialize(iterator, JSIterator.subject, subject);
  initialize(iterator, JSIterator.position, smi(0));
  initialize(iterator, JSIterator.kind, smi(kind));
  return iterator;
}

export function copyIterator(iterator: Value): Value {
  const copy = createIterator(shapeOf(iterator), load(iterator, JSIterator.subject), 0);
  initialize(copy, JSIterator.position, load(iterator, JSIterator.position));
  initialize(copy, JSIterator.kind, load(iterator, JSIterator.kind));
  return copy;
}

export function createPair(first: Value, second: Value): Value {
  const elements = allocate(
    isSmi(first) && isSmi(second) ? Shapes.SmiElements : Shapes.FixedArray,
    FixedArray.SIZE + 8,
  );
  store32(elements, FixedArray.length, 2);
  initializeItem(elements, 0, first);
  initializeItem(elements, 1, second);
  return createArrayWith(elements, 2);
}

/** @inline */
function finish(iterator: Value): Value {
  initialize(iterator, JSIterator.subject, UNDEFINED);
  return HOLE;
}

/** @inline */
function select(iterator: Value, key: Value, value: Value): Value {
  const kind = load(iterator, JSIterator.kind);
  if (kind === smi(IterationKind.Values)) return value;
  return kind === smi(IterationKind.Keys) ? key : createPair(key, value);
}

/** MISS when the step might run guest code or throw. */
export function stepArrayIteratorEntry(_receiver: Value, iterator: Value): Value {
  const subject = load(iterator, JSIterator.subject);
  const position = load(iterator, JSIterator.position);
  if (subject === UNDEFINED) return HOLE;
  if (!isSmi(position)) return MISS;
  const index = smiValue(position);
  let value: Value = HOLE;
  if (typeOf(subject) === Type.JSArray && isSmi(load(subject, JSArray.length))) {
    if (index >= arrayLength(subject)) return finish(iterator);
    const wantsKey = load(iterator, JSIterator.kind) === smi(IterationKind.Keys);
    value = wantsKey ? position : loadFastElement(load(subject, JSArray.elements), index);
    if (value === HOLE && holesAreAbsent(subject)) value = UNDEFINED;
  } else if (hasTypeIn(subject, FIRST_TYPED_ARRAY_TYPE, LAST_TYPED_ARRAY_TYPE)) {
    const length: i32 = typedLength(subject);
    if (length < 0) return MISS;
    if (index >= length) return finish(iterator);
    value = loadTypedElement(subject, index);
  } else if (isSmi(argumentsLength(subject))) {
    if (position >= argumentsLength(subject)) return finish(iterator);
    const elements = load(subject, JSObject.elements);
    if (shapeOf(elements) !== Shapes.IndexDictionary && index < lengthOf(elements))
      value = loadElement(elements, index);
  }
  if (value === HOLE || value === MISS) return MISS;
  initialize(iterator, JSIterator.position, smi(index + 1));
  return select(iterator, position, value);
}

/** May be RETRY. */
export function stepStringIterator(iterator: Value): Value {
  const subject = load(iterator, JSIterator.subject);
  if (subject === UNDEFINED) return HOLE;
  const string = flatten(subject);
  if (isSentinel(string)) return string;
  const start = smiValue(load(iterator, JSIterator.position));
  if (start >= lengthOf(string)) return finish(iterator);
  let end = start + 1;
  const isLead = (codeUnitAt(string, start) & 0xfc00) === 0xd800;
  if (isLead && end < lengthOf(string) && (codeUnitAt(string, end) & 0xfc00) === 0xdc00) end++;
  initialize(iterator, JSIterator.position, smi(end));
  return substring(string, start, end);
}

/** Moves an iterator from a table that was replaced to the one in use. */
function followSuccessors(iterator: Value): Value {
  let table = load(iterator, JSIterator.subject);
  let position: i32 = load(iterator, JSIterator.position);
  while (load32(table, Table.successor) !== 0) {
    position = positionInSuccessor(table, position);
    table = load(table, Table.successor as Field);
  }
  store(iterator, JSIterator.subject, table);
  initialize(iterator, JSIterator.position, position as Value);
  return table;
}

/** The subject of a Map's or a Set's iterator is the table, and its position is the table's kind of position. */
export function stepCollectionIterator(iterator: Value): Value {
  let table = load(iterator, JSIterator.subject);
  if (table === UNDEFINED) return HOLE;
  if (load32(table, Table.successor) !== 0) table = followSuccessors(iterator);
  const position = skipDeleted(table, load(iterator, JSIterator.position));
  if (position >= load32(table, Table.end)) return finish(iterator);
  initialize(iterator, JSIterator.position, (position + Entry.SIZE) as Value);
  return select(iterator, keyAt(table, position), valueAt(table, position));
}

/** The value that goes with the key that the last step gave. No guest code may have run since. */
export function steppedValue(iterator: Value): Value {
  return valueAt(load(iterator, JSIterator.subject), load(iterator, JSIterator.position) - Entry.SIZE);
}

/** @inline */
function stepsCollection(type: i32, next: Value): boolean {
  if (type === Type.JSMapIterator) return next === libraryValue(Library.MapIteratorNext);
  return type === Type.JSSetIterator && next === libraryValue(Library.SetIteratorNext);
}

export function iteratorStepEntry(_receiver: Value, iterator: Value, next: Value): Value {
  if (!isPointer(iterator)) return MISS;
  const type = typeOf(iterator);
  if (stepsCollection(type, next)) return stepCollectionIterator(iterator);
  if (type === Type.JSArrayIterator && next === libraryValue(Library.ArrayIteratorNext)) {
    return stepArrayIteratorEntry(UNDEFINED, iterator);
  }
  if (type === Type.JSStringIterator && next === libraryValue(Library.StringIteratorNext)) {
    return stepStringIterator(iterator);
  }
  return MISS;
}

/** Steps a built-in iterator into a list for a while. Gives the first step that it leaves to its caller. */
export function stepAppendingEntry(_receiver: Value, list: Value, iterator: Value, next: Value): Value {
  for (let steps = 0; ; steps++) {
    const value = iteratorStepEntry(UNDEFINED, iterator, next);
    if (steps === MAX_STEPS || value === HOLE || isSentinel(value) || appendEntry(UNDEFINED, list, value) === MISS)
      return value;
    charge(1);
  }
}

/** Finishes a new iterator over a typed array's values, and gives them as an array; or undefined, or a sentinel. */
export function takeTypedElements(iterator: Value, next: Value): Value {
  if (!hasType(iterator, Type.JSArrayIterator) || next !== libraryValue(Library.ArrayIteratorNext)) return UNDEFINED;
  const view = load(iterator, JSIterator.subject);
  const isNew = load(iterator, JSIterator.position) === smi(0);
  if (!isNew || !isTypedArray(view) || load(iterator, JSIterator.kind) !== smi(IterationKind.Values)) return UNDEFINED;
  const list = listOfTyped(view, typedLength(view));
  if (list !== UNDEFINED && !isSentinel(list)) finish(iterator);
  return list;
}

export function arrayValuesEntry(array: Value): Value {
  return isReceiver(array)
    ? createIterator(libraryValue(Library.ArrayIteratorShape), array, IterationKind.Values)
    : MISS;
}

export function receiverEntry(receiver: Value): Value {
  return receiver;
}
