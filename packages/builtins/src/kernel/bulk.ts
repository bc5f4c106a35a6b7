/** Runs of raw items at addresses. An item is `1 << shift` bytes. */

import { tryAllocate } from "@flatplane/heap/kernel";
import {
  copy8,
  fill16,
  type i32,
  load32,
  loadU8,
  loadU16,
  store8,
  store16,
  store32,
} from "@flatplane/kernel-compiler/machine";
import { ByteArray, Shapes, type Value } from "@flatplane/layout";
import { charge, isSentinel } from "@flatplane/layout/kernel";

/** A ByteArray whose contents are whatever was there. May be RETRY. */
export function tryAllocateBytes(length: i32): Value {
  const bytes = tryAllocate(Shapes.ByteArray, (ByteArray.SIZE + length + 3) & ~3);
  if (!isSentinel(bytes)) store32(bytes, ByteArray.length, length);
  return bytes;
}

/** Makes `count` items the same as the first. */
export function repeatItem(start: i32, shift: i32, count: i32): void {
  const bytes = count << shift;
  charge(bytes >> 4);
  let done = 1 << shift;
  if (shift < 3 && bytes >= 16) {
    let word = load32(start);
    if (shift === 0) word = Math.imul(word & 0xff, 0x01010101);
    else if (shift === 1) word = Math.imul(word & 0xffff, 0x00010001);
    for (let at = 0; at < bytes - 16; at += 16) fill16(start + at, word);
    fill16(start + bytes - 16, word);
    return;
  }
  if (shift === 3) for (; done < bytes; done += 8) copy8(start + done, start);
  else if (shift === 2) for (; done < bytes; done += 4) store32(start + done, 0, load32(start));
  else for (; done < bytes; done++) store8(start + done, 0, loadU8(start + done - (1 << shift)));
}

/** @inline */
function swapWords(left: i32, right: i32): void {
  const word = load32(left);
  store32(left, 0, load32(right));
  store32(right, 0, word);
}

/** @inline */
function reverseEach(start: i32, shift: i32, count: i32): void {
  let right = start + ((count - 1) << shift);
  for (let left = start; left < right; left += 1 << shift) {
    if (shift === 0) {
      const byte = loadU8(left);
      store8(left, 0, loadU8(right));
      store8(right, 0, byte);
    } else if (shift === 1) {
      const unit = loadU16(left);
      store16(left, 0, loadU16(right));
      store16(right, 0, unit);
    } else {
      swapWords(left, right);
      if (shift === 3) swapWords(left + 4, right + 4);
    }
    right -= 1 << shift;
  }
}

export function reverseItems(start: i32, shift: i32, count: i32): void {
  charge(count >> 2);
  if (shift === 0) reverseEach(start, 0, count);
  else if (shift === 1) reverseEach(start, 1, count);
  else if (shift === 2) reverseEach(start, 2, count);
  else reverseEach(start, 3, count);
}
