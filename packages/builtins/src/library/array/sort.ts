import { arraySortEntry } from "../../kernel/arrays/text-sort.ts";
import { ArrayPrototype } from "../intrinsics.ts";
import { fastEntry, type GuestValue, kernel } from "../macros.ts";
import { LengthOfArrayLike, ToObject } from "../operations/conversions.ts";
import { defineMethods } from "../operations/define.ts";
import { rangeError, typeError } from "../operations/errors.ts";
import { append, MAX_ARRAY_LENGTH } from "../operations/lists.ts";
import { mergeSort } from "./merge-sort.ts";

export function requireComparator(compare: unknown): void {
  if (compare !== undefined && typeof compare !== "function") {
    throw typeError("The comparison function must be either a function or undefined");
  }
}

function sortAsTexts(list: unknown[]): unknown[] {
  if (list.length < 2) return list;
  const texts = kernel.holdsOnlyStrings(list) ? list : [];
  for (let index = texts.length; index < list.length; index++) append(texts, `${list[index]}`);
  kernel.makeTagged(list);
  kernel.sortByTexts(list, texts);
  return list;
}

/** https://tc39.es/ecma262/#sec-sortindexedproperties */
function SortIndexedProperties(object: GuestValue, length: number, compare: unknown, skipHoles: boolean): unknown[] {
  let list: unknown[] | undefined = kernel.copyPackedArray(object);
  let undefinedCount = 0;
  if (list === undefined || kernel.holdsUndefined(list)) {
    list = [];
    for (let index = 0; index < length; index++) {
      if (skipHoles && !(index in object)) continue;
      const value = object[index];
      if (value === undefined) undefinedCount++;
      else append(list, value);
    }
  }
  const sorted = compare === undefined ? sortAsTexts(list) : mergeSort(list, compare);
  for (; undefinedCount > 0; undefinedCount--) append(sorted, undefined);
  return sorted;
}

/** https://tc39.es/ecma262/#sec-array.prototype.sort */
function sort(this: unknown, compare: unknown): unknown {
  fastEntry(arraySortEntry);
  requireComparator(compare);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  if (length < 2) return object;
  const sorted = SortIndexedProperties(object, length, compare, true);
  for (let index = kernel.overwriteElements(object, sorted); index < sorted.length; index++)
    object[index] = sorted[index];
  for (let index = sorted.length; index < length; index++) delete object[index];
  return object;
}

/** https://tc39.es/ecma262/#sec-array.prototype.tosorted */
function toSorted(this: unknown, compare: unknown): unknown {
  requireComparator(compare);
  const object = ToObject(this);
  const length = LengthOfArrayLike(object);
  if (length > MAX_ARRAY_LENGTH) throw rangeError("Invalid array length");
  return SortIndexedProperties(object, length, compare, false);
}

defineMethods(ArrayPrototype, { sort, toSorted });
