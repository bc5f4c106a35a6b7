/**
 * A stable merge sort over the runs that a list already has. Up to 63 items are compared in V8's order, so a
 * comparator that is not consistent, as many in the wild are not, gives Node's result there.
 */

import { Call, kernel } from "../macros.ts";
import { append, sliceList } from "../operations/lists.ts";

const MAX_INSERTED_RUN = 63;
const MIN_RUN = 32;

/** Gives the end of the run at `start`, which it reverses if it descends. */
function findRun(list: unknown[], start: number, compare: unknown): number {
  const length = list.length;
  if (start + 1 === length) return length;
  const descends = +Call(compare, undefined, list[start + 1], list[start]) < 0;
  let end = start + 2;
  while (end < length && +Call(compare, undefined, list[end], list[end - 1]) < 0 === descends) end++;
  if (descends) kernel.reverseElements(list, start, end);
  return end;
}

/** Extends a run that is sorted up to `sorted`, by binary insertion. */
function extendRun(list: unknown[], start: number, sorted: number, end: number, compare: unknown): void {
  for (let index = sorted; index < end; index++) {
    const item = list[index];
    let low = start;
    let high = index;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (+Call(compare, undefined, item, list[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    if (low < index) kernel.sinkElement(list, index, low);
  }
}

function merge(to: unknown[], from: unknown[], start: number, middle: number, end: number, compare: unknown): void {
  let left = start;
  let right = middle;
  let index = start;
  if (middle < end && +Call(compare, undefined, from[middle], from[middle - 1]) < 0) {
    let leftItem = from[left];
    let rightItem = from[right];
    for (;;) {
      if (+Call(compare, undefined, rightItem, leftItem) < 0) {
        to[index++] = rightItem;
        if (++right === end) break;
        rightItem = from[right];
      } else {
        to[index++] = leftItem;
        if (++left === middle) break;
        leftItem = from[left];
      }
    }
  }
  kernel.copyRange(to, index, from, left, middle - left);
  kernel.copyRange(to, index + middle - left, from, right, end - right);
}

/** Gives a sorted list, which may be this one. */
export function mergeSort<Item>(list: Item[], compare: unknown): Item[] {
  const length = list.length;
  if (length < 2) return list;
  kernel.makeTagged(list);
  const bounds = [0];
  for (let start = 0; start < length; ) {
    const sorted = findRun(list, start, compare);
    const wanted = length - start <= MAX_INSERTED_RUN ? length : start + MIN_RUN;
    extendRun(list, start, sorted, wanted, compare);
    start = sorted > wanted ? sorted : wanted;
    append(bounds, start);
  }
  const runs = bounds.length - 1;
  if (runs === 1) return list;
  let from = list;
  let to = sliceList(list);
  for (let width = 1; width < runs; width *= 2) {
    for (let run = 0; run < runs; run += 2 * width) {
      const middle = run + width < runs ? bounds[run + width] : length;
      merge(to, from, bounds[run], middle, run + 2 * width < runs ? bounds[run + 2 * width] : length, compare);
    }
    const merged = to;
    to = from;
    from = merged;
  }
  return from;
}
