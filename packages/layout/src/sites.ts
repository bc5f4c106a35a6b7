/**
 * The format of OptimizedCode.sites. An optimized frame's `pc` is the byte offset there of a record of words:
 * - a header: SiteFlag bits, and above them how many words the next part has;
 * - a bitmap of the frame's slots, counted as registers are, that hold Values;
 * - a count of the objects that were never made, then for each its bytes, a count of fields and their places;
 * - a count of interpreter frames, then for each, outermost first, a SiteFrame and the places of its values.
 */

export const SiteFlag = {
  /** One of the frames has a handler for what is running. */
  Catches: 1,
  /** The result of the call that is running becomes the accumulator. */
  AwaitsResult: 2,
} as const;

export const SITE_BITMAP_SHIFT = 8;

/** Byte offsets. `resume` and `current` are bytecode offsets: of the next instruction, and of the one that is running. */
export const SiteFrame = { feedback: 0, resume: 4, current: 8, argumentCount: 12, valueCount: 16, SIZE: 20 } as const;

/** A place is a word: one of these, above it an index, and in its upper half where the value goes. */
export const Place = { Pool: 0, Tagged: 1, Int32: 2, Uint32: 3, Float64: 4, Bit: 5, Object: 6 } as const;
export const PLACE_INDEX_SHIFT = 3;
export const MAX_PLACE_INDEX = 0x1fff;

/** Where a frame's value goes: a register, this, or below this one of the arguments that the frame keeps. */
export const ACCUMULATOR = -1;

/** Where a field's value goes: in the next word as it is, as a raw word, as a raw double, or in a box of its own. */
export const FieldForm = { Value: 0, Word: 1, Double: 2, OwnBox: 3 } as const;

/** The most that an optimized frame and the objects of one of its sites may take, since a copy is made of them. */
export const MAX_OPTIMIZED_FRAME_BYTES = 12 * 1024;
