/** `localeCompare` for printable ASCII, in a locale that sorts that as Unicode's root collation does. */

import { external, type i32, lessUnsigned } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, Library, MISS, UNDEFINED, type Value } from "@flatplane/layout";
import { chargeAndPoll, isSentinel, lengthOf, libraryValue, smi } from "@flatplane/layout/kernel";
import { codeUnitAt, type FlatString } from "@flatplane/objects/kernel";
import { flatOrMiss } from "./entries.ts";

const hostHasRootAsciiOrder = external<() => boolean>("hostHasRootAsciiOrder");

const SPACE = 0x20;
const CASE_BIT = 0x20;
const PRINTABLE_COUNT = 95;
/** These come first, then digits, and then letters. */
const PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/** @constant */
function ranksOfFour(characters: string): i32 {
  return [...characters].reduce((word, character, index) => word | (PUNCTUATION.indexOf(character) << (8 * index)), 0);
}

/** The weight that a character has when its case is ignored; -1 for one that is not printable ASCII. @inline */
function rankOf(unit: i32): i32 {
  if (lessUnsigned((unit | CASE_BIT) - 0x61, 26)) return unit | CASE_BIT;
  if (lessUnsigned(unit - 0x30, 10)) return unit;
  return lessUnsigned(unit - SPACE, PRINTABLE_COUNT) ? rankOfPunctuation(unit) : -1;
}

function rankOfPunctuation(unit: i32): i32 {
  return (ranksAround(unit) >> ((unit & 3) << 3)) & 0xff;
}

function ranksAround(unit: i32): i32 {
  switch (unit & ~3) {
    case 0x20:
      return ranksOfFour(' !"#');
    case 0x24:
      return ranksOfFour("$%&'");
    case 0x28:
      return ranksOfFour("()*+");
    case 0x2c:
      return ranksOfFour(",-./");
    case 0x38:
      return ranksOfFour("  :;");
    case 0x3c:
      return ranksOfFour("<=>?");
    case 0x40:
      return ranksOfFour("@");
    case 0x58:
      return ranksOfFour("   [");
    case 0x5c:
      return ranksOfFour("\\]^_");
    case 0x60:
      return ranksOfFour("`");
    case 0x78:
      return ranksOfFour("   {");
    default:
      return ranksOfFour("|}~");
  }
}

/** Whatever follows the first difference may combine with it, unless it is ASCII too. @inline */
function isPlainAt(text: FlatString, index: i32): boolean {
  return index >= lengthOf(text) || rankOf(codeUnitAt(text, index)) >= 0;
}

export function localeCompareEntry(receiver: Value, other: Value, locales: Value, options: Value): Value {
  if (options !== UNDEFINED || (locales !== UNDEFINED && locales !== libraryValue(Library.asciiOrderedLocale)))
    return MISS;
  const left = flatOrMiss(receiver);
  const right = flatOrMiss(other);
  if (isSentinel(left) || isSentinel(right) || (locales === UNDEFINED && !hostHasRootAsciiOrder())) return MISS;
  const shorter = Math.min(lengthOf(left), lengthOf(right));
  let byCase = 0;
  for (let index = 0; index < shorter; index++) {
    const first = codeUnitAt(left, index);
    const second = codeUnitAt(right, index);
    const firstRank = rankOf(first);
    const secondRank = rankOf(second);
    if (chargeAndPoll(1)) return EXCEPTION;
    if ((firstRank | secondRank) < 0) return MISS;
    if (firstRank !== secondRank) {
      return isPlainAt(left, index + 1) && isPlainAt(right, index + 1) ? smi(firstRank < secondRank ? -1 : 1) : MISS;
    }
    // Lower case comes first.
    if (byCase === 0 && first !== second) byCase = first > second ? -1 : 1;
  }
  if (!isPlainAt(left, shorter) || !isPlainAt(right, shorter)) return MISS;
  return smi(lengthOf(left) === lengthOf(right) ? byCase : lengthOf(left) < lengthOf(right) ? -1 : 1);
}
