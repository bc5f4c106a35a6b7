/** A graph as data that can be posted. Cloning it as it is would be slow, lose its classes, and recurse too deeply. */

import { type Activation, Block, FrameState, Graph, type Loop, Node, type Origin } from "../hir/graph.ts";
import { SHAPE } from "../hir/memory.ts";
import { Op } from "../hir/ops.ts";
import type { Representation } from "../hir/types.ts";

export interface PackedGraph {
  /** The graph's own record, then one for each node, state, block, loop and origin that it leads to. */
  readonly words: Float64Array;
  /** Details, activations and strings, which records name by index. */
  readonly plain: readonly unknown[];
  readonly instanceTypes: Graph["instanceTypes"];
}

type Part = Node | FrameState | Block | Loop | Origin;

const PartKind = { Node: 0, State: 1, Block: 2, Loop: 3, Origin: 4 } as const;
const NULL_INDEX = -1;
const OPS = Object.values(Op);
/** Passes know these by identity, which a clone would lose. */
const SINGLETONS: readonly unknown[] = [null, SHAPE];

/** Fails to compile when a class gains a field that is not named, and so is not packed either. */
type Covers<Owner, Name extends keyof Owner> = {
  [Key in Exclude<keyof Owner, Name>]: Owner[Key] extends (...values: never[]) => unknown ? never : Key;
}[Exclude<keyof Owner, Name>];
type None<Missing extends never> = Missing;
export type EveryFieldIsPacked = None<
  | Covers<
      Node,
      | ("id" | "op" | "value" | "detail" | "inputs" | "representation" | "type" | "state" | "origin" | "blame")
      | ("reason" | "signature" | "block" | "replacement" | "pinned" | "min" | "max" | "mark")
      | ("field" | "shapes" | "allocation" | "kernel")
    >
  | Covers<
      FrameState,
      "activation" | "offset" | "current" | "registers" | "values" | "parent" | "catches" | "epoch" | "objects" | "mark"
    >
  | Covers<
      Block,
      "index" | "phis" | "nodes" | "predecessors" | "successors" | "dominator" | "depth" | "loop" | "control"
    >
  | Covers<Loop, "header" | "last" | "parent">
  | Covers<Origin, "activation" | "offset">
  | Covers<Graph, "root" | "blocks" | "loops" | "states" | "instanceTypes" | "nodeCount" | "undefined" | "constants">
>;

class Packer {
  readonly words: number[] = [];
  readonly plain: unknown[] = [];
  readonly parts: Part[] = [];
  private readonly partIndices = new Map<Part, number>();
  private readonly plainIndices = new Map<unknown, number>(SINGLETONS.map((each, index) => [each, ~index]));

  part(part: Part | null): void {
    let index = part === null ? NULL_INDEX : this.partIndices.get(part);
    if (index === undefined) {
      index = this.parts.push(part!) - 1;
      this.partIndices.set(part!, index);
    }
    this.words.push(index);
  }

  list(parts: readonly Part[]): void {
    this.words.push(parts.length);
    for (let index = 0; index < parts.length; index++) this.part(parts[index]);
  }

  data(value: unknown): void {
    let index = this.plainIndices.get(value);
    if (index === undefined) {
      index = this.plain.push(value) - 1;
      this.plainIndices.set(value, index);
    }
    this.words.push(index);
  }

  node(node: Node): void {
    const { id, op, value, type, signature, pinned, min, max, mark } = node;
    this.words.push(id, op.id, value, type, signature, Number(pinned), min, max, mark);
    // A number's box may move, so it is made anew.
    this.data(op === Op.Number ? null : node.detail);
    this.data(node.representation);
    this.data(node.reason);
    this.list(node.inputs);
    this.part(node.state);
    this.part(node.origin);
    this.part(node.blame);
    this.part(node.block);
    this.part(node.replacement);
  }

  /** Only a pass gives a state its `objects`. */
  state(state: FrameState): void {
    const { offset, current, catches, epoch, mark, registers } = state;
    this.words.push(offset, current, Number(catches), epoch, mark, registers.length);
    for (let index = 0; index < registers.length; index++) this.words.push(registers[index]);
    this.data(state.activation);
    this.list(state.values);
    this.part(state.parent);
  }

  block(block: Block): void {
    this.words.push(block.index, block.depth);
    for (const parts of [block.phis, block.nodes, block.predecessors, block.successors]) this.list(parts);
    this.part(block.dominator);
    this.part(block.loop);
  }

  record(part: Part): number {
    if (part instanceof Node) {
      this.node(part);
      return PartKind.Node;
    }
    if (part instanceof FrameState) {
      this.state(part);
      return PartKind.State;
    }
    if (part instanceof Block) {
      this.block(part);
      return PartKind.Block;
    }
    if ("header" in part) {
      for (const each of [part.header, part.last, part.parent]) this.part(each);
      return PartKind.Loop;
    }
    this.data(part.activation);
    this.words.push(part.offset);
    return PartKind.Origin;
  }
}

