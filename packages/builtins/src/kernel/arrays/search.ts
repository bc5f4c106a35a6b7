import { type f64, type i32, loadF64 } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, FALSE, MISS, Shapes, TRUE, UNDEFINED, type Value } from "@flatplane/layout";
import {
  booleanValue,
  charge,
  chargeAndPoll,
  hasShape,
  isNumber,
  isSentinel,
  isSmi,
  isString,
  lengthOf,
  loadItem,
  shapeOf,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  isDoubleHole,
  isNaNValue,
  loadDoubleElement,
  numberValue,
  strictEquals,
  toF64Value,
} from "@flatplane/objects/kernel";
import {
  arrayLength,
  elementOrUndefined,
  elementsOf,
  findWord,
  hasHoles,
  isReadableArray,
  itemAddress,
  relativePosition,
} from "./elements.ts";

const ABSENT = -2 as Value;

/** Searches from `start` by `step`, short of `end`, by strict equality. An index or -1 as a Value, RETRY or EXCEPTION. */
function findElement(elements: Value, start: i32, end: i32, step: i32, target: Value): Value {
  if (shapeOf(elements) === Shapes.DoubleArray) {
    if (!isNumber(target)) return ABSENT;
    const number: f64 = numberValue(target);
    let index = start;
    while (index !== end && loadF64(itemAddress(elements, index)) !== number) index += step;
    charge(Math.abs(index - start) >> 1);
    return index === end ? ABSENT : smi(index);
  }
  const hasTwins = isSmi(target)
    ? target === 0 && shapeOf(elements) !== Shapes.SmiElements
    : isString(target) || hasShape(target, Shapes.HeapNumber) || hasShape(target, Shapes.BigInt);
  if (!hasTwins && step > 0) return smi(findWord(elements, start, end, target));
  const text = isString(target);
  for (let index = start; index !== end; index += step) {
    const candidate = loadItem(elements, index);
    charge(1);
    if (text && candidate !== target && !(isString(candidate) && lengthOf(candidate) === lengthOf(target))) continue;
    const equal = strictEquals(candidate, target);
    if (equal !== FALSE) return equal === TRUE ? smi(index) : equal;
    if (chargeAndPoll(0)) return EXCEPTION;
  }
  return ABSENT;
}

export function arrayIndexOfEntry(array: Value, target: Value, from: Value): Value {
  if (!isReadableArray(array)) return MISS;
  const start = relativePosition(from, arrayLength(array), 0);
  return start < 0 ? MISS : findElement(elementsOf(array), start, arrayLength(array), 1, target);
}

export function arrayLastIndexOfEntry(array: Value, target: Value, from: Value, _third: Value, count: i32): Value {
  if (!isReadableArray(array) || (count > 1 && (!isSmi(from) || from < 0))) return MISS;
  const last = arrayLength(array) - 1;
  return findElement(elementsOf(array), count > 1 ? Math.min(smiValue(from), last) : last, -1, -1, target);
}

function holdsNaN(elements: Value, length: i32): boolean {
  charge(length >> 2);
  for (let index = 0; index < length; index++) {
    if (shapeOf(elements) !== Shapes.DoubleArray) {
      if (isNaNValue(loadItem(elements, index))) return true;
    } else if (Number.isNaN(loadDoubleElement(elements, index)) && !isDoubleHole(elements, index)) return true;
  }
  return false;
}

export function arrayIncludesEntry(array: Value, target: Value, from: Value): Value {
  // Only for these two does `includes` differ from `indexOf`.
  if (target === UNDEFINED || isNaNValue(target)) {
    if (from !== UNDEFINED || !isReadableArray(array)) return MISS;
    if (target !== UNDEFINED) return booleanValue(holdsNaN(elementsOf(array), arrayLength(array)));
    return booleanValue(holdsUndefined(array) || hasHoles(elementsOf(array), arrayLength(array)));
  }
  const index = arrayIndexOfEntry(array, target, from);
  return isSentinel(index) ? index : booleanValue(index >= 0);
}

export function arrayAtEntry(array: Value, position: Value): Value {
  if (!isReadableArray(array) || !isSmi(position)) return MISS;
  const index = position < 0 ? arrayLength(array) + smiValue(position) : smiValue(position);
  return index < 0 || index >= arrayLength(array) ? UNDEFINED : elementOrUndefined(elementsOf(array), index);
}

/** Of a fast array. A hole does not count. */
export function holdsUndefined(array: Value): boolean {
  return findElement(elementsOf(array), 0, arrayLength(array), 1, UNDEFINED) !== ABSENT;
}

/** The largest or the smallest of a list that holds only numbers; otherwise undefined. */
export function extremeOf(list: Value, isLargest: boolean): Value {
  const elements = elementsOf(list);
  const sign = isLargest ? 1.0 : -1.0;
  let largest = Number.NEGATIVE_INFINITY;
  charge(arrayLength(list) >> 2);
  for (let index = 0; index < arrayLength(list); index++) {
    if (shapeOf(elements) === Shapes.DoubleArray)
      largest = Math.max(largest, sign * loadF64(itemAddress(elements, index)));
    else if (isNumber(loadItem(elements, index)))
      largest = Math.max(largest, sign * numberValue(loadItem(elements, index)));
    else return UNDEFINED;
  }
  return toF64Value(sign * largest);
}
