import { TRUE } from "@flatplane/layout";
import { DominatorPath, dropPredecessor, findDominator, joinBlocks } from "../hir/control-flow.ts";
import { writesOf, writesOfLoop } from "../hir/effects.ts";
import { fold } from "../hir/fold.ts";
import { type Block, type Graph, isConstant, type Node, resolve, resolveAll } from "../hir/graph.ts";
import { SHAPE } from "../hir/memory.ts";
import { byOp, Op, Trait } from "../hir/ops.ts";
import { Kind, POINTER, typeOfShape, within } from "../hir/types.ts";
import { KnownMemory } from "./known-memory.ts";
import type { Pass } from "./pass.ts";
import { replaceRedundantPhis, soleInput } from "./prune-phis.ts";

/** In the blocks that `block` dominates, a value is of this type. For a condition, it is one of the two below. */
interface Fact {
  readonly block: Block;
  readonly type: number;
  readonly earlier: Fact | undefined;
}

const HOLDS = 1;
const FAILS = 2;

function sameComputation(one: Node, other: Node): boolean {
  if (one.op !== other.op || one.value !== other.value || one.inputs.length !== other.inputs.length) return false;
  for (let index = 0; index < one.inputs.length; index++) if (one.inputs[index] !== other.inputs[index]) return false;
  if (one.op === Op.Load) return one.field.offset === other.field.offset && one.field.storage === other.field.storage;
  return one.op !== Op.Kernel || one.kernel.name === other.kernel.name;
}

class Numbering {
  memory = new KnownMemory();
  private block!: Block;
  private edgesChanged = false;
  private readonly path = new DominatorPath();
  private readonly computed = new Map<number, Node[]>();
  private readonly types = new Map<Node, Fact>();
  private readonly conditions = new Map<Node, Fact>();
  private readonly memoryAfter: KnownMemory[] = [];

  constructor(readonly graph: Graph) {}

  run(): void {
    const { graph } = this;
    graph.blocks = graph.blocks.filter((block) => this.visitBlock(block));
    replaceRedundantPhis(graph);
    graph.forward();
    if (this.edgesChanged) joinBlocks(graph);
  }

  typeOf(node: Node): number {
    return this.narrow(node.type, this.types.get(node));
  }

  learnType(node: Node, type: number): void {
    if (!isConstant(node)) this.types.set(node, { block: this.block, type, earlier: this.types.get(node) });
  }

  /** The condition as a constant, if it is known here. */
  decide(condition: Node): Node {
    const known = this.narrow(HOLDS | FAILS, this.conditions.get(condition));
    return known === (HOLDS | FAILS) ? condition : this.graph.boolean(known === HOLDS);
  }

  learn(condition: Node, holds: boolean): void {
    const { op, inputs } = condition;
    if (op === Op.Not) this.learn(inputs[0], !holds);
    else if (op === Op.IsType) this.learnType(inputs[0], holds ? condition.value : ~condition.value);
    else if (op === Op.HasInstanceType && holds) this.learnType(inputs[0], POINTER);
    else if (op === Op.HasShape) {
      const known = this.memory.shapesOf(inputs[0]);
      if (holds) this.learnShapes(inputs[0], condition.shapes);
      else if (known !== null) {
        const rest = known.filter((shape) => !condition.shapes.includes(shape));
        this.memory.setShapes(inputs[0], rest);
      }
    }
    const earlier = this.conditions.get(condition);
    this.conditions.set(condition, { block: this.block, type: holds ? HOLDS : FAILS, earlier });
  }

  learnShapes(object: Node, shapes: readonly number[]): void {
    const known = this.memory.shapesOf(object);
    this.memory.setShapes(object, known === null ? shapes : shapes.filter((shape) => known.includes(shape)));
    let type = 0;
    for (const shape of shapes) type |= typeOfShape(shape);
    if (!within(this.typeOf(object), type)) this.learnType(object, type);
  }

  /** Whether a HasShape or CheckShape must pass; null if that is not known. */
  testShapes(node: Node): boolean | null {
    const known = this.memory.shapesOf(node.inputs[0]);
    if ((this.typeOf(node.inputs[0]) & Kind.Smi) === 0) node.value = 1;
    if (known === null) return null;
    if (known.every((shape) => node.shapes.includes(shape))) return true;
    return known.some((shape) => node.shapes.includes(shape)) ? null : false;
  }

  /** An earlier node that computes the same, or else this one. */
  number(node: Node): Node {
    let hash = node.op.id + (node.op === Op.Load ? node.field.offset : node.value) * 131;
    for (let index = 0; index < node.inputs.length; index++) hash = (Math.imul(hash, 1021) + node.inputs[index].id) | 0;
    hash &= 0x3fffffff;
    const others = this.computed.get(hash);
    if (others === undefined) this.computed.set(hash, [node]);
    else {
      for (let index = others.length - 1; index >= 0 && index > others.length - 16; index--) {
        if (this.path.has(others[index].block!) && sameComputation(others[index], node)) return others[index];
      }
      others.push(node);
    }
    return node;
  }

