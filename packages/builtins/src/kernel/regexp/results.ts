/** What is made from the last match. */

import { allocate, tryAllocate } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  EMPTY_ARRAY,
  FixedArray,
  JSArray,
  MAX_STRING_LENGTH,
  NULL,
  SCRATCH,
  Shapes,
  UNDEFINED,
  type Value,
} from "@flatplane/layout";
import {
  charge,
  initialize,
  initializeItem,
  isSentinel,
  isSmi,
  lengthOf,
  load,
  loadItem,
  smi,
  smiValue,
} from "@flatplane/layout/kernel";
import {
  charactersOf,
  copyCharacters,
  createObjectFrom,
  type FlatString,
  substring,
  widthOf,
  writeString,
} from "@flatplane/objects/kernel";
import { arrayLength, elementsOf } from "../arrays/elements.ts";
import { claimInBuilder, reserveInBuilder } from "../string/builder.ts";
import { matchEnd, matching, matchStart } from "./match.ts";
import { Matching, Pattern, RESULT_GROUPS, RESULT_INDEX, RESULT_INPUT } from "./records.ts";

/** The parts of a replacement that are neither text nor a capture's number. */
export const Part = { Before: -1, After: -2 } as const;

/** Undefined if the capture took no part. @inline */
export function capturedText(subject: FlatString, capture: i32): Value {
  const start = matchStart(capture);
  return start < 0 ? UNDEFINED : substring(subject, start, matchEnd(capture));
}

/** The `groups` of a result, for a pattern that has a `groupsShape`. */
export function createGroups(pattern: Value, result: Value): Value {
  const names = load(pattern, Pattern.names);
  let end = SCRATCH;
  for (let capture = 1; capture < arrayLength(names); capture++) {
    if (loadItem(elementsOf(names), capture) === NULL) continue;
    store32(end, 0, loadItem(elementsOf(result), capture));
    end += 4;
  }
  return createObjectFrom(load(pattern, Pattern.groupsShape), SCRATCH);
}

/** What `exec` returns, without `groups` and `indices`. */
export function createMatchResult(subject: FlatString): Value {
  const count = smiValue(load(matching(), Matching.captureCount));
  const elements = tryAllocate(Shapes.FixedArray, FixedArray.SIZE + (count << 2));
  if (isSentinel(elements)) return elements;
  store32(elements, FixedArray.length, count);
  for (let capture = 0; capture < count; capture++) initializeItem(elements, capture, capturedText(subject, capture));
  const result = allocate(load(matching(), Matching.resultShape), JSArray.SIZE + 12);
  initialize(result, JSArray.properties, EMPTY_ARRAY);
  initialize(result, JSArray.elements, elements);
  initialize(result, JSArray.length, smi(count));
  initialize(result, RESULT_INDEX, smi(matchStart()));
  initialize(result, RESULT_INPUT, subject);
  initialize(result, RESULT_GROUPS, UNDEFINED);
  return result;
}

/** @inline */
function partStart(part: i32): i32 {
  if (part >= 0) return matchStart(part);
  return part === Part.Before ? 0 : matchEnd();
}

/** @inline */
function partEnd(part: i32, subject: FlatString): i32 {
  if (part >= 0) return matchEnd(part);
  return part === Part.Before ? matchStart() : lengthOf(subject);
}

/** @inline */
function writeRange(builder: Value, width: i32, subject: FlatString, start: i32, end: i32): void {
  if (end <= start) return;
  const from = charactersOf(subject) + (start << widthOf(subject));
  copyCharacters(claimInBuilder(builder, end - start), width, from, widthOf(subject), end - start);
}

/** Appends the subject from `from` up to the match, then `parts`: an array of strings, capture numbers and Parts. */
export function appendReplaced(builder: Value, subject: FlatString, from: i32, parts: Value): Value {
  const count = smiValue(load(parts, JSArray.length));
  const items = load(parts, JSArray.elements);
  let length = Math.max(matchStart() - from, 0);
  let width = widthOf(subject);
  for (let index = 0; index < count && length <= MAX_STRING_LENGTH; index++) {
    const part = loadItem(items, index);
    if (isSmi(part)) length += partEnd(smiValue(part), subject) - partStart(smiValue(part));
    else {
      length += lengthOf(part);
      width |= widthOf(part);
    }
  }
  charge(count);
  if (length === 0) return builder;
  const buffer = reserveInBuilder(builder, length, width);
  if (isSentinel(buffer)) return buffer;
  width = widthOf(buffer);
  writeRange(builder, width, subject, from, matchStart());
  for (let index = 0; index < count; index++) {
    const part = loadItem(items, index);
    if (isSmi(part)) writeRange(builder, width, subject, partStart(smiValue(part)), partEnd(smiValue(part), subject));
    else writeString(claimInBuilder(builder, lengthOf(part)), width, part);
  }
  return builder;
}
