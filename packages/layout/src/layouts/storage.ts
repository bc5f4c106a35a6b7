import { layout } from "../define.ts";

export const FixedArray = layout({ fields: { length: "i32" }, tail: "value" });
/** A hole is the NaN whose upper word is DOUBLE_HOLE_HIGH; every other NaN is made canonical before it is stored. */
export const DoubleArray = layout({ fields: { length: "i32" }, tail: "f64" });
export const ByteArray = layout({ fields: { length: "i32" }, tail: "u8" });
export const Cell = layout({ fields: { value: "value" } });

export const DOUBLE_HOLE_HIGH = 0x7ff7ffff;

/** The collector turns an entry whose object has died into the hole. */
export const WeakArray = layout({ fields: { length: "i32" }, tail: "value" });

/**
 * Pairs of key and value, placed by the key's hash. A value lives only while its key does; the collector turns both
 * into the hole when the key dies. Undefined marks a pair that was never used, and `used` counts the others.
 */
export const EphemeronTable = layout({ fields: { length: "i32", used: "i32" }, tail: "value" });

/**
 * The collector turns a dead `target` into undefined. If `registry` is then not undefined, it also links the cell
 * through `next` into Roots.clearedWeakCells.
 */
export const WeakCell = layout({ fields: { target: "value", registry: "value", held: "value", next: "value" } });

/**
 * A microtask, or a reaction that becomes one when `promise` settles. Jobs wait in rings, each held by its last job.
 * With a `run`, it calls that with the next three fields and the promise. Without, it calls `first` or `second`, as
 * the promise was fulfilled or rejected, with `third` and the promise's result.
 */
export const Job = layout({
  fields: {
    next: "value",
    run: "value",
    first: "value",
    second: "value",
    third: "value",
    promise: "value",
    /** What the root of this name was when the job was made. */
    asyncContext: "value",
  },
});

/** Free space. One of a single word has no length. */
export const Filler = layout({ fields: { length: "i32" }, tail: "u8" });
export const WordFiller = layout({ fields: {} });
