/** Runs of characters at raw addresses, each with its width. */

import {
  copy16,
  copyBytes,
  countTrailingZeros,
  type i32,
  load32,
  loadU8,
  loadU16,
  matchBlocks,
  store8,
  store16,
  store32,
} from "@flatplane/kernel-compiler/machine";
import { unitAt } from "./access.ts";

/** As copyBytes for ranges that do not overlap, without its cost on short ones. */
export function copyShort(to: i32, from: i32, count: i32): void {
  if (count > 128) {
    copyBytes(to, from, count);
  } else if (count >= 16) {
    for (let at = 0; at < count - 16; at += 16) copy16(to + at, from + at);
    copy16(to + count - 16, from + count - 16);
  } else if (count >= 4) {
    for (let at = 0; at < count - 4; at += 4) store32(to + at, 0, load32(from + at));
    store32(to + count - 4, 0, load32(from + count - 4));
  } else {
    for (let at = 0; at < count; at++) store8(to + at, 0, loadU8(from + at));
  }
}

/** Narrowing is only for text that fits. @inline */
export function copyCharacters(to: i32, toWidth: i32, from: i32, fromWidth: i32, count: i32): void {
  if (toWidth === fromWidth) copyShort(to, from, count << toWidth);
  else convertCharacters(to, toWidth, from, count);
}

function convertCharacters(to: i32, toWidth: i32, from: i32, count: i32): void {
  if (toWidth === 0) for (let index = 0; index < count; index++) store8(to + index, 0, loadU8(from + (index << 1)));
  else for (let index = 0; index < count; index++) store16(to + (index << 1), 0, loadU8(from + index));
}

/** The narrowest width that holds them. */
export function narrowestWidth(characters: i32, width: i32, count: i32): i32 {
  if (width === 0) return 0;
  for (let index = 0; index < count; index++) if (loadU16(characters + (index << 1)) > 0xff) return 1;
  return 0;
}

/** The index of the first difference, or `count`. */
export function commonPrefixLength(left: i32, leftWidth: i32, right: i32, rightWidth: i32, count: i32): i32 {
  if (leftWidth !== rightWidth) {
    let index = 0;
    while (index < count && unitAt(left, leftWidth, index) === unitAt(right, rightWidth, index)) index++;
    return index;
  }
  const bytes = count << leftWidth;
  // Reading past the end is safe, since no object reaches the end of the memory.
  for (let at = 0; at < bytes; at += 16) {
    const different = matchBlocks(left + at, right + at) ^ 0xffff;
    if (different !== 0) {
      const index = (at + countTrailingZeros(different)) >> leftWidth;
      return index < count ? index : count;
    }
  }
  return count;
}
