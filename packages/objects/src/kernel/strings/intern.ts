/** Interned strings never move. They sit in two tables: the startup image's, and a weak one for all others. */

import { tryAllocateFixed } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  AnyString,
  Latin1String,
  Roots,
  SliceString,
  STATIC_END,
  STATIC_STRINGS_START,
  Type,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import { fixedShape, isSentinel, lengthOf, loadAt } from "@flatplane/layout/kernel";
import { charactersOf, type FlatString, isInterned, isSequential, widthOf } from "./access.ts";
import { copyCharacters, narrowestWidth } from "./characters.ts";
import { initializeString, MIN_SHARED_LENGTH, sequentialBytes } from "./create.ts";
import { forwardTo } from "./flatten.ts";
import { hashCharacters, hashOfString, IN_IMAGE } from "./hash.ts";
import { addToTable, findInTable, reserveInTable, startTable } from "./table.ts";

/** While the image is being made, its table is the current one. @inline */
function tableFor(hash: i32): Value {
  const image = loadAt(Roots.imageStrings);
  return (hash & IN_IMAGE) !== 0 && image !== UNDEFINED ? image : loadAt(Roots.internedStrings);
}

function internHashed(hash: i32, characters: i32, width: i32, length: i32): Value {
  const found = findInTable(tableFor(hash), hash, characters, width, length);
  if (found !== UNDEFINED) return found;
  const table = reserveInTable();
  if (isSentinel(table)) return table;
  const newWidth = narrowestWidth(characters, width, length);
  const string = tryAllocateFixed(fixedShape(Type.InternedLatin1 + newWidth), sequentialBytes(length, newWidth));
  if (isSentinel(string)) return string;
  initializeString(string, length);
  store32(string, AnyString.hash, hash);
  copyCharacters(string + Latin1String.TAIL, newWidth, characters, width, length);
  addToTable(string);
  return string;
}

/** The one interned string with this text, or RETRY. */
export function internCharacters(characters: i32, width: i32, length: i32): Value {
  return internHashed(hashCharacters(characters, width, length), characters, width, length);
}

/** The one interned string with this text, or RETRY. `string` forwards to it afterwards, and so is no longer flat. */
export function intern(string: FlatString): Value {
  if (isInterned(string)) return string;
  const length = lengthOf(string);
  const width = widthOf(string);
  const interned = internHashed(hashOfString(string), charactersOf(string), width, length);
  if (isSentinel(interned) || length === 0) return interned;
  // A long sequential string may be the parent of slices, so it must keep its characters.
  if (!isSequential(string)) forwardTo(string, SliceString.SIZE, interned);
  else if (length <= MIN_SHARED_LENGTH) forwardTo(string, sequentialBytes(length, width), interned);
  return interned;
}

/** Enters the strings that have fixed addresses into a new heap's table. */
export function internStaticStrings(): void {
  startTable(0);
  for (let address = STATIC_STRINGS_START; address < STATIC_END; ) {
    const string = (address - 1) as Value;
    hashOfString(string);
    reserveInTable();
    addToTable(string);
    address += sequentialBytes(lengthOf(string), 0);
  }
}

/** Sets the strings so far apart as the image's, so that each isolate can seed the hashes of all others. */
export function sealImageStrings(): void {
  store32(Roots.imageStrings, 0, loadAt(Roots.internedStrings));
  startTable(0);
}
