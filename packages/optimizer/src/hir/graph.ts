import { FALSE, TRUE, UNDEFINED } from "@flatplane/layout";
import type { Allocation, Field, KernelFunction } from "./memory.ts";
import { Op, type Operation } from "./ops.ts";
import { Kind, ODDBALLS, type Representation, typeOfNumber } from "./types.ts";

/** One copy of a function in the graph: the one being compiled, or one that was inlined. */
export interface Activation {
  readonly name: string;
  /** The address of its Feedback. */
  readonly feedback: number;
  readonly isLibrary: boolean;
  readonly depth: number;
  /** Where its interpreter frame would end, from the start of the optimized frame. */
  readonly frameEnd: number;
  readonly argumentCount: number;
  /** Where the caller inlined it. */
  readonly caller: Origin | null;
}

/** An instruction of the bytecode. */
export interface Origin {
  readonly activation: Activation;
  readonly offset: number;
}

/** The interpreter frame that the code stands for at one place. */
export class FrameState {
  /** The allocations that escape analysis removed, with what their fields hold here. */
  objects: Map<Node, Node[]> | null = null;
  mark = 0;

  constructor(
    readonly activation: Activation,
    /** The instruction to run next. */
    readonly offset: number,
    /** The instruction that is running: for a call, the one before `offset`. */
    readonly current: number,
    /** The live registers. ACCUMULATOR, and the numbers below it for kept arguments, count as registers. */
    readonly registers: readonly number[],
    readonly values: Node[],
    readonly parent: FrameState | null,
    /** Whether this frame has a handler for what `current` throws. */
    readonly catches: boolean,
    /** No node with this id or a later one is among the values. */
    readonly epoch: number,
  ) {}

  /** Visits every value, with those of the callers and of removed objects. */
  visitValues(visit: (value: Node) => void): void {
    for (let state: FrameState | null = this; state !== null; state = state.parent) {
      const { values } = state;
      for (let index = 0; index < values.length; index++) visit(values[index]);
    }
    if (this.objects !== null) for (const fields of this.objects.values()) for (const value of fields) visit(value);
  }
}

export class Node {
  representation: Representation;
  type: number;
  state: FrameState | null = null;
  origin: Origin | null = null;
  /** For a guard that was moved: the loop that answers for its failure. */
  blame: Origin | null = null;
  /** For a guard, a key of REASONS. */
  reason = "";
  /** For a guard: tells it from the others of its instruction, in a way that holds from one compilation to the next. */
  signature = 0;
  block: Block | null = null;
  /** There are no use lists. A pass sets this, and `Graph.forward` redirects the uses. */
  replacement: Node | null = null;
  /** It must not move above the branches that lead to it, or lose a check that its range rests on. */
  pinned = false;
  /** Bounds of an integer, once ranges are known. */
  min = Number.NEGATIVE_INFINITY;
  max = Number.POSITIVE_INFINITY;
  /** Belongs to the pass that is running. */
  mark = 0;

  constructor(
    readonly id: number,
    public op: Operation,
    public inputs: Node[],
    public value: number,
    public detail: unknown,
  ) {
    this.representation = op.result;
    this.type = op.type;
  }

  get field(): Field {
    return this.detail as Field;
  }

  get shapes(): readonly number[] {
    return this.detail as readonly number[];
  }

  get allocation(): Allocation {
    return this.detail as Allocation;
  }

  get kernel(): KernelFunction {
    return this.detail as KernelFunction;
  }

  /** How it wants the input at `index`. */
  wants(index: number): Representation {
    const { op } = this;
    if (op === Op.Phi) return this.representation;
    if (op === Op.Allocate) return this.allocation.fields[index].held;
    if (op === Op.Kernel || op === Op.Operate) return this.kernel.parameters[index];
    if (op === Op.Store && index > 0) return index === this.inputs.length - 1 ? this.field.held : "int32";
    return op.inputs[Math.min(index, op.inputs.length - 1)];
  }
}

/** What stands for the node now. */
export function resolve(node: Node): Node {
  let current = node;
  while (current.replacement !== null) current = current.replacement;
  return current;
}

