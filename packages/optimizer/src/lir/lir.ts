/** The HIR's nodes in their final order, with a wasm local and a frame slot for each value, and the moves between them. */

import type { FrameState, Node } from "../hir/graph.ts";

/** A place at which the interpreter may take over, or the collector may look at the frame. */
export interface Site {
  readonly state: FrameState;
  /** The slots that hold Values. Null where nothing can move. */
  readonly live: readonly number[] | null;
  /** The result of the call that is running becomes the accumulator. */
  readonly awaitsResult: boolean;
  /** What the frame's pc holds, once the table of sites is written. */
  number: number;
}

/** The way out that all the guards with one state share. */
export interface Exit {
  readonly index: number;
  readonly site: Site;
  /** What it must put in the frame first. */
  readonly spills: readonly Node[];
}

export const Step = { Compute: 0, Spill: 1, Reload: 2, Moves: 3 } as const;

const NONE: readonly Node[] = [];

export class Instruction {
  /** For a guard: its exit, and its index in `Lir.guards`. */
  exit: Exit | null = null;
  guard = 0;
  site: Site | null = null;
  /** For a safepoint, around its rare call. For Moves: the sources and the phis. */
  saved = NONE;
  restored = NONE;

  constructor(
    readonly step: number,
    readonly node: Node,
  ) {}
}

export interface LirBlock {
  readonly instructions: Instruction[];
  readonly control: Instruction;
  successors: number[];
  /** Of a loop's header: what its back edge does. */
  readonly safepoint: Instruction | null;
}

export interface Lir {
  readonly blocks: readonly LirBlock[];
  readonly exits: readonly Exit[];
  readonly sites: readonly Site[];
  readonly guards: readonly Node[];
  /** By node id: a place in `floatLocals`; -1 for none. */
  readonly locals: Int32Array;
  /** Whether each local is an f64. */
  readonly floatLocals: readonly boolean[];
  /** By node id: a word of the frame, counted as registers are; -1 for none. */
  readonly slots: Int32Array;
  readonly slotCount: number;
}
