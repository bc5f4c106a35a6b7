/** Reading a subject and testing sets. `wide` is a constant wherever these are inlined into the matcher. */
import { type i32, load32, loadU8, loadU16 } from "@flatplane/kernel-compiler/machine";
import { ALWAYS, CharacterSet, NEVER, SetFlag } from "../program.ts";

/** @inline */
export function unitAt(text: i32, index: i32, wide: boolean): i32 {
  if (wide) return loadU16(text + (index << 1));
  return loadU8(text + index);
}

/** @inline */
export function isLeadSurrogate(unit: i32): boolean {
  return (unit & 0xfc00) === 0xd800;
}

/** @inline */
export function isTrailSurrogate(unit: i32): boolean {
  return (unit & 0xfc00) === 0xdc00;
}

/** @inline */
export function combineSurrogates(lead: i32, trail: i32): i32 {
  return 0x10000 + ((lead & 0x3ff) << 10) + (trail & 0x3ff);
}

/** Whether `index` is between the halves of a surrogate pair in UTF-16 text. */
export function splitsPair(text: i32, length: i32, index: i32): boolean {
  if (index <= 0 || index >= length) return false;
  return isTrailSurrogate(unitAt(text, index, true)) && isLeadSurrogate(unitAt(text, index - 1, true));
}

/** The code point that has the unit at `index` as one of its halves, or that unit. */
export function codePointAround(text: i32, length: i32, index: i32): i32 {
  const unit = unitAt(text, index, true);
  if (splitsPair(text, length, index + 1)) return combineSurrogates(unit, unitAt(text, index + 1, true));
  if (splitsPair(text, length, index)) return combineSurrogates(unitAt(text, index - 1, true), unit);
  return unit;
}

/** Membership for a code point from 256 up. */
export function setHasHigh(set: i32, point: i32): boolean {
  let low = 0;
  let high = load32(set, CharacterSet.boundCount);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (load32(set + (middle << 2), CharacterSet.bounds) <= point) low = middle + 1;
    else high = middle;
  }
  return (low & 1) !== 0;
}

/** @inline */
export function setHas(set: i32, unit: i32, wide: boolean): boolean {
  if (wide && unit > 0xff) return setHasHigh(set, unit);
  return ((loadU8(set + (unit >> 3)) >> (unit & 7)) & 1) !== 0;
}

/** How many units the character around `index` takes if it is in the set, else 0. */
export function measureWide(set: i32, text: i32, length: i32, index: i32): i32 {
  let point = unitAt(text, index, true);
  if ((point & 0xf800) === 0xd800 && (load32(set, CharacterSet.flags) & SetFlag.codePoints) !== 0) {
    point = codePointAround(text, length, index);
  }
  if (!setHas(set, point, true)) return 0;
  return point > 0xffff ? 2 : 1;
}

/**
 * As `measureWide`, in either encoding.
 * @inline
 */
export function measure(set: i32, text: i32, length: i32, index: i32, wide: boolean): i32 {
  const unit = unitAt(text, index, wide);
  if (wide && unit > 0xff) return measureWide(set, text, length, index);
  return (loadU8(set + (unit >> 3)) >> (unit & 7)) & 1;
}

/** @inline */
export function guardHolds(program: i32, guard: i32, text: i32, length: i32, index: i32, wide: boolean): boolean {
  if (guard <= NEVER) return guard === ALWAYS;
  if (index >= length) return (load32(program + guard, CharacterSet.flags) & SetFlag.end) !== 0;
  return setHas(program + guard, unitAt(text, index, wide), wide);
}
