/** What sites record. Each set of bits is even, so that it is a small integer as it stands. */

/** The operands and results of an operator. Zero means small integers only, or that it never ran. */
export const OperandFeedback = {
  /** A boxed number that is an int32. */
  Int32: 2,
  /** A boxed number that is a uint32 and no int32. */
  Uint32: 4,
  /** Any other boxed number. */
  Double: 8,
  /** Undefined, null or a boolean. */
  Oddball: 16,
  InternedString: 32,
  String: 64,
  BigInt: 128,
  Symbol: 256,
  Receiver: 512,
  /** A small integer met something that is not a number. */
  MixedSmi: 1024,
} as const;

/** A call site holds zero, then its callee, then the Executable that its callees share, then this. */
export const MEGAMORPHIC = 2;

/** The words of a property site. A named one has the first two. The README of `objects` says what they hold. */
export const PropertySite = { shape: 0, handler: 1, key: 2, elements: 3 } as const;

/** What JumpIfNotFastArray met. A typed array also leaves its ElementFeedback. */
export const IterableFeedback = { FastArray: 2, Other: 4 } as const;

/** What an access by index met. */
export const ElementFeedback = {
  Smi: 2,
  Tagged: 4,
  Double: 8,
  /** A hole, or an index past the end. */
  Absent: 16,
  /** Anything that no other bit names. */
  Other: 32,
  /** A character of a string. */
  String: 64,
  /** A read of FrozenElements. */
  Frozen: 128,
  /** A store that needed a larger backing store. */
  Grew: 256,
  /** A store that changed the kind of the backing store. */
  Widened: 512,
  /** Shifted left by a typed array's type less FIRST_TYPED_ARRAY_TYPE. */
  FirstTypedArray: 1024,
} as const;

/**
 * An allocation site's word: the second of a literal's site, or Shape.allocationSite. `Tenured` is also the offset of
 * the window that it allocates from. The score is the collector's.
 */
export const AllocationSite = { Tenured: 8, ScoreShift: 4 } as const;
