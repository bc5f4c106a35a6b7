/** The hash of a run of characters, which is the same at either width. */

import { type i32, load32, loadU8, multiplyAddHigh, rotateLeft, store32 } from "@flatplane/kernel-compiler/machine";
import { AnyString, Roots, State, UNDEFINED } from "@flatplane/layout";
import { charge, lengthOf, loadAt } from "@flatplane/layout/kernel";
import { charactersOf, type FlatString, hashOfName, widthOf } from "./access.ts";
import { findInTable } from "./table.ts";

/** Set in the hashes of the startup image's strings, which were computed before there was a seed. */
export const IN_IMAGE = 1 << 28;

/** The image has few strings, and random bits do not compress. */
const IMAGE_HASH_MASK = 0xffff;

const MULTIPLIER = 0x2c1b3c6d;

/** Both halves of the product count, so no change in one word can be undone by the next without knowing the seed. @inline */
function mix(hash: i32, word: i32): i32 {
  return Math.imul(hash ^ word, MULTIPLIER) ^ multiplyAddHigh(hash ^ word, MULTIPLIER, 0, 0);
}

/** A positive small integer, without IN_IMAGE. @inline */
function finish(hash: i32): i32 {
  const spread = Math.imul(hash ^ (hash >>> 15), 0x297a2d39);
  return ((spread ^ (spread >>> 15)) & (IN_IMAGE - 1)) | (IN_IMAGE << 1);
}

/** Every other byte of the eight at an address. @inline */
function alternateBytes(at: i32): i32 {
  return loadU8(at) | (loadU8(at, 2) << 8) | (loadU8(at, 4) << 16) | (loadU8(at, 6) << 24);
}

/** The image's hash for text that the image has, and otherwise the seeded one. */
export function hashCharacters(characters: i32, width: i32, length: i32): i32 {
  let plain = length;
  let seeded = length ^ load32(State.hashSeed);
  // Reading past the end is safe, since no object reaches the end of the memory.
  for (let index = 0; index < length; index += 4) {
    const at = characters + (index << width);
    const mask = length - index < 4 ? (1 << ((length - index) << 3)) - 1 : -1;
    const lower = (width === 0 ? load32(at) : alternateBytes(at)) & mask;
    const upper = width === 0 ? 0 : alternateBytes(at + 1) & mask;
    if (upper !== 0) {
      plain = mix(rotateLeft(plain, 13), upper);
      seeded = mix(rotateLeft(seeded, 13), upper);
    }
    plain = mix(plain, lower);
    seeded = mix(seeded, lower);
  }
  charge(length >> 3);
  const image = loadAt(Roots.imageStrings);
  const imageHash = (finish(plain) & IMAGE_HASH_MASK) | IN_IMAGE;
  const isInImage = image === UNDEFINED || findInTable(image, imageHash, characters, width, length) !== UNDEFINED;
  return isInImage ? imageHash : finish(seeded);
}

/** Equal strings have equal hashes, whatever their kinds. @inline */
export function hashOfString(string: FlatString): i32 {
  const hash = hashOfName(string);
  return hash > 0 ? hash : computeHash(string);
}

function computeHash(string: FlatString): i32 {
  const hash = hashCharacters(charactersOf(string), widthOf(string), lengthOf(string));
  store32(string, AnyString.hash, hash);
  return hash;
}
