/**
 * Decides where each value is. The host allocates the registers; what it cannot know is that a value which lives
 * across a call must be in the frame, for the collector and the deoptimizer to find. It is put there once, before the
 * first such call, and read back when it is next used.
 */

import { Register } from "@flatplane/bytecode";
import { isCall } from "../hir/effects.ts";
import type { Block, FrameState, Graph, Loop, Node } from "../hir/graph.ts";
import { Op, Trait } from "../hir/ops.ts";
import { IMMORTAL, within } from "../hir/types.ts";
import { isHeld, Lifetimes } from "./lifetimes.ts";
import { type Exit, Instruction, type Lir, type LirBlock, type Site, Step } from "./lir.ts";

const IN_LOCAL = 1;
const IN_SLOT = 2;
/** While paths are merged: the value is a candidate, whether or not they agree on a place. */
const SHARED = 4;

/** The values that are live on one path, and where each is. */
interface Whereabouts {
  readonly values: readonly Node[];
  readonly places: readonly number[];
}

const isFloat = (node: Node): boolean => node.representation === "float64";

class Lowering {
  private readonly lifetimes: Lifetimes;
  private readonly blocks: LirBlock[] = [];
  private readonly exits = new Map<FrameState, Exit>();
  private readonly sites: Site[] = [];
  private readonly guards: Node[] = [];

  private readonly locals: Int32Array;
  private readonly slots: Int32Array;
  private readonly floatLocals: boolean[] = [];
  /** Those for words, then those for doubles. */
  private readonly freeLocals: number[][] = [[], []];
  private readonly freeSlots: number[][] = [[], []];
  private readonly endingAt: (Node[] | undefined)[];

  private readonly places: Uint8Array;
  private live: Node[] = [];
  private readonly after: Whereabouts[] = [];
  private readonly atHeader: Whereabouts[] = [];
  private instructions: Instruction[] = [];
  private position = 0;

  constructor(
    private readonly graph: Graph,
    private slotCount: number,
  ) {
    this.lifetimes = new Lifetimes(graph);
    this.locals = new Int32Array(graph.nodeCount).fill(-1);
    this.slots = new Int32Array(graph.nodeCount).fill(-1);
    this.places = new Uint8Array(graph.nodeCount);
    this.endingAt = new Array(this.lifetimes.starts.at(-1)).fill(undefined);
  }

  run(): Lir {
    for (const block of this.graph.blocks) this.lowerBlock(block);
    const { sites, guards, locals, floatLocals, slots, slotCount } = this;
    const blocks = skipEmptyBlocks(this.blocks);
    return { blocks, exits: [...this.exits.values()], sites, guards, locals, floatLocals, slots, slotCount };
  }

  private lowerBlock(block: Block): void {
    this.instructions = [];
    this.position = this.lifetimes.starts[block.index];
    this.enterBlock(block);
    for (const phi of block.phis) this.define(phi, IN_LOCAL);
    if (block.loop?.header === block) this.atHeader[block.index] = this.snapshot();
    // Its state names the phis, so none of them may expire first.
    const safepoint = block.nodes[0].op === Op.LoopSafepoint ? this.lowerSafepoint(block.nodes[0]) : null;
    this.expire();
    let last: Instruction | null = null;
    for (let index = 0; index < block.nodes.length; index++) {
      const node = block.nodes[index];
      this.position++;
      if (node.op === Op.Parameter) {
        this.slots[node.id] = node.value;
        this.define(node, IN_SLOT);
      } else if (node.op === Op.Safepoint) this.instructions.push(this.lowerSafepoint(node));
      else if (node.op !== Op.Checkpoint && node.op !== Op.Frame && node.op !== Op.LoopSafepoint) {
        if (node.op === Op.Goto) this.crossEdge(block, block.successors[0]);
        last = this.lowerNode(node);
        if (index < block.nodes.length - 1) this.instructions.push(last);
      }
      this.expire();
    }
    this.position++;
    if (block.successors.length > 0) this.after[block.index] = this.snapshot();
    const successors = block.successors.map(({ index }) => index);
    this.blocks.push({ instructions: this.instructions, control: last!, successors, safepoint });
  }

