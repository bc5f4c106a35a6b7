/** Crochemore and Perrin's string search: linear in the worst case, with no table. It runs in either direction. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { charge, chargeAndPoll } from "@flatplane/layout/kernel";
import { unitAt } from "@flatplane/objects/kernel";
import { isTerminatedAt, STRIDE } from "./polling.ts";

export const NOT_FOUND = -1;
export const TERMINATED = -2;

/** Characters read from `first` on, towards the end when `step` is 1 and towards the start when it is -1. */
interface Run {
  first: i32;
  width: i32;
  step: i32;
}

interface Factorization {
  /** The last index of the left part. */
  cut: i32;
  period: i32;
}

/** @inline */
function unitOf(run: Run, index: i32): i32 {
  return unitAt(run.first, run.width, index * run.step);
}

/** Finds the greatest suffix under the order whose sign is `order`. False if the guest was terminated. @inline */
function findGreatestSuffix(needle: Run, length: i32, order: i32, result: Factorization): boolean {
  let cut = -1;
  let candidate = 0;
  let offset = 1;
  let period = 1;
  for (let steps = 0; candidate + offset < length; steps++) {
    if (isTerminatedAt(steps)) return false;
    const difference = (unitOf(needle, candidate + offset) - unitOf(needle, cut + offset)) * order;
    if (difference < 0) {
      candidate += offset;
      offset = 1;
      period = candidate - cut;
    } else if (difference > 0) {
      cut = candidate;
      candidate++;
      offset = 1;
      period = 1;
    } else if (offset < period) offset++;
    else {
      candidate += period;
      offset = 1;
    }
  }
  if (cut >= result.cut) {
    result.cut = cut;
    result.period = period;
  }
  return true;
}

/** The least distance from `textFirst`, up to `last`, at which the needle lies; or NOT_FOUND, or TERMINATED. */
export function searchTwoWay(
  textFirst: i32,
  textWidth: i32,
  last: i32,
  needleFirst: i32,
  needleWidth: i32,
  length: i32,
  step: i32,
): i32 {
  const text: Run = { first: textFirst, width: textWidth, step };
  const needle: Run = { first: needleFirst, width: needleWidth, step };
  const critical: Factorization = { cut: -1, period: 1 };
  for (let order = -1; order <= 1; order += 2)
    if (!findGreatestSuffix(needle, length, order, critical)) return TERMINATED;
  const cut = critical.cut;
  charge(Math.min(length, STRIDE));
  let repeated = 0;
  while (repeated <= cut && unitOf(needle, repeated) === unitOf(needle, repeated + critical.period)) repeated++;
  const periodic = repeated > cut;
  const shift = periodic ? critical.period : Math.max(cut + 1, length - cut - 1) + 1;

  // The needle's first `known` characters are already known to match.
  let known = 0;
  for (let at = 0; at <= last; ) {
    const start = Math.max(cut + 1, known);
    let index = start;
    while (index < length && unitOf(needle, index) === unitOf(text, at + index)) index++;
    if (chargeAndPoll(1 + ((index - start) >> 2))) return TERMINATED;
    if (index < length) {
      at += index - cut;
      known = 0;
      continue;
    }
    index = cut;
    while (index >= known && unitOf(needle, index) === unitOf(text, at + index)) index--;
    if (index < known) return at;
    charge((cut - index) >> 2);
    at += shift;
    known = periodic ? length - shift : 0;
  }
  return NOT_FOUND;
}
