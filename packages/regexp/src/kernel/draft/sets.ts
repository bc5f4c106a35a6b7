/** A draft's sets are bitmaps alone, which lie among the instructions. Each is known by its offset. */

import { fill16, type i32, lessUnsigned, load32, loadU8, store8, store32 } from "@flatplane/kernel-compiler/machine";
import { Flag, Op, Size } from "../../program.ts";
import { addressOf, code, eat, emit, hasFlag, here, peek, REFUSED, take } from "./state.ts";

const BITMAP_BYTES = 32;
const CASE_BIT = 0x20;
/** The letters of either case, in their word of a bitmap. */
const LETTERS = 0x07fffffe;

/** An empty one. */
export function createSet(draft: i32): i32 {
  const size = Size.Jump + BITMAP_BYTES;
  const set = emit(draft, Op.Jump, size, here(draft) + size) + Size.Jump;
  fill16(addressOf(draft, set), 0);
  fill16(addressOf(draft, set) + 16, 0);
  return set;
}

/** @inline */
export function isLetter(unit: i32): boolean {
  return lessUnsigned((unit | CASE_BIT) - code("a"), 26);
}

/** @inline */
export function isDigit(unit: i32): boolean {
  return lessUnsigned(unit - code("0"), 10);
}

/** False if that would take Unicode's case mapping. */
export function addRange(draft: i32, set: i32, first: i32, last: i32): boolean {
  const bitmap = addressOf(draft, set);
  for (let unit = first; unit <= last; unit++)
    store8(bitmap + (unit >> 3), 0, loadU8(bitmap + (unit >> 3)) | (1 << (unit & 7)));
  if (!hasFlag(draft, Flag.ignoreCase)) return true;
  const letters = (load32(bitmap, 8) | load32(bitmap, 12)) & LETTERS;
  store32(bitmap, 8, load32(bitmap, 8) | letters);
  store32(bitmap, 12, load32(bitmap, 12) | letters);
  return last < 0x80;
}

export function invert(draft: i32, set: i32): i32 {
  const bitmap = addressOf(draft, set);
  for (let at = bitmap; at < bitmap + BITMAP_BYTES; at += 4) store32(at, 0, ~load32(at));
  return set;
}

/** A word of the bitmap of `\d`, `\s` or `\w`. @inline */
function wordOfClass(letter: i32, index: i32): i32 {
  if (letter === code("s")) return index === 0 ? 0x3e00 : index === 1 || index === 5 ? 1 : 0;
  if (index === 1) return 0x03ff0000;
  if (letter === code("d")) return 0;
  return index === 2 ? LETTERS | (1 << 31) : index === 3 ? LETTERS : 0;
}

export function namesClass(letter: i32): boolean {
  return (letter | CASE_BIT) === code("d") || (letter | CASE_BIT) === code("s") || (letter | CASE_BIT) === code("w");
}

/** Adds what a letter that names a class stands for. Gives the set. */
export function addClass(draft: i32, set: i32, letter: i32): i32 {
  const flip = (letter & CASE_BIT) === 0 ? -1 : 0;
  for (let index = 0; index < BITMAP_BYTES >> 2; index++) {
    const at = addressOf(draft, set) + (index << 2);
    store32(at, 0, load32(at) | (wordOfClass(letter | CASE_BIT, index) ^ flip));
  }
  return set;
}

export function addSet(draft: i32, set: i32, added: i32): void {
  for (let at = addressOf(draft, 0); at < addressOf(draft, BITMAP_BYTES); at += 4)
    store32(at + set, 0, load32(at + set) | load32(at + added));
}

export function createWithinLine(draft: i32): i32 {
  const set = createSet(draft);
  store32(addressOf(draft, set), 0, (1 << code("\n")) | (1 << code("\r")));
  return invert(draft, set);
}

/** The next character, which may be escaped; or a negative number. */
export function takeCharacter(draft: i32): i32 {
  if (!eat(draft, code("\\"))) return take(draft);
  const unit = take(draft);
  if (unit === code("n")) return code("\n");
  if (unit === code("r")) return code("\r");
  if (unit === code("t")) return code("\t");
  return isLetter(unit) || isDigit(unit) ? REFUSED : unit;
}

/** @inline */
function startsRange(draft: i32): boolean {
  return peek(draft) === code("-") && peek(draft, 1) !== code("]");
}

/** What follows an opening bracket. Gives the set, or REFUSED. */
export function takeBracketed(draft: i32): i32 {
  const set = createSet(draft);
  const isNegated = eat(draft, code("^"));
  while (!eat(draft, code("]"))) {
    if (peek(draft) === code("\\") && namesClass(peek(draft, 1))) {
      take(draft);
      addClass(draft, set, take(draft));
      if (startsRange(draft)) return REFUSED;
    } else {
      const first = takeCharacter(draft);
      const last = startsRange(draft) && eat(draft, code("-")) ? takeCharacter(draft) : first;
      if (first < 0 || last < first || !addRange(draft, set, first, last)) return REFUSED;
    }
  }
  return isNegated ? invert(draft, set) : set;
}
