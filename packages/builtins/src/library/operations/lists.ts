/** The library's own lists: arrays that grow without a look at any prototype, and are read only in bounds. */

import { appendEntry } from "../../kernel/arrays/ends.ts";
import { fastEntry, type GuestValue, kernel } from "../macros.ts";
import { rangeError } from "./errors.ts";

export const MAX_ARRAY_LENGTH = 4294967295;

export function append<Item>(list: Item[], item: Item): void {
  fastEntry(appendEntry);
  kernel.append(list, item);
}

export function appendAll<Item>(list: Item[], items: readonly Item[]): void {
  const count = items.length;
  for (let index = 0; index < count; index++) append(list, items[index]);
}

/** The list must not be empty. */
export function removeLast<Item>(list: Item[]): Item {
  return kernel.popElement(list);
}

/** The list must not be empty. Takes constant time. */
export function removeFirst<Item>(list: Item[]): Item {
  return kernel.shiftElement(list);
}

export function removeAt(list: unknown[], index: number): void {
  kernel.resizeRange(list, index, 1, 0);
}

/** By strict equality; -1 when the item is absent. */
export function indexInList(list: readonly unknown[], item: unknown): number {
  for (let index = 0; index < list.length; index++) if (list[index] === item) return index;
  return -1;
}

export function listContains(list: readonly unknown[], item: unknown): boolean {
  return indexInList(list, item) >= 0;
}

export function sliceList<Item>(list: readonly Item[], start = 0, end: number = list.length): Item[] {
  return kernel.sliceElements(list, start, end);
}

/** https://tc39.es/ecma262/#sec-arraycreate */
export function ArrayCreate(length: number): GuestValue[] {
  if (length > MAX_ARRAY_LENGTH) throw rangeError("Invalid array length");
  return kernel.createArrayOfLength(length);
}
