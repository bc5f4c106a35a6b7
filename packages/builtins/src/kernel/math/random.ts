/** Blackman and Vigna's xoshiro128** generator, of the xorshift family. https://prng.di.unimi.it */

import { type f64, type i32, load32, rotateLeft, store32, toF64 } from "@flatplane/kernel-compiler/machine";
import { MISS, RANDOM_STATE, type Value } from "@flatplane/layout";
import { toF64Value } from "@flatplane/objects/kernel";

const TWO_TO_26: f64 = 2 ** 26;
const TWO_TO_53: f64 = 2 ** 53;
/** Seeds that differ in a few bits have parted ways by then. */
const WARM_UP_STEPS = 32;

/** @inline */
export function isRandomSeeded(): boolean {
  return (load32(RANDOM_STATE, 0) | load32(RANDOM_STATE, 4) | load32(RANDOM_STATE, 8) | load32(RANDOM_STATE, 12)) !== 0;
}

export function seedRandom(first: i32, second: i32, third: i32): void {
  store32(RANDOM_STATE, 0, first);
  store32(RANDOM_STATE, 4, second);
  store32(RANDOM_STATE, 8, third);
  store32(RANDOM_STATE, 12, 1);
  for (let step = 0; step < WARM_UP_STEPS; step++) nextWord();
}

/** @inline */
function nextWord(): i32 {
  const first = load32(RANDOM_STATE, 0);
  const second = load32(RANDOM_STATE, 4);
  const third = load32(RANDOM_STATE, 8) ^ first;
  const fourth = load32(RANDOM_STATE, 12) ^ second;
  store32(RANDOM_STATE, 0, first ^ fourth);
  store32(RANDOM_STATE, 4, second ^ third);
  store32(RANDOM_STATE, 8, third ^ (second << 9));
  store32(RANDOM_STATE, 12, rotateLeft(fourth, 11));
  return Math.imul(rotateLeft(Math.imul(second, 5), 7), 9);
}

export function mathRandom(): f64 {
  const high = nextWord() >>> 5;
  const low = nextWord() >>> 6;
  return (toF64(high) * TWO_TO_26 + toF64(low)) / TWO_TO_53;
}

export function mathRandomEntry(): Value {
  return isRandomSeeded() ? toF64Value(mathRandom()) : MISS;
}
