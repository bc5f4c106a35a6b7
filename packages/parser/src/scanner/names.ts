/**
 * The table of a parse's words. The scanner hashes a word as it passes, and so finds a known one without making a string.
 * Anyone can make those hashes collide, so a bucket holds only a few names, and the rest go to a Map.
 */

import { ParseError } from "../errors.ts";
import type { Binding, Use } from "../scopes.ts";
import type { State } from "../state.ts";
import { Token, wordTokens } from "./tokens.ts";

/** One per distinct word in a parse, so that scope tracking follows pointers and never searches. */
export interface Name {
  /** That of a private name includes the `#`. */
  readonly text: string;
  readonly token: Token;
  readonly hash: number;
  nextInBucket: Name | null;
  /** The innermost open declaration of each sort. */
  lexical: Binding | null;
  variable: Binding | null;
  /** The latest reference that no closed scope has bound. */
  use: Use | null;
}

export enum Hash {
  Factor = 31,
  /** It keeps each product a small integer. */
  Mask = 0x1ffffff,
}

const LONGEST_BUCKET = 8;
/** The host hashes a longer string by its length alone, so many such names would make each later Map quadratic. */
const LONGEST_HASHED = 16_383;
const MAX_LONG_NAMES = 64;
const MOST_FIRST_BITS = 13;
/** The host copies an array faster than it fills one. */
const EMPTY_BUCKETS: (Name | null)[] = new Array(1 << MOST_FIRST_BITS).fill(null);
const WORD_HASHES = new Set([...wordTokens.keys()].map(hashOf));

export const NO_NAME = createName("", 0);

function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (hash * Hash.Factor + text.charCodeAt(index)) & Hash.Mask;
  return hash;
}

function createName(text: string, hash: number): Name {
  const token = WORD_HASHES.has(hash) ? (wordTokens.get(text) ?? Token.Identifier) : Token.Identifier;
  return { text, token, hash, nextInBucket: null, lexical: null, variable: null, use: null };
}

export function createBuckets(sourceLength: number): (Name | null)[] {
  return EMPTY_BUCKETS.slice(0, 1 << Math.min(MOST_FIRST_BITS, Math.max(4, 29 - Math.clz32(sourceLength))));
}

export function intern(p: State, text: string, hash = hashOf(text)): Name {
  const { buckets } = p;
  const index = hash & (buckets.length - 1);
  let length = 0;
  for (let name = buckets[index]; name !== null; name = name.nextInBucket, length++) {
    if (name.hash === hash && name.text === text) return name;
  }
  const crowdedOut = p.crowdedNames?.get(text);
  if (crowdedOut !== undefined) return crowdedOut;
  if (text.length > LONGEST_HASHED && ++p.longNameCount > MAX_LONG_NAMES) {
    throw new ParseError(
      `A source may have only ${MAX_LONG_NAMES} names of over ${LONGEST_HASHED} characters`,
      p.start,
      p.start,
    );
  }
  const name = createName(text, hash);
  if (length === LONGEST_BUCKET) {
    p.crowdedNames ??= new Map();
    p.crowdedNames.set(text, name);
    return name;
  }
  name.nextInBucket = buckets[index];
  buckets[index] = name;
  if (++p.nameCount > buckets.length) p.buckets = spread(buckets);
  return name;
}

function spread(old: readonly (Name | null)[]): (Name | null)[] {
  const buckets: (Name | null)[] = new Array(4 * old.length).fill(null);
  for (let from = 0; from < old.length; from++) {
    for (let name = old[from], next = name; name !== null; name = next) {
      const index = name.hash & (buckets.length - 1);
      next = name.nextInBucket;
      name.nextInBucket = buckets[index];
      buckets[index] = name;
    }
  }
  return buckets;
}
