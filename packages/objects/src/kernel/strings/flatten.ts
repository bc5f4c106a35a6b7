/**
 * Makes ropes flat. A loop that adds to one end of a string and reads it stays linear, since the text goes into a
 * *buffer*: a sequential string whose hash field holds the negated count of its used characters. If it has spare room,
 * only slices show it.
 */

import { setShape, shrinkObject, store } from "@flatplane/heap/kernel";
import { type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  AnyString,
  type Field,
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
import { substring, tryAllocateString } from "./create.ts";

/** A string this long that is added to and read again gets room to grow in place. */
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

function flattenIndirect(string: Value): FlatString {
  const rope = skipForwards(string);
  if (isFlat(rope)) return rope;
  const flat = lengthOf(rope) < MIN_GROWING_LENGTH ? copyOfRope(rope) : copyOfLongRope(rope);
  if (!isSentinel(flat)) forwardTo(rope, RopeString.SIZE, flat);
  return flat;
}

/** @inline */
function copyOfRope(rope: Value): FlatString {
  const flat = tryAllocateString(lengthOf(rope), widthOf(rope));
  if (!isSentinel(flat)) writeString(flat + Latin1String.TAIL, widthOf(rope), rope);
  return flat;
}

/** Its *core* is a leaf at one end that has most of its text. */
function copyOfLongRope(rope: Value): FlatString {
  const half = lengthOf(rope) >> 1;
  const first = outermostLeaf(rope, RopeString.left);
  const appends = lengthOf(first) >= half;
  const core = appends ? first : outermostLeaf(rope, RopeString.right);
  const hasCore = lengthOf(core) >= half;
  const grown = hasCore && fillsBuffer(core, appends) ? growBuffer(bufferOf(core), rope, appends) : MISS;
  if (!isSentinel(grown)) return grown;
  const flat = copyOfRope(rope);
  // The first buffer has no spare room, so a string that is extended only once costs no more than a copy.
  if (hasCore && !isSentinel(flat)) store32(flat, AnyString.hash, -lengthOf(rope));
  return flat;
}

/** @inline */
function outermostLeaf(rope: Value, side: Field): FlatString {
  let node = rope;
  while (!isFlat(node)) node = skipForwards(load(node, side));
  return node;
}

/** @inline */
function bufferOf(string: FlatString): Value {
  return isSequential(string) ? string : load(string, SliceString.parent);
}

/** Where text of this length lies in a buffer, so that the spare room is after it or else before it. @inline */
function startIn(buffer: Value, length: i32, appends: boolean): i32 {
  return appends ? 0 : lengthOf(buffer) - length;
}

/** Whether the string is all that a buffer holds so far. @inline */
function fillsBuffer(string: FlatString, appends: boolean): boolean {
  const buffer = bufferOf(string);
  if (load32(buffer, AnyString.hash) !== -lengthOf(string)) return false;
  return buffer === string || load32(string, SliceString.start) === startIn(buffer, lengthOf(string), appends);
}

/** The rope's text, in the buffer that holds its core or else in a larger one; or RETRY. */
function growBuffer(old: Value, rope: Value, appends: boolean): FlatString {
  const length = lengthOf(rope);
  const width = widthOf(rope);
  const fits = widthOf(old) === width && lengthOf(old) >= length;
  const buffer = fits ? old : tryAllocateString(Math.min(length + (length >> 1), MAX_STRING_LENGTH), width);
  if (isSentinel(buffer)) return buffer;
  const start = startIn(buffer, length, appends);
  writeString(buffer + Latin1String.TAIL + (start << width), width, rope);
  store32(buffer, AnyString.hash, -length);
  return substring(buffer, start, start + length);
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
  // What a buffer grows around is in place already.
  if (at === charactersOf(node)) return;
  charge(1 + (lengthOf(node) >> 5));
  copyCharacters(at, width, charactersOf(node), widthOf(node), lengthOf(node));
}
