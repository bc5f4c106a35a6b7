/** Objects shrink in place. Nothing walks a page from object to object, so what they give up needs no filler. */

import { fillBytes, type i32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import { Filler, FixedArray, POINTER_BIAS, Shape, Shapes, type Value } from "@flatplane/layout";
import { lengthOf, shapeOf } from "@flatplane/layout/kernel";
import { LargeHeader, PageKind, UNSWEPT } from "../state.ts";
import { addressOf, firstValueOffset } from "./extent.ts";
import { NO_SLOT, shade } from "./shading.ts";
import { claimMarkBit, forgetSlot, hasMarkBit } from "./spaces/bitmaps.ts";
import { runOf, shrinkLarge } from "./spaces/large-objects.ts";
import { flagsAt, kindAt } from "./spaces/pages.ts";
import { withdrawJob } from "./threads.ts";
import { isMarking } from "./words.ts";

/** @inline */
function isLarge(kind: i32): boolean {
  return kind === PageKind.Large || kind === PageKind.YoungLarge;
}

/** Gives up the end of an object. Call it before its length or shape changes. */
export function shrinkObject(object: Value, oldBytes: i32, newBytes: i32): void {
  if (newBytes >= oldBytes) return;
  if (!isLarge(kindAt(object))) {
    giveUp(object, addressOf(object) + newBytes, oldBytes - newBytes);
    return;
  }
  withdrawJob();
  shrinkLarge(object, newBytes);
}

/**
 * A tenured window is read word by word, so raw bytes must not stay to look like pointers. And a sweep that is still to
 * come frees the range before the next scavenge, which must not take what is put there for a remembered slot. @inline
 */
function giveUp(object: Value, start: i32, bytes: i32): void {
  if (kindAt(object) !== PageKind.Old) return;
  if (firstValueOffset(shapeOf(object)) === 0) fillBytes(start, 0, bytes);
  else if ((flagsAt(object) & UNSWEPT) !== 0) for (let slot = start; slot < start + bytes; slot += 4) forgetSlot(slot);
}

/** Drops the first items of a FixedArray or DoubleArray in constant time, and returns the new pointer. */
export function trimStart(array: Value, count: i32): Value {
  if (count === 0) return array;
  const kind = kindAt(array);
  // A helper that is marking or sweeping must not meet the array half moved.
  if (kind <= PageKind.Large) withdrawJob();
  const shape = shapeOf(array);
  const length = lengthOf(array) - count;
  const bytes = count * loadU8(shape, Shape.tailItemBytes);
  const trimmed = (array + bytes) as Value;
  giveUp(array, array + FixedArray.TAIL, bytes);
  // A register or a worklist may still hold the old pointer, so it must lead to an object.
  store32(array, POINTER_BIAS, bytes === 4 ? Shapes.WordFiller : Shapes.Filler);
  store32(array, Filler.length, 0);
  store32(trimmed, POINTER_BIAS, shape);
  store32(trimmed, FixedArray.length, length);

  if (kind <= PageKind.Large && shape !== Shapes.DoubleArray) forgetSlot(trimmed + FixedArray.length);
  if (isLarge(kind)) store32(runOf(array), LargeHeader.object, trimmed);
  else if (kind <= PageKind.Candidate && hasMarkBit(array)) {
    if (isMarking()) shade(NO_SLOT, trimmed);
    else claimMarkBit(trimmed);
  }
  return trimmed;
}
