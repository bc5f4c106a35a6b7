/** What the scavenger and the compactor share. A moved object's first word is the untagged address of its copy. */

import { copy8, copy16, copyBytes, type i32, load32, store32 } from "@flatplane/kernel-compiler/machine";

/** @inline */
export function isForwarding(firstWord: i32): boolean {
  return (firstWord & 1) === 0;
}

/** Writes no byte beyond the copy, which may fill a gap exactly. @inline */
export function copyObject(to: i32, from: i32, bytes: i32): void {
  if (bytes < 16) {
    if (bytes >= 8) copy8(to, from);
    store32(to + bytes - 4, 0, load32(from + bytes - 4));
  } else if (bytes <= 512) {
    copy16(to, from);
    for (let offset = 16; offset < bytes - 16; offset += 16) copy16(to + offset, from + offset);
    copy16(to + bytes - 16, from + bytes - 16);
  } else {
    copyBytes(to, from, bytes);
  }
}