export function resolveAll(nodes: Node[]): void {
  for (let index = 0; index < nodes.length; index++) {
    if (nodes[index].replacement !== null) nodes[index] = resolve(nodes[index]);
  }
}

const keyOfNumber = (value: number): number | string => (Object.is(value, -0) ? "-0" : value);

export const isConstant = (node: Node): boolean => node.op === Op.Constant || node.op === Op.Number;

/** The blocks from `header` to `last`, which holds its only back edge. The header's first predecessor enters it. */
export interface Loop {
  readonly header: Block;
  readonly last: Block;
  readonly parent: Loop | null;
}

export class Block {
  /** Its place in `Graph.blocks`. */
  index = -1;
  phis: Node[] = [];
  /** The last one is its control. */
  nodes: Node[] = [];
  predecessors: Block[] = [];
  successors: Block[] = [];
  dominator: Block | null = null;
  /** In the dominator tree. */
  depth = 0;
  /** The innermost loop that holds it. */
  loop: Loop | null = null;

  get control(): Node {
    return this.nodes[this.nodes.length - 1];
  }

  /** Adds a node just before the control. */
  append(node: Node): Node {
    node.block = this;
    this.nodes.splice(this.nodes.length - 1, 0, node);
    return node;
  }

  dominates(other: Block): boolean {
    let block = other;
    while (block.depth > this.depth) block = block.dominator!;
    return block === this;
  }
}

/**
 * A function in SSA form. Every edge leads forward in `blocks`, but for the back edges of loops, and a block with
 * several successors is the only predecessor of each.
 */
export class Graph {
  blocks: Block[] = [];
  /** Outer loops come before the loops in them. */
  loops: Loop[] = [];
  states: FrameState[] = [];
  /** Of each shape that a node names. */
  readonly instanceTypes = new Map<number, number>();
  nodeCount = 0;
  readonly undefined: Node;
  private readonly pointers = new Map<number, Node>();
  private readonly numbers = new Map<number | string, Node>();

  constructor(readonly root: Activation) {
    this.undefined = this.constant(UNDEFINED);
  }

  /** A node that is in no block yet. */
  node(op: Operation, inputs: Node[] = [], value = 0, detail: unknown = null): Node {
    return new Node(this.nodeCount++, op, inputs, value, detail);
  }

  /** Any pointer but to a number. */
  constant(pointer: number, type: number = ODDBALLS.get(pointer)?.type ?? Kind.Internal): Node {
    let node = this.pointers.get(pointer);
    if (node === undefined) {
      node = this.node(Op.Constant, [], pointer);
      node.type = type;
      this.pointers.set(pointer, node);
    }
    return node;
  }

  boolean(value: boolean): Node {
    return this.constant(value ? TRUE : FALSE);
  }

  number(value: number): Node {
    const key = keyOfNumber(value);
    let node = this.numbers.get(key);
    if (node === undefined) {
      node = this.node(Op.Number, [], value);
      node.type = typeOfNumber(value);
      if (node.type !== Kind.Double) node.representation = "int32";
      if (Number.isInteger(value)) node.min = node.max = value;
      this.numbers.set(key, node);
    }
    return node;
  }

  get constants(): Node[] {
    return [...this.pointers.values(), ...this.numbers.values()];
  }

  /** For a copy of a graph: makes a node the one that `constant` or `number` gives. */
  adoptConstant(node: Node): void {
    if (node.op === Op.Constant) this.pointers.set(node.value, node);
    else this.numbers.set(keyOfNumber(node.value), node);
  }

  /** Redirects every use of a node that has a replacement. */
  forward(): void {
    for (const { phis, nodes } of this.blocks) {
      for (let index = 0; index < phis.length; index++) resolveAll(phis[index].inputs);
      for (let index = 0; index < nodes.length; index++) resolveAll(nodes[index].inputs);
    }
    this.forwardStates();
  }

  forwardStates(): void {
    for (const { values, objects } of this.states) {
      resolveAll(values);
      if (objects !== null) for (const fields of objects.values()) resolveAll(fields);
    }
  }
}
