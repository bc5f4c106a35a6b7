import { type i32, load32, loadU8, loadU16 } from "@flatplane/kernel-compiler/machine";
import {
  AnyString,
  CHARACTER_STRING_BYTES,
  CHARACTER_STRINGS,
  Latin1String,
  Shapes,
  SliceString,
  type Value,
} from "@flatplane/layout";
import { load, shapeOf, typeOf } from "@flatplane/layout/kernel";

/** A sequential string or a slice of one: its characters lie side by side. */
export type FlatString = Value;

/** 0 for Latin-1 and 1 for UTF-16: the shift from characters to bytes. UTF-16 may hold Latin-1 text. @inline */
export function widthOf(string: Value): i32 {
  return typeOf(string) & 1;
}

/** @inline */
export function isInterned(object: Value): boolean {
  return shapeOf(object) <= Shapes.InternedUtf16;
}

/** @inline */
export function isSequential(string: Value): boolean {
  return shapeOf(string) <= Shapes.Utf16String;
}

/** @inline */
export function isFlat(string: Value): boolean {
  return shapeOf(string) <= Shapes.SliceUtf16;
}

/** The address of the first character, good until the next safepoint. @inline */
export function charactersOf(string: FlatString): i32 {
  if (isSequential(string)) return string + Latin1String.TAIL;
  return load(string, SliceString.parent) + Latin1String.TAIL + (load32(string, SliceString.start) << widthOf(string));
}

/** @inline */
export function unitAt(characters: i32, width: i32, index: i32): i32 {
  return width === 0 ? loadU8(characters + index) : loadU16(characters + (index << 1));
}

/** The index must be in bounds. @inline */
export function codeUnitAt(string: FlatString, index: i32): i32 {
  return unitAt(charactersOf(string), widthOf(string), index);
}

/** @inline */
export function latin1CharacterString(unit: i32): Value {
  return (CHARACTER_STRINGS + unit * CHARACTER_STRING_BYTES) as Value;
}

/** Of an interned string or a symbol. @inline */
export function hashOfName(name: Value): i32 {
  return load32(name, AnyString.hash);
}
