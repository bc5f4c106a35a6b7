import { Register } from "@flatplane/bytecode";
import { enumerate } from "./define.ts";

const registers = 20;

/**
 * Offsets from a frame's address. The stack grows upward, and a callee's frame starts where its caller's ends.
 *
 * The caller writes `caller`, `argumentCount`, `framesLeft`, `callee`, `newTarget`, `receiver` and the arguments; the
 * callee does the rest. One that keeps its arguments first moves its frame up, to just past the last of them.
 * The collector visits from `unit` to the unit's `frameBytes`, and any kept arguments. Of an optimized
 * frame's registers it visits only those that its site names: see `sites.ts`.
 */
export const Frame = {
  /** Zero in the frame at the bottom of the stack. */
  caller: 0,
  /** While it is not running: the address of the next instruction or, in an optimized frame, a site's number. */
  pc: 4,
  argumentCount: 8,
  /** One less than the caller's. A negative number is a stack overflow, but for the LibraryReserve. */
  framesLeft: 12,
  /** A Feedback or an OptimizedCode. */
  unit: 16,
  registers,
  callee: registers + 4 * Register.callee,
  environment: registers + 4 * Register.environment,
  /** When this is not undefined, a return of anything but an object gives `receiver` instead. */
  newTarget: registers + 4 * Register.newTarget,
  receiver: registers + 4 * Register.receiver,
  arguments: registers + 4 * Register.firstParameter,
} as const;

/**
 * Only the library's frames may go this far past the stack's limits. So a built-in that guest code calls does not
 * overflow between two of its own steps, with a promise or a generator half changed.
 */
export const LibraryReserve = { frames: 32, bytes: 4096 } as const;
/** The frames that make a stack overflow's RangeError may end this far past State.stackLimit. */
export const OVERFLOW_BYTES = LibraryReserve.bytes + 8192;
/** This much past State.stackLimit may be written, since a caller writes its arguments before the callee checks. */
export const STACK_SLACK = OVERFLOW_BYTES + 2048;

/** A built-in's fast entry, which needs no frame, is tried for calls of at most this many arguments. */
export const MAX_ENTRY_ARGUMENTS = 3;
/** What the budget is charged for the run of instructions before a Safepoint. */
export const STRAIGHT_LINE_COST = 200;
/** The length of one frame's record in a captured stack trace. */
export const ITEMS_PER_FRAME = 4;

/** The items of a FixedArray that says where in the source a frame is. Lines and columns count from one. */
export const FramePlace = enumerate([
  /** A bytecode offset, or the complement of a resume point. */
  "where",
  "script",
  "line",
  "column",
  "position",
  "functionLine",
  "functionColumn",
  "literalName",
  "sourceUrl",
  "evalOrigin",
  /** As a stack trace shows it. */
  "text",
]);
