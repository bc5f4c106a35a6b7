/** What the library keeps for regular expressions. Each record is a FixedArray. */

import type { i32 } from "@flatplane/kernel-compiler/machine";
import { type Field, FixedArray, JSArray, JSRegExp, layout, Shapes, type Value } from "@flatplane/layout";
import { smi } from "@flatplane/layout/kernel";
import { allocateFilled } from "@flatplane/objects/kernel";

/** A source and flags, shared by the RegExp objects that have them. What it lacks so far is zero. */
export const Pattern = layout({
  fields: {
    length: "i32",
    /** Both interned. */
    source: "value",
    letters: "value",
    flags: "value",
    /** A ByteArray. */
    program: "value",
    /** True while the program is a draft. */
    isDraft: "value",
    /** If any capture has a name: an array with each capture's name, or null. */
    names: "value",
    /** The shape of a result's `groups`, if the names are few and distinct. */
    groupsShape: "value",
    /** What the `source` getter gives. */
    escaped: "value",
    /** The steps that the matcher has spent on it since it was last given machine code. */
    heat: "value",
    /** Indices into the kernel's table, good while `epoch` equals State.regExpEpoch. */
    latin1Code: "value",
    wideCode: "value",
    epoch: "value",
  },
});

/** One for each realm. */
export const Matching = layout({
  fields: {
    length: "i32",
    /** The last successful match: what `RegExp.input` gives, the subject, and how many captures it has. */
    input: "value",
    subject: "value",
    captureCount: "value",
    /** A FixedArray with the start and end of each capture, which are -1 if it took no part. */
    bounds: "value",
    /** The matcher's work buffer: a ByteArray, or zero. */
    work: "value",
    /** A hash table of Patterns, or zero; how many it holds; and about how many bytes they take. */
    cache: "value",
    cacheCount: "value",
    cacheBytes: "value",
    regExpShape: "value",
    resultShape: "value",
  },
});

/** In-object properties of an object that has `regExpShape` or `resultShape`. */
export const LAST_INDEX = JSRegExp.TAIL;
export const RESULT_INDEX = JSArray.TAIL;
export const RESULT_INPUT = (JSArray.TAIL + 4) as Field;
export const RESULT_GROUPS = (JSArray.TAIL + 8) as Field;

/** A record of that many bytes, filled with zeros. */
export function createRecord(bytes: i32): Value {
  return allocateFilled(Shapes.FixedArray, (bytes - FixedArray.SIZE) >> 2, smi(0));
}
