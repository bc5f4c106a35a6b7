/** What sits at fixed addresses, at the start of the first page. None of it moves or dies. */

import { enumerate, POINTER_BIAS } from "./define.ts";
import { DESCRIPTIONS, FIXED_TYPE_NAMES, type FixedTypeName } from "./instance-types.ts";
import { Feedback } from "./layouts/functions.ts";
import { HeapNumber, JSSymbol, Latin1String, Oddball } from "./layouts/primitives.ts";
import { Assumption, Shape } from "./layouts/shapes.ts";
import { ByteArray, FixedArray } from "./layouts/storage.ts";
import { NAMES, PROTECTORS, WELL_KNOWN_SYMBOLS } from "./names.ts";
import type { Value } from "./values.ts";

export const PAGE_BYTES = 512 * 1024;
export const PAGE_SHIFT = 19;
export const MAX_PAGES = 4096;
/** The heap's own. */
export const PAGE_HEADER_BYTES = 128;

/** The write barrier records a store when the object's page has `From` and the value's page has `To`. */
export const PageFlag = { From: 1, To: 2 } as const;

let next = PAGE_HEADER_BYTES;

function reserve(bytes: number): number {
  const address = next;
  next += (bytes + 3) & ~3;
  return address;
}

function words<const Name extends string>(names: readonly Name[]): Readonly<Record<Name, number>> {
  return enumerate(names, reserve(4 * names.length), 4);
}

const place = (bytes: number): Value => (reserve(bytes) - POINTER_BIAS) as Value;

function placeEach<const Name extends string>(
  names: readonly Name[],
  bytesOf: (name: Name) => number,
): Readonly<Record<Name, Value>> {
  return Object.fromEntries([...new Set(names)].map((name) => [name, place(bytesOf(name))])) as Record<Name, Value>;
}

/** The addresses of raw words. */
export const State = words([
  /** The window that allocation bumps through, as addresses. */
  "allocationTop",
  "allocationLimit",
  /** The window of tenured allocation sites, AllocationSite.Tenured bytes after the other. */
  "tenuredTop",
  "tenuredLimit",
  /** Falls at calls and back edges. At or below zero, the next of them is a safepoint. */
  "budget",
  /** What `requestSafepoint` took from the budget, and so was not spent. */
  "unspentBudget",
  /** The top frame, as of the last exit to the host. */
  "frame",
  /** It starts low, and rises to `lastStackLimit` when it is reached. So the host knows how much was never written. */
  "stackLimit",
  "lastStackLimit",
  /** From the dispatch loop to its driver: the frame that stopped, and the instruction that it stopped at. */
  "stoppedFrame",
  "stoppedPc",
  /** From optimized code that hands a loop back to the driver: the accumulator, or a sentinel. */
  "delivered",
  /** While the stack is converted for a pause: the last optimized frame that was. Zero at any exit to the host. */
  "lastPaused",
  /** A new function's warmth is the first of these, plus the second for each byte of bytecode, up to the third. */
  "warmthBase",
  "warmthPerByte",
  "warmthMaxBytes",
  /** The bytes of native stack that were left at the last exit to the host. */
  "nativeRoom",
  /** For compiled code that is being watched: the guards that may yet pass, and what the last one tested. */
  "guardCountdown",
  "culprit",
  "culpritHigh",
  "terminating",
  "retryBytes",
  "hashSeed",
  "nextHash",
  "internedCount",
  /** Of fast elements, since any were last counted. */
  "deletions",
  /** How many were ever made. */
  "realmCount",
  "nextScriptId",
  "nextScopeId",
  /** Goes up when the host drops the machine code of all regular expressions. */
  "regExpEpoch",
  /** The matcher's steps after which a small pattern is compiled. */
  "regExpHeat",
  /** Which events someone listens to. */
  "traceFlags",
  /** While a field widens: the Representation that it had, which is otherwise zero, the value that it must take, and its name. */
  "widenedFrom",
  "widenedFor",
  "widenedKey",
  /** Whether stack traces show the library's own helpers. */
  "showsInternalFrames",
]);

export const ROOTS_START = next;