  private lowerNode(node: Node): Instruction {
    const instruction = new Instruction(Step.Compute, node);
    for (let index = 0; index < node.inputs.length; index++) this.reload(node.inputs[index]);
    if (isCall(node)) {
      node.state!.visitValues((value) => this.spill(value));
      const values = this.liveValues();
      for (const value of values) if (this.lifetimes.ends[value.id] > this.position) this.spill(value);
      for (const value of values) this.places[value.id] &= IN_SLOT;
      instruction.site = this.addSite(
        node.state!,
        values.filter(({ id }) => this.places[id] !== 0),
        true,
      );
    } else if (node.op.traits & Trait.Guard) {
      instruction.exit = this.exitFor(node.state!);
      instruction.guard = this.guards.push(node) - 1;
    }
    if (node.representation !== "none") {
      this.giveLocal(node);
      this.define(node, IN_LOCAL);
    }
    return instruction;
  }

  /** The host is seldom called here, so values go to the frame and back only then. */
  private lowerSafepoint(node: Node): Instruction {
    const instruction = new Instruction(Step.Compute, node);
    const values = this.liveValues();
    instruction.saved = values.filter(({ id }) => this.places[id] === IN_LOCAL);
    instruction.restored = values.filter(({ id }) => this.places[id] & IN_LOCAL);
    for (const value of instruction.saved) this.giveSlot(value);
    instruction.site = this.addSite(node.state!, values, false);
    return instruction;
  }

  private addSite(state: FrameState, inFrame: Node[] | null, awaitsResult: boolean): Site {
    const isPointer = ({ representation, type }: Node): boolean =>
      representation === "tagged" && !within(type, IMMORTAL);
    const live = inFrame?.filter(isPointer).map(({ id }) => this.slots[id]) ?? null;
    const site = { state, live, awaitsResult, number: 0 };
    this.sites.push(site);
    return site;
  }

  /** No call comes between two guards with one state, so its values are in the same places at each. */
  private exitFor(state: FrameState): Exit {
    let exit = this.exits.get(state);
    if (exit === undefined) {
      const spills = new Set<Node>();
      state.visitValues((value) => isHeld(value) && (this.places[value.id] & IN_SLOT) === 0 && spills.add(value));
      for (const value of spills) this.giveSlot(value);
      exit = { index: this.exits.size, site: this.addSite(state, null, false), spills: [...spills] };
      this.exits.set(state, exit);
    }
    return exit;
  }

  private crossEdge(from: Block, to: Block): void {
    if (to.phis.length === 0 && to.loop?.header !== to) return;
    const edge = to.predecessors.indexOf(from);
    const sources = to.phis.map(({ inputs }) => inputs[edge]);
    for (const source of sources) this.reload(source);
    if (to.index <= from.index) {
      const { values, places } = this.atHeader[to.index];
      for (let index = 0; index < values.length; index++) {
        if (places[index] & IN_LOCAL && values[index].block !== to) this.reload(values[index]);
      }
    } else if (to.loop?.header === to) this.enterLoop(to.loop);
    if (sources.length === 0) return;
    for (const phi of to.phis) this.giveLocal(phi);
    const moves = new Instruction(Step.Moves, from.control);
    moves.saved = sources;
    moves.restored = to.phis;
    this.instructions.push(moves);
  }

  /** What a loop does not compute with, or would lose at a call, waits in the frame. */
  private enterLoop(loop: Loop): void {
    const operands = this.lifetimes.loopsWithCalls.has(loop) ? null : this.lifetimes.operandsOf.get(loop);
    for (const value of this.liveValues()) {
      if (this.lifetimes.ends[value.id] === this.position) continue;
      if (operands?.has(value)) this.reload(value);
      else {
        this.spill(value);
        this.places[value.id] = IN_SLOT;
      }
    }
  }

