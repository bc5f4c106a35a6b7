/** Property keys, symbols and identity hashes. */

import { allocateFixed, store } from "@flatplane/heap/kernel";
import { type i32, lessUnsigned, load32, loadF64, store32, wrapToI32 } from "@flatplane/kernel-compiler/machine";
import {
  Dictionary,
  EMPTY_ARRAY,
  HeapNumber,
  JSObject,
  JSSymbol,
  MISS,
  Oddball,
  SCRATCH,
  Shapes,
  State,
  SymbolFlag,
  type Value,
} from "@flatplane/layout";
import {
  hasShape,
  initialize,
  initializeItem,
  isNumber,
  isReceiver,
  isSentinel,
  isSmi,
  isString,
  lengthOf,
  load,
  loadItem,
  shapeOf,
  smi,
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

/** A positive small integer that this isolate has seldom given before. Runs of eight share a line of a table. */
function nextHash(): i32 {
  const count = (load32(State.nextHash) + 1) | 0;
  store32(State.nextHash, 0, count);
  const once = Math.imul((count >> 3) ^ load32(State.hashSeed), 0x61c88647);
  const twice = Math.imul(once ^ (once >>> 15), 0x2c1b3c6d);
  return (((twice ^ (twice >>> 15)) + (count & 7)) & 0x1fffffff) | 0x20000000;
}

export function createSymbol(description: Value, flags: i32 = 0): Value {
  const symbol = allocateFixed(Shapes.Symbol, JSSymbol.SIZE);
  store32(symbol, JSSymbol.flags, flags);
  store32(symbol, JSSymbol.hash, nextHash());
  store(symbol, JSSymbol.description, description);
  return symbol;
}

export function createPrivateSymbol(description: Value): Value {
  return createSymbol(description, SymbolFlag.Private);
}

export function createPrivateName(description: Value): Value {
  return createSymbol(description, SymbolFlag.Private | SymbolFlag.PrivateName);
}

/** An object's identity hash, or 0 while nobody has asked for one. @inline */
export function existingIdentityHash(object: Value): i32 {
  const properties = load(object, JSObject.properties);
  if (isSmi(properties)) return smiValue(properties);
  if (properties === EMPTY_ARRAY) return 0;
  if (shapeOf(properties) === Shapes.NameDictionary) return smiValue(load(properties, Dictionary.hash));
  return smiValue(loadItem(properties, 0));
}

/** A positive small integer that stays with the object wherever it moves. */
export function identityHash(object: Value): i32 {
  const existing = existingIdentityHash(object);
  if (existing !== 0) return existing;
  const hash = nextHash();
  const properties = load(object, JSObject.properties);
  if (isSmi(properties) || properties === EMPTY_ARRAY) initialize(object, JSObject.properties, smi(hash));
  else if (shapeOf(properties) === Shapes.NameDictionary) initialize(properties, Dictionary.hash, smi(hash));
  else initializeItem(properties, 0, smi(hash));
  return hash;
}
