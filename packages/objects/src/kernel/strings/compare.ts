import type { i32 } from "@flatplane/kernel-compiler/machine";
import { FALSE, TRUE, type Value } from "@flatplane/layout";
import { booleanValue, charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import { charactersOf, codeUnitAt, type FlatString, isInterned, widthOf } from "./access.ts";
import { commonPrefixLength } from "./characters.ts";
import { flatten } from "./flatten.ts";

/** @inline */
export function sharedPrefixLength(left: FlatString, right: FlatString, limit: i32): i32 {
  const shared = commonPrefixLength(charactersOf(left), widthOf(left), charactersOf(right), widthOf(right), limit);
  charge(shared >> 4);
  return shared;
}

function flatStringsEqual(left: FlatString, right: FlatString): boolean {
  const length = lengthOf(left);
  return length === lengthOf(right) && sharedPrefixLength(left, right, length) === length;
}

/** TRUE, FALSE or RETRY. */
export function stringsEqual(left: Value, right: Value): Value {
  if (left === right) return TRUE;
  if (lengthOf(left) !== lengthOf(right) || (isInterned(left) && isInterned(right))) return FALSE;
  const flatLeft = flatten(left);
  if (isSentinel(flatLeft)) return flatLeft;
  const flatRight = flatten(right);
  if (isSentinel(flatRight)) return flatRight;
  return booleanValue(flatStringsEqual(flatLeft, flatRight));
}

/** Negative, zero or positive, by code units. */
export function compareStrings(left: FlatString, right: FlatString): i32 {
  const shorter = Math.min(lengthOf(left), lengthOf(right));
  const shared = sharedPrefixLength(left, right, shorter);
  return shared < shorter ? codeUnitAt(left, shared) - codeUnitAt(right, shared) : lengthOf(left) - lengthOf(right);
}