/** Also gives every node and state that the graph leads to. */
export function packGraph(graph: Graph): { packed: PackedGraph; parts: readonly Part[] } {
  const packer = new Packer();
  const { words, parts } = packer;
  packer.data(graph.root);
  words.push(graph.nodeCount);
  packer.part(graph.undefined);
  for (const list of [graph.blocks, graph.loops, graph.states, graph.constants]) packer.list(list);
  const kinds: number[] = [];
  for (let index = 0; index < parts.length; index++) kinds.push(packer.record(parts[index]));
  // The kinds come first, since each part must exist before another can name it.
  const all = new Float64Array(1 + kinds.length + words.length);
  all[0] = kinds.length;
  all.set(kinds, 1);
  all.set(words, 1 + kinds.length);
  return { packed: { words: all, plain: packer.plain, instanceTypes: graph.instanceTypes }, parts };
}

type Writable<Owner> = { -readonly [Key in keyof Owner]: Owner[Key] };

class Unpacker {
  private at = 0;
  private readonly parts: Part[] = [];

  constructor(private readonly packed: PackedGraph) {}

  graph(): Graph {
    const kinds = Array.from({ length: this.word() }, () => this.word());
    const graph = new Graph(this.data<Activation>());
    for (const kind of kinds) this.parts.push(createPart(kind, graph));
    graph.nodeCount = this.word();
    this.parts[this.word()] = graph.undefined;
    graph.blocks = this.list();
    graph.loops = this.list();
    graph.states = this.list();
    const constants = this.list<Node>();
    kinds.forEach((kind, index) => {
      this.fill(kind, this.parts[index]);
    });
    for (const constant of constants) graph.adoptConstant(constant);
    for (const [shape, type] of this.packed.instanceTypes) graph.instanceTypes.set(shape, type);
    return graph;
  }

  private word(): number {
    return this.packed.words[this.at++];
  }

  /** Tells the host that it is a small integer, which a number from a Float64Array is not. */
  private integer(): number {
    return this.word() | 0;
  }

  private part<Wanted extends Part | null>(): Wanted {
    const index = this.integer();
    return (index === NULL_INDEX ? null : this.parts[index]) as Wanted;
  }

  private list<Wanted extends Part>(): Wanted[] {
    const parts: Wanted[] = [];
    for (let count = this.integer(); count > 0; count--) parts.push(this.part());
    return parts;
  }

  private data<Wanted>(): Wanted {
    const index = this.integer();
    return (index < 0 ? SINGLETONS[~index] : this.packed.plain[index]) as Wanted;
  }

  private fill(kind: number, part: Part): void {
    if (kind === PartKind.Node) this.node(part as Node);
    else if (kind === PartKind.State) this.state(part as FrameState);
    else if (kind === PartKind.Block) this.block(part as Block);
    else if (kind === PartKind.Loop)
      Object.assign(part, { header: this.part(), last: this.part(), parent: this.part() });
    else Object.assign(part, { activation: this.data(), offset: this.integer() });
  }

  private node(node: Writable<Node>): void {
    node.id = this.integer();
    node.op = OPS[this.integer()];
    node.value = this.word();
    node.type = this.integer();
    node.signature = this.word();
    node.pinned = this.word() !== 0;
    node.min = this.word();
    node.max = this.word();
    node.mark = this.integer();
    node.detail = this.data();
    node.representation = this.data<Representation>();
    node.reason = this.data();
    node.inputs = this.list();
    node.state = this.part();
    node.origin = this.part();
    node.blame = this.part();
    node.block = this.part();
    node.replacement = this.part();
  }

  private state(state: Writable<FrameState>): void {
    state.offset = this.integer();
    state.current = this.integer();
    state.catches = this.word() !== 0;
    state.epoch = this.integer();
    state.mark = this.integer();
    const registers: number[] = [];
    for (let count = this.integer(); count > 0; count--) registers.push(this.integer());
    state.registers = registers;
    state.activation = this.data();
    state.values = this.list();
    state.parent = this.part();
  }

  private block(block: Block): void {
    block.index = this.integer();
    block.depth = this.integer();
    block.phis = this.list();
    block.nodes = this.list();
    block.predecessors = this.list();
    block.successors = this.list();
    block.dominator = this.part();
    block.loop = this.part();
  }
}

function createPart(kind: number, { root }: Graph): Part {
  if (kind === PartKind.Node) return new Node(0, Op.Constant, [], 0, null);
  if (kind === PartKind.State) return new FrameState(root, 0, 0, [], [], null, false, 0);
  return kind === PartKind.Block ? new Block() : ({} as Part);
}

export function unpackGraph(packed: PackedGraph): Graph {
  return new Unpacker(packed).graph();
}
