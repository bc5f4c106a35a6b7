import type { i32 } from "@flatplane/kernel-compiler/machine";
import { EXCEPTION, type Value } from "@flatplane/layout";
import { charge, isSentinel, lengthOf } from "@flatplane/layout/kernel";
import {
  charactersOf,
  type FlatString,
  flatten,
  isLongRope,
  partOfString,
  substring,
  unitAt,
  widthOf,
} from "@flatplane/objects/kernel";
import { isWhiteSpace } from "../white-space.ts";
import { isTerminatedAt } from "./polling.ts";

/** How much of each end of a long rope is looked at before the whole is flattened. */
const EDGE_LENGTH = 16;

function trimFlattened(whole: Value, atStart: boolean, atEnd: boolean): Value {
  const string: FlatString = flatten(whole);
  if (isSentinel(string)) return string;
  const text = charactersOf(string);
  const width = widthOf(string);
  let start = 0;
  let end = lengthOf(string);
  for (; atStart && start < end && isWhiteSpace(unitAt(text, width, start)); start++)
    if (isTerminatedAt(start)) return EXCEPTION;
  for (; atEnd && end > start && isWhiteSpace(unitAt(text, width, end - 1)); end--)
    if (isTerminatedAt(end)) return EXCEPTION;
  charge((lengthOf(string) - end + start) >> 3);
  return substring(string, start, end);
}

/** How much white space is at one end; EDGE_LENGTH when there may be more. */
function spaceAtEdge(rope: Value, atEnd: boolean): i32 {
  const start = atEnd ? lengthOf(rope) - EDGE_LENGTH : 0;
  const edge = partOfString(rope, start, start + EDGE_LENGTH);
  const kept = isSentinel(edge) ? edge : trimFlattened(edge, !atEnd, atEnd);
  return isSentinel(kept) ? EDGE_LENGTH : EDGE_LENGTH - lengthOf(kept);
}

function trimRope(rope: Value, atStart: boolean, atEnd: boolean): Value {
  const before = atStart ? spaceAtEdge(rope, false) : 0;
  const after = atEnd && before < EDGE_LENGTH ? spaceAtEdge(rope, true) : 0;
  if (Math.max(before, after) === EDGE_LENGTH) return trimFlattened(rope, atStart, atEnd);
  return partOfString(rope, before, lengthOf(rope) - after);
}

/** https://tc39.es/ecma262/#sec-trimstring, for any string. @inline */
export function trimString(string: Value, atStart: boolean, atEnd: boolean): Value {
  return isLongRope(string) ? trimRope(string, atStart, atEnd) : trimFlattened(string, atStart, atEnd);
}
