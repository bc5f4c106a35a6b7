import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  EMPTY_ELEMENTS,
  FIRST_RECEIVER_TYPE,
  LAST_LIBRARY_EXOTIC_TYPE,
  MISS,
  Protectors,
  Realm,
  SCRATCH,
  Shapes,
  Symbols,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  currentRealm,
  hasType,
  hasTypeIn,
  holds,
  isReceiver,
  isSentinel,
  load,
  loadAt,
  shapeOf,
} from "@flatplane/layout/kernel";
import {
  allocateRawElements,
  createArrayWith,
  elementsShapeFor,
  isPlainlyAbsent,
  kindOfElements,
  writeElement,
} from "@flatplane/objects/kernel";
import {
  arrayLength,
  copyElements,
  elementsOf,
  hasDefaultSpecies,
  isReadableArray,
  itemAddress,
  MAX_BOXED,
  MAX_BULK_LENGTH,
  widerShape,
} from "./elements.ts";

/** How many elements `concat` takes from an argument; -1 when finding out might run guest code. */
function concatenatedCount(item: Value): i32 {
  if (!isReceiver(item)) return 1;
  const isOrdinaryArray =
    shapeOf(item) === load(currentRealm(), Realm.arrayShape) && holds(Protectors.concatSpreadable);
  if (!isOrdinaryArray && !isPlainlyAbsent(item, Symbols.isConcatSpreadable)) return -1;
  if (hasTypeIn(item, FIRST_RECEIVER_TYPE, LAST_LIBRARY_EXOTIC_TYPE)) return -1;
  if (!hasType(item, Type.JSArray)) return 1;
  return isReadableArray(item) && arrayLength(item) <= MAX_BULK_LENGTH ? arrayLength(item) : -1;
}

/** @inline */
function concatenatedShape(shape: Value, item: Value): Value {
  return hasType(item, Type.JSArray)
    ? widerShape(shape, kindOfElements(elementsOf(item)))
    : elementsShapeFor(shape, item);
}

/** Concatenates a receiver with `count` Values at an address. An array, RETRY or MISS. */
function concatenateValues(array: Value, items: i32, count: i32): Value {
  if (!hasType(array, Type.JSArray) || !hasDefaultSpecies(array)) return MISS;
  let total = 0;
  let doubles = 0;
  let shape: Value = Shapes.SmiElements;
  for (let index = -1; index < count; index++) {
    const item = index < 0 ? array : loadAt(items + (index << 2));
    const added = concatenatedCount(item);
    total += added;
    if (added < 0 || total > MAX_BULK_LENGTH) return MISS;
    shape = concatenatedShape(shape, item);
    if (hasType(item, Type.JSArray) && shapeOf(elementsOf(item)) === Shapes.DoubleArray) doubles += added;
  }
  charge(count);
  if (shape === Shapes.FixedArray && doubles > MAX_BOXED) return MISS;
  if (total === 0) return createArrayWith(EMPTY_ELEMENTS, 0);
  const elements = allocateRawElements(shape, total);
  if (isSentinel(elements)) return elements;
  let length = 0;
  for (let index = -1; index < count; index++) {
    const item = index < 0 ? array : loadAt(items + (index << 2));
    if (hasType(item, Type.JSArray)) {
      copyElements(elements, length, elementsOf(item), 0, arrayLength(item));
      length += arrayLength(item);
    } else {
      writeElement(elements, length, item);
      length++;
    }
  }
  return createArrayWith(elements, total);
}

export function arrayConcatEntry(array: Value, first: Value, second: Value, third: Value, count: i32): Value {
  store32(SCRATCH, 0, first);
  store32(SCRATCH, 4, second);
  store32(SCRATCH, 8, third);
  return concatenateValues(array, SCRATCH, count);
}

/** `concat` with a list of arguments. An array, undefined or RETRY. */
export function concatenateList(array: Value, list: Value): Value {
  if (shapeOf(elementsOf(list)) === Shapes.DoubleArray) return UNDEFINED;
  const result = concatenateValues(array, itemAddress(elementsOf(list), 0), arrayLength(list));
  return result === MISS ? UNDEFINED : result;
}
