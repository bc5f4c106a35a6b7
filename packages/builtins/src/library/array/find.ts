/** The loops of `find` and its kin, for arrays and typed arrays. https://tc39.es/ecma262/#sec-findviapredicate */

import { Call, type GuestValue } from "../macros.ts";
import { requireCallable } from "../operations/functions.ts";

export function findFromStart(
  object: GuestValue,
  length: number,
  predicate: unknown,
  thisArg: unknown,
  givesIndex: boolean,
): unknown {
  requireCallable(predicate);
  for (let index = 0; index < length; index++) {
    const value = object[index];
    if (Call(predicate, thisArg, value, index, object)) return givesIndex ? index : value;
  }
  return givesIndex ? -1 : undefined;
}

export function findFromEnd(
  object: GuestValue,
  length: number,
  predicate: unknown,
  thisArg: unknown,
  givesIndex: boolean,
): unknown {
  requireCallable(predicate);
  for (let index = length - 1; index >= 0; index--) {
    const value = object[index];
    if (Call(predicate, thisArg, value, index, object)) return givesIndex ? index : value;
  }
  return givesIndex ? -1 : undefined;
}
