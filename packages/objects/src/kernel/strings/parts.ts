/**
 * Reads part of any string. The first reads of a long rope are answered from one of its halves if they can be, so a loop
 * that adds to an end, and then looks at or trims that end, never copies the rest.
 */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { AnyString, RopeString, Shapes, type Value } from "@flatplane/layout";
import { isSentinel, lengthOf, load, shapeOf } from "@flatplane/layout/kernel";
import { codeUnitAt, isFlat } from "./access.ts";
import { characterString, concatenate, substring } from "./create.ts";
import { flatten, skipForwards } from "./flatten.ts";

const MIN_SPARED_LENGTH = 256;
const MAX_SPARED_READS = 3;

/** Until a rope is flattened, its hash field counts its reads. @inline */
function takeSparedRead(string: Value): boolean {
  if (lengthOf(string) < MIN_SPARED_LENGTH || shapeOf(string) >= Shapes.ForwardLatin1) return false;
  const reads = load32(string, AnyString.hash);
  store32(string, AnyString.hash, reads + 1);
  return reads < MAX_SPARED_READS;
}

/** As `substring`, for a range in bounds of any string. May be RETRY. @inline */
export function partOfString(string: Value, start: i32, end: i32): Value {
  return isFlat(string) ? substring(string, start, end) : partOfIndirect(string, start, end);
}

function partOfIndirect(string: Value, start: i32, end: i32): Value {
  if (takeSparedRead(string)) {
    const left = skipForwards(load(string, RopeString.left));
    const right = skipForwards(load(string, RopeString.right));
    const middle = lengthOf(left);
    if (isFlat(left) && end <= middle) return substring(left, start, end);
    if (isFlat(right) && start >= middle) return substring(right, start - middle, end - middle);
    if (isFlat(right) && start === 0 && end >= middle && end > 1)
      return concatenate(left, substring(right, 0, end - middle));
  }
  const flat = flatten(string);
  return isSentinel(flat) ? flat : substring(flat, start, end);
}

/** The index must be in bounds. May be RETRY. */
export function characterAt(string: Value, index: i32): Value {
  return isFlat(string) ? characterString(codeUnitAt(string, index)) : partOfIndirect(string, index, index + 1);
}