  /** Makes the block's control a Goto to one of its successors. */
  take(index: number): void {
    const { block } = this;
    const { control, successors } = block;
    for (const other of successors) if (other !== successors[index]) dropPredecessor(other, block);
    block.successors = [successors[index]];
    control.op = Op.Goto;
    control.inputs = [];
    this.edgesChanged = true;
  }

  private narrow(type: number, facts: Fact | undefined): number {
    let narrowed = type;
    let steps = 16;
    for (let fact = facts; fact !== undefined && steps-- > 0; fact = fact.earlier) {
      if (this.path.has(fact.block)) narrowed &= fact.type;
    }
    return narrowed;
  }

  /** Says whether the block can be reached. */
  private visitBlock(block: Block): boolean {
    const first = block.predecessors[0];
    if (block.index > 0 && (first === undefined || first.index >= block.index)) {
      for (const successor of block.successors) dropPredecessor(successor, block);
      return false;
    }
    if (this.edgesChanged) findDominator(block);
    this.block = block;
    this.path.enter(block);
    if (first !== undefined) this.enter(block, first);
    const { nodes } = block;
    let kept = 0;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      resolveAll(node.inputs);
      const result = fold(node, this.graph) ?? this.visit(node);
      if (result === node) nodes[kept++] = node;
      else node.replacement = result;
    }
    nodes.length = kept;
    this.memoryAfter[block.index] = this.memory;
    return true;
  }

  private enter(block: Block, first: Block): void {
    this.memory = this.memoryAfter[first.index].copy();
    if (block.loop?.header === block) {
      this.memory.forget(writesOfLoop(this.graph, block.loop));
      return;
    }
    for (const other of block.predecessors) if (other !== first) this.memory.meet(this.memoryAfter[other.index]);
    for (const phi of block.phis) {
      phi.replacement = soleInput(phi);
      phi.type &= phi.inputs.reduce((type, input) => type | resolve(input).type, 0);
    }
    if (first.control.op === Op.Branch) this.learn(first.control.inputs[0], first.successors[0] === block);
  }

  private visit(node: Node): Node {
    const rule = RULES[node.op.id];
    if (rule !== undefined) return rule(node, this);
    return node.op.traits & Trait.Numbered ? this.number(node) : node;
  }
}

function clobber(node: Node, { memory }: Numbering): Node {
  memory.forget(writesOf(node));
  return node;
}

function narrowsInput(node: Node, pass: Numbering): Node {
  const result = pass.number(node);
  if (result === node) pass.learnType(node.inputs[0], node.value);
  return result;
}

const RULES = byOp<(node: Node, pass: Numbering) => Node>({
  ToInt32: narrowsInput,
  ToFloat64: narrowsInput,
  CheckType: (node, pass) =>
    within(pass.typeOf(node.inputs[0]), node.value) ? node.inputs[0] : narrowsInput(node, pass),
  IsType(node, pass) {
    const type = pass.typeOf(node.inputs[0]);
    if (within(type, node.value)) return pass.graph.boolean(true);
    return (type & node.value) === 0 ? pass.graph.boolean(false) : pass.number(node);
  },
  HasInstanceType(node, pass) {
    const types = pass.memory.shapesOf(node.inputs[0])?.map((shape) => pass.graph.instanceTypes.get(shape));
    if (types === undefined) return pass.number(node);
    const outcomes = new Set(types.map((type) => type && type >= (node.value & 0xff) && type <= node.value >> 8));
    return outcomes.size === 1 && !outcomes.has(undefined) ? pass.graph.boolean(outcomes.has(true)) : pass.number(node);
  },
  Check(node, pass) {
    const condition = pass.decide(node.inputs[0]);
    if (condition === pass.graph.boolean(true)) return condition;
    pass.learn(node.inputs[0], true);
    return node;
  },
  HasShape(node, pass) {
    const outcome = pass.testShapes(node);
    return outcome === null ? node : pass.graph.boolean(outcome);
  },
  CheckShape(node, pass) {
    if (pass.testShapes(node)) return node.inputs[0];
    pass.learnShapes(node.inputs[0], node.shapes);
    return node;
  },
  Load(node, pass) {
    if (node.field !== SHAPE) return node.field.area === 0 ? pass.number(node) : pass.memory.load(node);
    const known = pass.memory.shapesOf(node.inputs[0]);
    return known?.length === 1 ? pass.graph.constant(known[0]) : pass.memory.load(node);
  },
  Store(node, { memory }) {
    memory.store(node);
    return node;
  },
  Allocate(node, { memory }) {
    memory.allocate(node);
    return node;
  },
  Kernel: (node, pass) => (node.kernel.pure ? pass.number(node) : clobber(node, pass)),
  Operate: clobber,
  Call: clobber,
  Branch(node, pass) {
    const condition = pass.decide(node.inputs[0]);
    if (condition.op === Op.Constant) pass.take(condition.value === TRUE ? 0 : 1);
    return node;
  },
  Switch(node, pass) {
    const index = node.inputs[0];
    if (index.op === Op.Number) pass.take(Math.min(index.value >>> 0, node.block!.successors.length - 1));
    return node;
  },
});

/** Folds constants and branches, and removes each computation, check and load that an earlier one makes needless. */
export const numberValues: Pass = { name: "number-values", run: (graph) => new Numbering(graph).run() };
