/**
 * Reads part of any string. The first reads of a long rope are answered from its halves, so a loop that adds to an end,
 * and then looks at or trims the result, never copies the rest. Whichever node is read often is flattened.
 */

import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import { AnyString, MISS, RopeString, type Value } from "@flatplane/layout";
import { isSentinel, lengthOf, load } from "@flatplane/layout/kernel";
import { codeUnitAt, isFlat } from "./access.ts";
import { characterString, concatenate, substring } from "./create.ts";
import { flatten, skipForwards } from "./flatten.ts";

const MIN_SPARED_LENGTH = 256;
const MAX_SPARED_READS = 4;
const MAX_SPARED_DEPTH = 32;

/** Whether reading a part of it may be much quicker than flattening it. @inline */
export function isLongRope(string: Value): boolean {
  return lengthOf(string) >= MIN_SPARED_LENGTH && !isFlat(skipForwards(string));
}

/** @inline */
function partOfFlattened(string: Value, start: i32, end: i32): Value {
  const flat = flatten(string);
  return isSentinel(flat) ? flat : substring(flat, start, end);
}

/** MISS if an end of the range lies too deep. Until a rope is flattened, its hash field counts its reads. */
function partOfNode(node: Value, start: i32, end: i32, depth: i32): Value {
  if (end - start === lengthOf(node)) return node;
  if (!isLongRope(node) || load32(node, AnyString.hash) === MAX_SPARED_READS) return partOfFlattened(node, start, end);
  if (depth === MAX_SPARED_DEPTH) return MISS;
  store32(node, AnyString.hash, load32(node, AnyString.hash) + 1);
  const left = load(node, RopeString.left);
  const middle = lengthOf(left);
  if (end <= middle) return partOfNode(left, start, end, depth + 1);
  const tail = partOfNode(load(node, RopeString.right), Math.max(start - middle, 0), end - middle, depth + 1);
  if (start >= middle || isSentinel(tail)) return tail;
  const head = partOfNode(left, start, middle, depth + 1);
  return isSentinel(head) ? head : concatenate(head, tail);
}

function partOfIndirect(string: Value, start: i32, end: i32): Value {
  const part = isLongRope(string) ? partOfNode(string, start, end, 0) : MISS;
  return part === MISS ? partOfFlattened(string, start, end) : part;
}

/** As `substring`, for a range in bounds of any string. The result need not be flat, and may be RETRY. @inline */
export function partOfString(string: Value, start: i32, end: i32): Value {
  return isFlat(string) ? substring(string, start, end) : partOfIndirect(string, start, end);
}

/** The index must be in bounds. Gives -1 in place of RETRY. */
export function codeUnitOfAnyString(string: Value, index: i32): i32 {
  if (isLongRope(string)) {
    const character = partOfIndirect(string, index, index + 1);
    return isSentinel(character) ? -1 : codeUnitAt(skipForwards(character), 0);
  }
  const flat = flatten(string);
  return isSentinel(flat) ? -1 : codeUnitAt(flat, index);
}

/** The index must be in bounds. May be RETRY. */
export function characterAt(string: Value, index: i32): Value {
  const target = skipForwards(string);
  return isFlat(target) ? characterString(codeUnitAt(target, index)) : partOfIndirect(target, index, index + 1);
}