/** The addresses of Values that the collector visits. Each starts as undefined. */
export const Roots = words([
  /** The running function's realm. A tier sees that it is right before it calls into the kernel. */
  "realm",
  "exception",
  /** The guest function that last threw, and the bytecode offset of its Throw. */
  "thrower",
  "throwOffset",
  /** Of the top frame, during a safepoint. */
  "accumulator",
  /** The same during a pause. The frames that return PAUSED on the way to the host write their own to `accumulator`. */
  "pausedAccumulator",
  /** A WeakArray. */
  "internedStrings",
  /** The startup image's strings, whose hashes are not seeded. */
  "imageStrings",
  "symbolRegistry",
  /** The FunctionInfo that sets up a realm. */
  "library",
  "microtasks",
  /** The Job that was taken last, from which an error finds the functions that await it. */
  "runningJob",
  /** Any value, which each job takes from the code that made it. `AsyncLocalStorage` is written on it. */
  "asyncContext",
  "clearedWeakCells",
  /** The arrays that `join` is inside of. Termination resets it. */
  "joining",
  /** A Set of what WeakRefs gave out, until the job queue is empty. */
  "keptObjects",
  /** A Cell with the mark of work that is under way. Termination lowers it, which abandons all such work. */
  "runningMark",
  /** A FixedArray of what the host holds. */
  "handles",
  "persistentHandles",
  "weakHandles",
  /** A WeakArray of the Feedbacks that have been handed to a tier. */
  "warmFunctions",
  /** A FixedArray of what the tiers hold while they compile in the background. */
  "heldByTiers",
  /** The cache that megamorphic sites share. Setting it to undefined drops it, and is always safe. */
  "megamorphicTable",
  /** A shape whose transitions are the root shapes with no prototype. */
  "orphanShapes",
  /** The names that JSON.parse met last. */
  "jsonNames",
]);

export const ROOTS_END = next;

/** The call that a kernel function asks for by returning CALL_OUT. It is made before anything can move. */
export const CallOut = words(["callee", "receiver", "count", "first", "second", "third", "fourth", "fifth"]);

/** Where the last lookup of an own property found it. It is read before anything can move. */
export const Found = words(["place", "position"]);

/** A byte of PageFlag for each page. In page headers they would all compete for one set of the processor's cache. */
export const PAGE_FLAGS = reserve(MAX_PAGES);
/** For the heap's own bookkeeping. */
export const HEAP_STATE = reserve(2688);
/** The four words of `Math.random`. All zero, as in an image, means not seeded yet. */
export const RANDOM_STATE = reserve(16);
export const SCRATCH_BYTES = 2048;
/** For one kernel function or host leaf at a time. */
export const SCRATCH = reserve(SCRATCH_BYTES);
/** A 16-bit size for each instance type: its layout's SIZE. */
export const TYPE_SIZES = reserve(2 * DESCRIPTIONS.length);

export const STATIC_OBJECTS_START = next;

// Pairs differ in one bit, so that `(value | ODDBALL_BIT) === NULL` tests for both.
export const ODDBALL_BIT = Oddball.SIZE;
next = Math.ceil(next / (2 * ODDBALL_BIT)) * 2 * ODDBALL_BIT + 4;
export const UNDEFINED = place(Oddball.SIZE);
export const NULL = place(Oddball.SIZE);
export const FALSE = place(Oddball.SIZE);
export const TRUE = place(Oddball.SIZE);
export const HOLE = place(Oddball.SIZE);
export const NAN = place(HeapNumber.SIZE);

/** The shape of each fixed type. They ascend with the types, and every guest object's shape lies above them. */
export const Shapes: Readonly<Record<FixedTypeName, Value>> = placeEach(FIXED_TYPE_NAMES, () => Shape.SIZE);
export const FIRST_FIXED_SHAPE = Shapes[FIXED_TYPE_NAMES[0]];
export const LAST_FIXED_SHAPE = Shapes[FIXED_TYPE_NAMES.at(-1)!];
export const LAST_STRING_SHAPE = Shapes.ForwardUtf16;

export const EMPTY_ARRAY = place(FixedArray.SIZE);
/** SmiElements of length 0: what `elements` starts as. */
export const EMPTY_ELEMENTS = place(FixedArray.SIZE);
export const EMPTY_BYTES = place(ByteArray.SIZE);
/** The Feedback of the frame at the bottom of the stack. */
export const BOTTOM_UNIT = place(Feedback.SIZE);
/** The Feedback of a call that has its arguments but has not begun, while the collector runs. */
export const WAITING_UNIT = place(Feedback.SIZE);

/** Assumptions. Their dependents are roots. */
export const Protectors = placeEach(PROTECTORS, () => Assumption.SIZE);
export const Symbols = placeEach(WELL_KNOWN_SYMBOLS, () => JSSymbol.SIZE);

export const STATIC_STRINGS_START = next;
export const CHARACTER_STRING_BYTES = Latin1String.SIZE + 4;
/** The 256 strings of one Latin-1 character follow one another. */
export const CHARACTER_STRINGS = place(256 * CHARACTER_STRING_BYTES);
export const Names = placeEach(
  [...NAMES, ...WELL_KNOWN_SYMBOLS.map((name) => `Symbol.${name}` as const)],
  (name) => Latin1String.SIZE + name.length,
);
export const EMPTY_STRING = Names[""];

export const STATIC_END = next;