  private enterBlock(block: Block): void {
    const paths = block.loop?.header === block ? [block.predecessors[0]] : block.predecessors;
    if (paths.length === 1 && paths[0].index === block.index - 1) return;
    for (let index = 0; index < this.live.length; index++) this.places[this.live[index].id] = 0;
    this.live = [];
    if (paths.length === 0) return;
    const { values, places } = this.after[paths[0].index];
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (this.lifetimes.ends[value.id] < this.position || value.block!.index > block.dominator!.index) continue;
      this.places[value.id] = places[index];
      this.live.push(value);
    }
    if (paths.length > 1) this.merge(paths);
  }

  /** A value is where all paths have it. If they share no place, those that have it in the frame read it back. */
  private merge(paths: readonly Block[]): void {
    const { places, live } = this;
    for (const value of live) {
      value.mark = 0;
      places[value.id] |= SHARED;
    }
    for (const path of paths) {
      const { values, places: there } = this.after[path.index];
      for (let index = 0; index < values.length; index++) {
        const value = values[index];
        if (places[value.id] === 0) continue;
        places[value.id] &= there[index] | SHARED;
        value.mark++;
      }
    }
    for (const value of live) {
      const agreed = places[value.id] & ~SHARED;
      const isOnEveryPath = value.mark === paths.length;
      places[value.id] = isOnEveryPath ? agreed || IN_LOCAL : 0;
      if (!isOnEveryPath || agreed !== 0) continue;
      for (const { index } of paths) {
        const { values, places: there } = this.after[index];
        if (there[values.indexOf(value)] === IN_SLOT) {
          this.blocks[index].instructions.push(new Instruction(Step.Reload, value));
        }
      }
    }
  }

  /** The list is the lowering's own, and changes with it. */
  private liveValues(): Node[] {
    const { live, places, position } = this;
    const { ends } = this.lifetimes;
    let kept = 0;
    for (let index = 0; index < live.length; index++) {
      const { id } = live[index];
      if (places[id] !== 0 && ends[id] >= position) live[kept++] = live[index];
    }
    live.length = kept;
    return live;
  }

  private snapshot(): Whereabouts {
    const values = this.liveValues().slice();
    const places: number[] = [];
    for (let index = 0; index < values.length; index++) places.push(this.places[values[index].id]);
    return { values, places };
  }

  private define(node: Node, place: number): void {
    const end = this.lifetimes.ends[node.id];
    this.places[node.id] = place;
    this.live.push(node);
    this.endingAt[end] ??= [];
    this.endingAt[end].push(node);
  }

  private expire(): void {
    const ending = this.endingAt[this.position];
    if (ending === undefined) return;
    for (const node of ending) {
      const kind = isFloat(node) ? 1 : 0;
      this.places[node.id] = 0;
      if (this.locals[node.id] >= 0) this.freeLocals[kind].push(this.locals[node.id]);
      if (this.slots[node.id] > Register.callee) this.freeSlots[kind].push(this.slots[node.id]);
    }
  }

  private spill(value: Node): void {
    if (!isHeld(value) || this.places[value.id] & IN_SLOT) return;
    this.giveSlot(value);
    this.places[value.id] |= IN_SLOT;
    this.instructions.push(new Instruction(Step.Spill, value));
  }

  private reload(value: Node): void {
    if (!isHeld(value) || this.places[value.id] & IN_LOCAL) return;
    this.giveLocal(value);
    this.places[value.id] |= IN_LOCAL;
    this.instructions.push(new Instruction(Step.Reload, value));
  }

  private giveLocal(value: Node): void {
    if (this.locals[value.id] >= 0) return;
    this.locals[value.id] = this.freeLocals[isFloat(value) ? 1 : 0].pop() ?? this.floatLocals.push(isFloat(value)) - 1;
  }

  private giveSlot(value: Node): void {
    if (this.slots[value.id] >= 0) return;
    const free = this.freeSlots[isFloat(value) ? 1 : 0].pop();
    this.slots[value.id] = free ?? this.slotCount;
    if (free === undefined) this.slotCount += isFloat(value) ? 2 : 1;
  }
}

/** Branches straight to where a block leads that does nothing else. */
function skipEmptyBlocks(blocks: LirBlock[]): LirBlock[] {
  const isEmpty = ({ instructions, control, successors, safepoint }: LirBlock, index: number): boolean =>
    index > 0 && instructions.length === 0 && control.node.op === Op.Goto && successors[0] > index && !safepoint;
  const kept = blocks.filter((block, index) => !isEmpty(block, index));
  const numbers: number[] = new Array(blocks.length).fill(0);
  for (let index = blocks.length - 1, next = kept.length; index >= 0; index--) {
    numbers[index] = isEmpty(blocks[index], index) ? numbers[blocks[index].successors[0]] : --next;
  }
  for (const block of kept) block.successors = block.successors.map((index) => numbers[index]);
  return kept;
}

/** `registerCount` is how many of the frame's registers hold something on entry. */
export function lower(graph: Graph, registerCount: number): Lir {
  return new Lowering(graph, registerCount).run();
}
