import { setShape, shrinkObject, store } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  AnyString,
  ForwardString,
  Latin1String,
  MAX_STRING_LENGTH,
  MISS,
  RopeString,
  Shapes,
  SliceString,
  Type,
  type Value,
} from "@flatplane/layout";
import { charge, fixedShape, isSentinel, lengthOf, load, shapeOf } from "@flatplane/layout/kernel";
import { charactersOf, type FlatString, isFlat, isSequential, widthOf } from "./access.ts";
import { copyCharacters } from "./characters.ts";
import { tryAllocateString } from "./create.ts";

/** A string this long that is appended to and read again gets room to grow in place. */
const MIN_GROWING_LENGTH = 256;

/** A flat string or a rope. @inline */
export function skipForwards(string: Value): Value {
  let current = string;
  while (shapeOf(current) >= Shapes.ForwardLatin1) current = load(current, ForwardString.target);
  return current;
}

/** An equal FlatString, or RETRY. @inline */
export function flatten(string: Value): FlatString {
  return isFlat(string) ? string : flattenIndirect(string);
}

/** Makes `string` stand for its flat twin from now on. */
export function forwardTo(string: Value, bytes: i32, target: FlatString): void {
  if (bytes > ForwardString.SIZE) shrinkObject(string, bytes, ForwardString.SIZE);
  setShape(string, fixedShape(Type.ForwardLatin1 + widthOf(target)));
  store(string, ForwardString.target, target);
}

export function flattenIndirect(string: Value): FlatString {
  const rope = skipForwards(string);
  if (isFlat(rope)) return rope;
  const length = lengthOf(rope);
  const width = widthOf(rope);
  if (length >= MIN_GROWING_LENGTH) {
    const grown = flattenByAppending(rope, length, width);
    if (!isSentinel(grown)) return grown;
  }
  const flat = tryAllocateString(length, width);
  if (isSentinel(flat)) return flat;
  writeString(flat + Latin1String.TAIL, width, rope);
  forwardTo(rope, RopeString.SIZE, flat);
  return flat;
}

/**
 * Keeps a loop that appends and reads linear. The text goes into a buffer with spare room, which only slices show,
 * and whose hash field holds the negated count of its used characters. Gives a sentinel when that does not apply.
 */
function flattenByAppending(rope: Value, length: i32, width: i32): Value {
  let head = rope;
  while (!isFlat(head)) head = skipForwards(load(head, RopeString.left));
  const headLength = lengthOf(head);
  if (headLength < length >> 1) return MISS;

  let buffer = isSequential(head) ? head : load(head, SliceString.parent);
  const endsBuffer = buffer !== head && load32(head, SliceString.start) === 0 && usedIn(buffer) === headLength;
  let kept = headLength;
  if (!endsBuffer || widthOf(buffer) !== width || lengthOf(buffer) < length) {
    // The first buffer has no spare room, so a string that is extended only once costs no more than a copy.
    const spare = endsBuffer ? Math.min(length >> 1, MAX_STRING_LENGTH - length) : 0;
    buffer = tryAllocateString(length + spare, width);
    if (isSentinel(buffer)) return buffer;
    kept = 0;
  }
  writeTail(buffer + Latin1String.TAIL, width, rope, kept);
  store32(buffer, AnyString.hash, -length);
  store32(rope, AnyString.hash, 0);
  store32(rope, SliceString.start, 0);
  setShape(rope, fixedShape(Type.SliceLatin1 + width));
  store(rope, SliceString.parent, buffer);
  return rope;
}

/** @inline */
function usedIn(buffer: Value): i32 {
  return -load32(buffer, AnyString.hash);
}

/** Writes all of a rope but its leftmost leaf, if that has `kept` characters. */
function writeTail(to: i32, width: i32, rope: Value, kept: i32): void {
  let node = rope;
  while (!isFlat(node)) {
    const left = skipForwards(load(node, RopeString.left));
    writeString(to + (lengthOf(left) << width), width, load(node, RopeString.right));
    node = left;
  }
  if (kept === 0) writeString(to, width, node);
}

/** Copies any string's characters to an address. It recurses on the shorter side only, so at most 29 deep. */
export function writeString(to: i32, width: i32, string: Value): void {
  let at = to;
  let node = skipForwards(string);
  while (!isFlat(node)) {
    const left = load(node, RopeString.left);
    const right = load(node, RopeString.right);
    const rightAt = at + (lengthOf(left) << width);
    if (lengthOf(left) >= lengthOf(right)) {
      writeString(rightAt, width, right);
      node = skipForwards(left);
    } else {
      writeString(at, width, left);
      at = rightAt;
      node = skipForwards(right);
    }
  }
  charge(1 + (lengthOf(node) >> 5));
  copyCharacters(at, width, charactersOf(node), widthOf(node), lengthOf(node));
}
