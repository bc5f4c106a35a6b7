/** Where a draft has got to in its pattern and in its program. */

import { type i32, load32, loadU8, store32 } from "@flatplane/kernel-compiler/machine";
import { Op } from "../../program.ts";

/** Words at an address that the caller lends. */
export const Draft = {
  next: 0,
  end: 4,
  flags: 8,
  program: 12,
  used: 16,
  captureCount: 20,
  stackSlack: 24,
  /** While the next character may be a match's first, the set of all such; otherwise zero. */
  openers: 28,
} as const;

/** From any step: the pattern is invalid, or needs the full compiler. */
export const REFUSED = -1;
export const END = -2;

/** @constant */
export function code(character: string): i32 {
  return character.charCodeAt(0);
}

export function peek(draft: i32, ahead: i32 = 0): i32 {
  const at = load32(draft, Draft.next) + ahead;
  return at < load32(draft, Draft.end) ? loadU8(at) : END;
}

export function take(draft: i32): i32 {
  const unit = peek(draft);
  if (unit !== END) store32(draft, Draft.next, load32(draft, Draft.next) + 1);
  return unit;
}

export function eat(draft: i32, unit: i32): boolean {
  return peek(draft) === unit && take(draft) === unit;
}

/** @inline */
export function hasFlag(draft: i32, flag: i32): boolean {
  return (load32(draft, Draft.flags) & flag) !== 0;
}

/** The offset of the next instruction. @inline */
export function here(draft: i32): i32 {
  return load32(draft, Draft.used);
}

/** @inline */
export function addressOf(draft: i32, offset: i32): i32 {
  return load32(draft, Draft.program) + offset;
}

/** Gives the instruction's offset. Operands past the third are for the caller to write. */
export function emit(draft: i32, op: i32, size: i32, first: i32 = 0, second: i32 = 0, third: i32 = 0): i32 {
  const offset = here(draft);
  const at = addressOf(draft, offset);
  store32(at, 0, op);
  store32(at, 4, first);
  store32(at, 8, second);
  store32(at, 12, third);
  store32(draft, Draft.used, offset + size);
  if (op !== Op.Unit && op !== Op.Set && op !== Op.Jump)
    store32(draft, Draft.stackSlack, load32(draft, Draft.stackSlack) + 8);
  return offset;
}
