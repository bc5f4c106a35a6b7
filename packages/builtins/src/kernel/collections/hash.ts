import { highWord, type i32, load32, loadF64, lowWord } from "@flatplane/kernel-compiler/machine";
import { HeapNumber, JSBigInt, NAN, Shapes, State, type Value } from "@flatplane/layout";
import { charge, isReceiver, isSmi, isString, lengthOf, shapeOf, smi, smiValue } from "@flatplane/layout/kernel";
import { flatten, hashOfName, hashOfString, identityHash } from "@flatplane/objects/kernel";

const GOLDEN_RATIO = 0x9e3779b1 | 0;

/** @inline */
function scramble(word: i32): i32 {
  const product = Math.imul(word ^ load32(State.hashSeed), GOLDEN_RATIO);
  return product ^ (product >> 16);
}

/** Runs of 64 integers keep their order, so that neighbouring keys share lines of the processor's cache. @inline */
function hashOfInteger(integer: i32): i32 {
  return (integer + scramble(integer >> 6)) | 0;
}

/** The form in which a key is stored: a flat string, 0 for -0, and the one NaN. May be RETRY. @inline */
export function canonicalKey(key: Value): Value {
  if (isSmi(key)) return key;
  if (isString(key)) return flatten(key);
  if (shapeOf(key) !== Shapes.HeapNumber) return key;
  const number = loadF64(key, HeapNumber.value);
  if (number === 0) return smi(0);
  return Number.isNaN(number) ? NAN : key;
}

/** Of a canonical key. @inline */
export function hashOfKey(key: Value): i32 {
  if (isSmi(key)) return hashOfInteger(smiValue(key));
  if (isString(key)) return hashOfString(key);
  return isReceiver(key) ? identityHash(key) : hashOfRareKey(key);
}

function hashOfRareKey(key: Value): i32 {
  const shape = shapeOf(key);
  if (shape === Shapes.Symbol) return hashOfName(key);
  if (shape === Shapes.HeapNumber) {
    const number = loadF64(key, HeapNumber.value);
    return scramble(scramble(highWord(number)) ^ lowWord(number));
  }
  // What is left, BigInts apart, has a fixed address.
  if (shape !== Shapes.BigInt) return key >> 2;
  let hash = load32(key, JSBigInt.negative);
  for (let limb = 0; limb < lengthOf(key); limb++) hash = scramble(hash ^ load32(key + (limb << 2), JSBigInt.TAIL));
  charge(lengthOf(key) >> 2);
  return hash;
}
