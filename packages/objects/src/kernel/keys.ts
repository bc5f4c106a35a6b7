/** Property keys. */

import { type i32, lessUnsigned, load32, loadF64, wrapToI32 } from "@flatplane/kernel-compiler/machine";
import { HeapNumber, JSSymbol, MISS, Oddball, SCRATCH, Shapes, SymbolFlag, type Value } from "@flatplane/layout";
import {
  hasShape,
  isNumber,
  isReceiver,
  isSentinel,
  isSmi,
  isString,
  lengthOf,
  load,
  shapeOf,
  smiValue,
} from "@flatplane/layout/kernel";
import { numberValue, toU32Value } from "./numbers/boxing.ts";
import { arrayIndexOf, MAX_ARRAY_INDEX, writeNumber } from "./numbers/text.ts";
import { codeUnitAt, type FlatString, isInterned } from "./strings/access.ts";
import { flatten } from "./strings/flatten.ts";
import { intern, internCharacters } from "./strings/intern.ts";

/** An array index as a number, an interned string that spells no index, or a symbol. */
export type Key = Value;

/** @inline */
export function isIndexKey(key: Key): boolean {
  return isNumber(key);
}

/** Unsigned. @inline */
export function indexOfKey(key: Key): i32 {
  return isSmi(key) ? smiValue(key) : wrapToI32(loadF64(key, HeapNumber.value));
}

/** @inline */
export function startsWithDigit(string: FlatString): boolean {
  return lengthOf(string) !== 0 && lessUnsigned(codeUnitAt(string, 0) - 0x30, 10);
}

/** The Key of any primitive but a BigInt, or RETRY. */
export function toKey(primitive: Value): Key {
  if (isString(primitive)) {
    const flat = flatten(primitive);
    if (isSentinel(flat)) return flat;
    if (startsWithDigit(flat)) {
      const index = arrayIndexOf(flat);
      if (index >= 0) return toU32Value(wrapToI32(index));
    }
    return isInterned(flat) ? flat : intern(flat);
  }
  if (isNumber(primitive)) {
    const number = numberValue(primitive);
    if (number >= 0 && number <= MAX_ARRAY_INDEX && Math.floor(number) === number) return toU32Value(wrapToI32(number));
    return internCharacters(SCRATCH, 0, writeNumber(primitive, SCRATCH));
  }
  return shapeOf(primitive) === Shapes.Symbol ? primitive : load(primitive, Oddball.text);
}

/** The Key; or RETRY; or MISS for an object or a BigInt, which the library converts. @inline */
export function keyOfOperand(key: Value): Key {
  if (isSmi(key)) return key >= 0 ? key : toKey(key);
  if (isInterned(key) ? !startsWithDigit(key) : isSymbol(key)) return key;
  return isReceiver(key) || hasShape(key, Shapes.BigInt) ? MISS : toKey(key);
}

/** @inline */
export function isSymbol(value: Value): boolean {
  return hasShape(value, Shapes.Symbol);
}

/** @inline */
export function isPrivateKey(key: Value): boolean {
  return isSymbol(key) && (load32(key, JSSymbol.flags) & SymbolFlag.Private) !== 0;
}

/** @inline */
export function isPrivateName(key: Value): boolean {
  return isSymbol(key) && (load32(key, JSSymbol.flags) & SymbolFlag.PrivateName) !== 0;
}
