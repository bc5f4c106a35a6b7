/** Case mapping, where each code unit maps to one, whatever its neighbours are. */

import { external, type i32, lessUnsigned, store8, store16 } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, Latin1String, UNDEFINED, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import {
  charactersOf,
  type FlatString,
  latin1CharacterString,
  tryAllocateString,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { isTerminatedAt } from "./polling.ts";

/** The unit in the other case; -1 when that depends on its neighbours, or is not one unit. */
const hostChangeUnitCase = external<(unit: i32, upper: boolean) => i32>("hostChangeUnitCase");

const FIRST_UNUSUAL = 0xb5;

/** Whether it is a Latin-1 letter of the case whose ASCII letters begin at `first`, with a twin 32 away. @inline */
function isLatinLetter(unit: i32, first: i32): boolean {
  return lessUnsigned(unit - first, 26) || (lessUnsigned(unit - first - 0x7f, 31) && unit !== first + 0x96);
}

/** @inline */
function needsTables(unit: i32, upper: boolean): boolean {
  return (
    unit >= FIRST_UNUSUAL && (unit > 0xff || (upper && (unit === FIRST_UNUSUAL || unit === 0xdf || unit === 0xff)))
  );
}

function changeCaseByTables(string: FlatString, upper: boolean): Value {
  const text = charactersOf(string);
  const width = widthOf(string);
  const length = lengthOf(string);
  const result = tryAllocateString(length, 1);
  if (isSentinel(result)) return result;
  for (let index = 0; index < length; index++) {
    let unit = unitAt(text, width, index);
    if (needsTables(unit, upper)) {
      unit = hostChangeUnitCase(unit, upper);
      if (unit < 0) return UNDEFINED;
      charge(1);
    } else if (isLatinLetter(unit, upper ? 0x61 : 0x41)) unit ^= 0x20;
    store16(result + (index << 1), Latin1String.TAIL, unit);
    if (isTerminatedAt(index)) return EXCEPTION;
  }
  return result;
}

/** The string in the other case, or undefined when the host must have it whole. */
export function changeSimpleCase(string: FlatString, upper: boolean): Value {
  const text = charactersOf(string);
  const width = widthOf(string);
  const length = lengthOf(string);
  const first = upper ? 0x61 : 0x41;
  charge(length >> 3);
  let changes = false;
  for (let index = 0; index < length; index++) {
    if (isTerminatedAt(index)) return EXCEPTION;
    const unit = unitAt(text, width, index);
    if (needsTables(unit, upper)) return changeCaseByTables(string, upper);
    if (isLatinLetter(unit, first)) changes = true;
  }
  if (!changes) return string;
  if (length === 1) return latin1CharacterString(unitAt(text, width, 0) ^ 0x20);
  const result = tryAllocateString(length, 0);
  if (isSentinel(result)) return result;
  for (let index = 0; index < length; index++) {
    if (isTerminatedAt(index)) return EXCEPTION;
    const unit = unitAt(text, width, index);
    store8(result + index, Latin1String.TAIL, isLatinLetter(unit, first) ? unit ^ 0x20 : unit);
  }
  return result;
}
