/** Builds a string by copying, so that it takes no more memory than its text, however many pieces it has. */

import { allocate, shrinkObject, store } from "@flatplane/heap/kernel";
import { type i32, store32 } from "@flatplane/kernel-compiler/machine";
import {
  AnyString,
  EMPTY_STRING,
  FixedArray,
  Latin1String,
  layout,
  MAX_STRING_LENGTH,
  Shapes,
  type Value,
} from "@flatplane/layout";
import { charge, initialize, isSentinel, lengthOf, load, smi, smiValue } from "@flatplane/layout/kernel";
import {
  charactersOf,
  copyCharacters,
  type FlatString,
  MIN_SHARED_LENGTH,
  sequentialBytes,
  substring,
  tryAllocateString,
  widthOf,
} from "@flatplane/objects/kernel";

/** A FixedArray. `buffer` is a sequential string of which `used` characters are written. */
const Builder = layout({ fields: { length: "i32", buffer: "value", used: "value", expected: "value" } });

/** `expected` is a guess at the final length. */
export function createBuilder(expected: i32): Value {
  const builder = allocate(Shapes.FixedArray, Builder.SIZE);
  store32(builder, Builder.length, (Builder.SIZE - FixedArray.SIZE) >> 2);
  initialize(builder, Builder.buffer, EMPTY_STRING);
  initialize(builder, Builder.used, smi(0));
  initialize(builder, Builder.expected, smi(expected));
  return builder;
}

/** Makes room for `count` more characters of that width. Gives the buffer, or a sentinel. @inline */
export function reserveInBuilder(builder: Value, count: i32, width: i32): Value {
  const buffer = load(builder, Builder.buffer);
  const needed = smiValue(load(builder, Builder.used)) + count;
  return needed <= lengthOf(buffer) && width <= widthOf(buffer) ? buffer : growBuilder(builder, needed, width);
}

function growBuilder(builder: Value, needed: i32, width: i32): Value {
  const old = load(builder, Builder.buffer);
  const newWidth = width | widthOf(old);
  const wanted = Math.max(needed + (needed >> 1), smiValue(load(builder, Builder.expected)) + 16);
  const buffer = tryAllocateString(Math.max(needed, Math.min(wanted, MAX_STRING_LENGTH)), newWidth);
  if (isSentinel(buffer)) return buffer;
  const used = smiValue(load(builder, Builder.used));
  copyCharacters(buffer + Latin1String.TAIL, newWidth, old + Latin1String.TAIL, widthOf(old), used);
  store(builder, Builder.buffer, buffer);
  return buffer;
}

/** Takes `count` of the reserved characters, and gives their address. @inline */
export function claimInBuilder(builder: Value, count: i32): i32 {
  const buffer = load(builder, Builder.buffer);
  const used = smiValue(load(builder, Builder.used));
  initialize(builder, Builder.used, smi(used + count));
  charge(count >> 4);
  return buffer + Latin1String.TAIL + (used << widthOf(buffer));
}

export function appendRange(builder: Value, string: FlatString, start: i32, end: i32): Value {
  const width = widthOf(string);
  if (end <= start) return builder;
  const buffer = reserveInBuilder(builder, end - start, width);
  if (isSentinel(buffer)) return buffer;
  copyCharacters(
    claimInBuilder(builder, end - start),
    widthOf(buffer),
    charactersOf(string) + (start << width),
    width,
    end - start,
  );
  return builder;
}

export function appendString(builder: Value, string: FlatString): Value {
  return appendRange(builder, string, 0, lengthOf(string));
}

/** Appends `string` from `start` on, and gives the whole text. The builder is then spent. */
export function finishBuilder(builder: Value, string: FlatString, start: i32): Value {
  if (load(builder, Builder.used) === smi(0)) return substring(string, start, lengthOf(string));
  const appended = appendRange(builder, string, start, lengthOf(string));
  if (isSentinel(appended)) return appended;
  const buffer = load(builder, Builder.buffer);
  const used = smiValue(load(builder, Builder.used));
  if (used < MIN_SHARED_LENGTH) return substring(buffer, 0, used);
  const width = widthOf(buffer);
  const bytes = sequentialBytes(lengthOf(buffer), width);
  if (sequentialBytes(used, width) < bytes) shrinkObject(buffer, bytes, sequentialBytes(used, width));
  store32(buffer, AnyString.length, used);
  return buffer;
}
