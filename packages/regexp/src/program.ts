/**
 * The format of a compiled pattern: 32-bit words, of which the first are a header, the next are instructions and the
 * rest are sets. Every reference is a byte offset from the start, so a program can move.
 */

export const Flag = {
  hasIndices: 1,
  global: 2,
  ignoreCase: 4,
  multiline: 8,
  dotAll: 16,
  unicode: 32,
  unicodeSets: 64,
  sticky: 128,
} as const;

/** The letter of each flag, by the number of its bit. */
export const FLAG_LETTERS = "dgimsuvy";
export const EITHER_UNICODE = Flag.unicode | Flag.unicodeSets;

export const Header = {
  flags: 0,
  /** The whole match counts as a capture. Capture n is in registers 2n and 2n + 1. */
  captureCount: 4,
  registerCount: 8,
  /** The most bytes pushed between two checks of the backtrack stack. */
  stackSlack: 12,
  minLength: 16,
  /** The longest match, when every match ends with the subject; else -1. */
  tailLength: 20,
  codeEnd: 24,
  /** Holds the `Reject` instruction that the bottom of the backtrack stack leads to. */
  reject: 28,
  entry: 32,
} as const;

export const CharacterSet = {
  /** One bit for each unit below 256. */
  bitmap: 0,
  flags: 32,
  boundCount: 36,
  /** Ascending points from 256 up, at each of which membership flips. */
  bounds: 40,
} as const;

export const SetFlag = {
  /** A surrogate pair is one character. */
  codePoints: 1,
  /** As a guard, the set admits the end of the subject. */
  end: 2,
} as const;

export const Mode = { backward: 1, negated: 2 } as const;

/** In place of a guard: one that admits everything, and one that admits nothing. */
export const ALWAYS = -1;
export const NEVER = 0;

/**
 * Each instruction with its operands. A `set` is consumed; a `guard` is a set that the next code unit is only compared
 * with. To fail is to pop a position and an instruction from the backtrack stack, undoing register writes on the way.
 */
export const INSTRUCTIONS = {
  /** There is no match. */
  Reject: [],
  Accept: [],
  Fail: [],
  /**
   * Moves to the next place where a match could start, and leaves a choice to search on. Unless `unitA` is -1, the
   * guard is exactly the three units; unless `distance` is 0, every match has `distantUnit` that far in.
   */
  Search: ["guard", "unitA", "unitB", "unitC", "distance", "distantUnit"],
  /** Makes the search go on after this position, should the attempt fail. */
  SkipStarts: [],
  Unit: ["unit"],
  Set: ["set"],
  SetBackward: ["set"],
  Repeat: ["set", "count"],
  /** Consumes as many as it can, up to `limit` unless that is -1. Leaves no choice. */
  Span: ["set", "limit"],
  /** Pushes the position, for `GiveBack`. */
  Mark: [],
  /** Retreats towards the mark until the guard holds, and leaves a choice to retreat further. */
  GiveBack: ["guard"],
  /** Consumes until the guard holds, and leaves a choice to consume more. */
  Seek: ["set", "guard"],
  /** Jumps unless `guard` holds. Otherwise leaves the target as a choice, if `targetGuard` holds. */
  Branch: ["guard", "targetGuard", "target"],
  Jump: ["target"],
  /** The only jump backwards. It checks the budget and the stack. */
  Loop: ["target"],
  JumpIfBelow: ["register", "count", "target"],
  JumpIfReached: ["register", "count", "target"],
  AtStart: [],
  AtEnd: [],
  Look: ["set", "mode"],
  Boundary: ["set", "mode"],
  /** `cases` is 0, or the offset of a count and that many runs of the canonical case mapping. */
  Backreference: ["register", "mode", "cases"],
  // Backtracking undoes these three.
  SavePosition: ["register"],
  Assign: ["register", "value"],
  Increment: ["register"],
  // It does not undo these two.
  StorePosition: ["register"],
  StoreStack: ["register"],
  LoadPosition: ["register"],
  /** Drops the choices made since `StoreStack`. */
  Cut: ["register"],
  FailIfAt: ["register"],
} as const;

export type OpName = keyof typeof INSTRUCTIONS;
export const OP_NAMES = Object.keys(INSTRUCTIONS) as OpName[];
export const Op = Object.fromEntries(OP_NAMES.map((name, code) => [name, code])) as Record<OpName, number>;
/** The bytes that each instruction takes. */
export const Size = Object.fromEntries(OP_NAMES.map((name) => [name, 4 + 4 * INSTRUCTIONS[name].length])) as typeof Op;

/** The work buffer. What lasts from one run to the next is indices and offsets, so everything can move in between. */
export const Work = {
  // The caller fills these four before each run.
  /** Steps left. A run that overdraws it is suspended. */
  budget: 0,
  /** Of the whole buffer, in bytes. */
  size: 4,
  /** The address of the subject's characters, and their count. */
  text: 8,
  length: 12,
  /** For the caller, to note whether the matcher or machine code made the choices on the stack. */
  runner: 16,
  /** The offset of the top of the backtrack stack, which follows the registers. */
  top: 20,
  registers: 24,
} as const;

/** Where on the stack `Search` leaves its choice: just above the one that rejects. */
export const SEARCH_CHOICE = 8;

export const MatchStatus = {
  NoMatch: 0,
  Matched: 1,
  /** Refill the budget and run again. */
  OutOfSteps: 2,
  /** Copy the work buffer into one at least twice as large and run again. */
  OutOfStack: 3,
} as const;
